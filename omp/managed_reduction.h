/* Task reductions whose private copies the runtime initialises and combines, with functions that
 * the compiler gives it. They are registered and found like those of reduction.h. */
#ifndef FJOMP_MANAGED_REDUCTION_H
#define FJOMP_MANAGED_REDUCTION_H

#include "omp/reduction.h"

struct fjomp_managed_item {
    void *shared;   /* what tasks name, and what gets the result */
    void *original; /* what an initialiser may read */
    size_t size;
    void (*initialise)(void *copy, void *original); /* NULL for zeros */
    void (*destroy)(void *copy);                    /* or NULL */
    void (*combine)(void *into, void *copy);
};

/* Adds COUNT items to the innermost group. DESCRIBE gives each from the compiler's LIST. */
void fjomp_managed_register(struct fjomp_member *member, size_t count, const void *list,
                            struct fjomp_managed_item (*describe)(const void *list, size_t index));

/* ADDRESS is a shared variable, or lies in any member's copy of one. Returns this member's copy. */
void *fjomp_managed_copy(struct fjomp_member *member, const void *address);

/* Ends the innermost group, and then combines the items that were added to it. */
void fjomp_managed_group_end(struct fjomp_member *member);

#endif
