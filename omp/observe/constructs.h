/* A construct is known by the function that GCC makes of its body. */
#ifndef FJOMP_OBSERVE_CONSTRUCTS_H
#define FJOMP_OBSERVE_CONSTRUCTS_H

#include "libfj/base/base.h"

struct fjomp_construct {
    struct fjomp_construct *next;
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
struct fjomp_tally {
    void (*fn)(void *);
    struct fjomp_construct *construct;
    struct fjomp_tally *next;
    _Atomic uint64_t count, work, longest;
};

struct fjomp_tallies {
    void *tree;
    _Atomic(struct fjomp_tally *) first; /* stored with release, for the reports */
};

/* For the thread that owns TALLIES. */
struct fjomp_tally *fjomp_tally_of(struct fjomp_tallies *tallies, void (*fn)(void *),
                                   bool is_region);

/* Sets `name` and `source`, unless that has been done. */
void fjomp_construct_name(struct fjomp_construct *construct);

/* In a child process. */
void fjomp_constructs_restart(void);

#endif
