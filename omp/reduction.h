/* Task reductions. The engine keeps each member's private copies, and finds them for a task. The
 * face, or its compiler, initialises and combines them. */
#ifndef FJOMP_REDUCTION_H
#define FJOMP_REDUCTION_H

#include "omp/taskgroup.h"

/* Variables whose copies lie together. A registration is a list of such parts. */
struct fjomp_reductions {
    struct fjomp_reductions *next;        /* of the same registration */
    const struct fjomp_reductions *outer; /* the next part to search */
    size_t size, alignment;               /* of one member's copies */
    uintptr_t copies, end;                /* of all the members' */
    uintptr_t *copies_out;                /* where the face wants `copies` too, or NULL */
    struct fjomp_managed *managed;        /* see managed_reduction.h; or NULL */
    void *own_copies;                     /* a block that is freed with this part, or NULL */
    size_t own_size;
    size_t count;
    struct fjomp_reduced {
        void *original;
        size_t offset; /* in one member's copies */
    } item[];
};

/* A part with room for COUNT items, and the rest zeroed. The same member must free it. */
struct fjomp_reductions *fjomp_reductions_new(size_t count);
void fjomp_reductions_free(struct fjomp_reductions *registration);

/* Zeroed private copies for a team of MEMBERS, from malloc. */
void *fjomp_reductions_allocate(const struct fjomp_reductions *registration, unsigned members);

/* Points REGISTRATION at those COPIES, and at the registration around it, or NULL. */
void fjomp_reductions_register(struct fjomp_reductions *registration,
                               const struct fjomp_reductions *outer, void *copies,
                               unsigned members);

/* The same, with copies that last until the registration is freed. */
void fjomp_reductions_register_owning(struct fjomp_reductions *registration,
                                      const struct fjomp_reductions *outer, unsigned members);

/* Does that for the innermost group. */
void fjomp_reductions_join_group(struct fjomp_member *member,
                                 struct fjomp_reductions *registration);

/* Opens a worksharing construct's group, with the COPIES that the whole team shares, and one member
 * OWNS. Leaving ends the group, passes a barrier unless CANCELLED, and frees the registration. */
void fjomp_reductions_join_workshare(struct fjomp_member *member,
                                     struct fjomp_reductions *registration, void *copies,
                                     bool owns);
void fjomp_reductions_leave_workshare(struct fjomp_member *member, bool cancelled);

/* Between regions: frees the copies that cancelled constructs have left. */
void fjomp_reductions_free_abandoned(struct fjomp_team *team);

/* Returns ADDRESS's offset in the copies of *PART, which moves outwards to the part that has it.
 * The caller says whether it knows managed parts or the others. */
size_t fjomp_reduction_locate(const struct fjomp_reductions **part, const void *address,
                              bool managed);

/* ADDRESS is an original variable, or lies in any member's copy of one. Returns the same place in
 * this member's copy. Unless ORIGINAL is NULL, it gets the original variable. */
void *fjomp_reduction_copy(const struct fjomp_member *member, const void *address, void **original);

static inline void *fjomp_copy_at(const struct fjomp_member *member,
                                  const struct fjomp_reductions *part, size_t offset)
{
    return (void *)(part->copies + member->worker.index * part->size + offset);
}

/* The usual case of that, with no search: NULL unless ADDRESS is the innermost part's first
 * variable. */
static inline void *fjomp_first_reduction_copy(const struct fjomp_member *member,
                                               const void *address)
{
    const struct fjomp_reductions *part = fjomp_group_of(member)->reductions;
    return part && part->count > 0 && part->item[0].original == address
               ? fjomp_copy_at(member, part, part->item[0].offset)
               : NULL;
}

#endif
