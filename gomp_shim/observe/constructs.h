/* A construct is known by the function that GCC makes of its body. */
#ifndef SHIM_OBSERVE_CONSTRUCTS_H
#define SHIM_OBSERVE_CONSTRUCTS_H

#include "libfj/base.h"

struct shim_construct {
    struct shim_construct *next;
    void (*fn)(void *);
    bool is_region;
    char *file;       /* that holds the function, or NULL */
    uint64_t address; /* as that file gives it */

    /* The reports'. */
    char *name;
    char *source; /* "file:line", or NULL */
    uint64_t count, work, longest;
};

/* One track's part of a construct's figures. */
struct shim_tally {
    void (*fn)(void *);
    struct shim_construct *construct;
    struct shim_tally *next;
    _Atomic uint64_t count, work, longest;
};

struct shim_tallies {
    void *tree;
    _Atomic(struct shim_tally *) first; /* stored with release, for the reports */
};

/* For the thread that owns TALLIES. */
struct shim_tally *shim_tally_of(struct shim_tallies *tallies, void (*fn)(void *), bool is_region);

/* Sets `name` and `source`, unless that has been done. */
void shim_construct_name(struct shim_construct *construct);

/* In a child process. */
void shim_constructs_restart(void);

#endif
