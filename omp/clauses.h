/* Clauses that a compiler announces in calls of their own, ahead of their construct. */
#ifndef FJOMP_CLAUSES_H
#define FJOMP_CLAUSES_H

#include "libfj/os/fp_mode.h"

/* What is left of a num_threads list, for the next levels of nesting. */
struct fjomp_thread_list {
    const int32_t *counts;
    unsigned length;
};

/* Of a member's next parallel or teams construct, which clears them. 0 is a missing clause. */
struct fjomp_region_clauses {
    unsigned threads, bind;
    unsigned teams, thread_limit;
    struct fjomp_thread_list nested;
    int strict; /* the severity of a team that falls short */
    const char *message;
};

struct fjomp_clauses {
    struct fjomp_region_clauses region;
    struct fjomp_thread_list inherited; /* from the construct that made the member's team */
    struct fjomp_ordered_nest *nest;    /* the ordered(N) of its next or current loop, or NULL */
    const void *awaited;                /* the depend clauses that it last waited for */
    int32_t awaited_count;
    int64_t step;             /* of its current loop */
    uint64_t ordered_done;    /* iterations of its current chunk of an ordered loop */
    struct fjomp_whole_loop { /* which the member of a team of one takes as a single chunk */
        bool is_current, is_pending;
        uint64_t first, last;
    } whole;
    struct fj_fp_mode fp_mode; /* at the start of a region whose body the compiler calls itself */
    bool sections_pending;     /* it has begun sections, and not yet said how many */
    int32_t sections_left;     /* of those that it has claimed */
};

#endif
