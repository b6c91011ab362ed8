/* The reports' parts of the records. The runtime only zeroes and frees them. */
#ifndef FJOMP_OBSERVE_TIMING_H
#define FJOMP_OBSERVE_TIMING_H

#include "libfj/base/base.h"

#include <stdlib.h>

/* How much of a chain each construct has. It is shared, and never changes. */
struct fjomp_shares_of_chain {
    _Atomic uint64_t references;
    size_t count;
    struct fjomp_share_of_chain {
        uint64_t site, ns;
    } share[];
};

/* The longest chain of work that leads to some moment, in nanoseconds. */
struct fjomp_chain {
    uint64_t span;
    struct fjomp_shares_of_chain *earlier; /* or NULL */
    struct fjomp_share_of_chain latest;
};

static inline void fjomp_chain_drop(const struct fjomp_chain *chain)
{
    if (chain->earlier && fj_sub(&chain->earlier->references, 1, acq_rel) == 1)
        free(chain->earlier);
}

struct fjomp_point_timing {
    struct fjomp_chain chain;
    uint64_t time; /* of the last release */
    unsigned track;
};

struct fjomp_task_timing {
    struct fjomp_chain chain;
    uint64_t work;
    uint64_t waited;        /* in its current wait */
    uint64_t last_released; /* when the last point that it acquired was */
    uint64_t grain;         /* the fewest iterations that one thread could get of its loop */
    uint64_t overlap;       /* how many further threads could share its chunk */
    bool in_chunk;
    struct fjomp_chain before_loop, longest_chunk;
};

struct fjomp_region_timing {
    struct fjomp_chain thread_chain; /* if it is serial, of what that thread did last */
    uint64_t began, span_before;
    _Atomic uint64_t phases_with_tasks; /* one more than the last that had any */
    struct track **members;
};

#endif
