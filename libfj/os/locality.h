/* Where the calling thread is running. An unbound thread may move at any time, so the answer is a
 * hint: it may make a protocol faster, and must never make it right. */
#ifndef FJ_OS_LOCALITY_H
#define FJ_OS_LOCALITY_H

#include "libfj/base/base.h"

enum { FJ_MAX_CLUSTERS = 256 };

/* Both are 0 where Linux does not say. */
struct fj_location {
    /* The processors that share a last-level cache, SMT siblings included. Clusters are numbered
     * from 0, with no gaps, in the order in which the process first asked from them. */
    uint16_t cluster;
    uint16_t node; /* the NUMA node */
};

/* Takes a few nanoseconds, but for the first call on each processor, which reads one small file.
 * Allocates nothing, takes no lock and keeps errno. */
struct fj_location fj_locate(void);

/* The processor's own number, or UINT_MAX. Keeps errno. */
unsigned fj_cpu(void);

#endif
