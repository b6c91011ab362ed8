/* A combining-tree barrier for an arena, whose waiters run tasks. The protocol is in barrier.c. */
#ifndef FJ_SCHED_BARRIER_H
#define FJ_SCHED_BARRIER_H

#include "libfj/sched/sleep.h"

struct fj_barrier_node {
    FJ_OWN_LINE _Atomic uint64_t count;
    struct fj_topic topic;
};

/* Zeroed memory at first. */
struct fj_barrier {
    struct fj_barrier_node root;

    FJ_OWN_LINE struct fj_barrier_node *lower; /* the other nodes, leaves first */
    unsigned size, radix, lower_capacity;
    _Atomic bool broken;
};

/* Prepares for SIZE arrivals, and mends a broken barrier. Nobody may be inside it. */
void fj_barrier_reset(struct fj_barrier *barrier, const struct fj_arena *arena, unsigned size);
void fj_barrier_destroy(struct fj_barrier *barrier);

/* Waits for all the arena's workers and all their tasks, and then moves on to the next phase.
 * Returns false, at any time, if the barrier is broken. */
bool fj_barrier_pass(struct fj_barrier *barrier, struct fj_worker *worker);

/* Releases everybody who waits or will wait, until the next reset. */
void fj_barrier_break(struct fj_barrier *barrier, struct fj_arena *arena);

static inline bool fj_barrier_is_broken(const struct fj_barrier *barrier)
{
    return fj_load(&barrier->broken, acquire);
}

/* Used as a gather, a barrier counts every worker but the first. They report once their own tasks
 * have ended, and do not wait. The first worker waits for the ROUND'th gather, counting from 1. */
void fj_gather_report(struct fj_barrier *gather, struct fj_worker *worker);
void fj_gather_wait(struct fj_barrier *gather, struct fj_worker *worker, uint32_t round);

#endif
