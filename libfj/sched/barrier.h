/* A barrier for an arena, whose waiters run tasks. */
#ifndef FJ_SCHED_BARRIER_H
#define FJ_SCHED_BARRIER_H

#include "libfj/sched/sleep.h"
#include "libfj/sync/combining_tree.h"

/* Zeroed memory at first. */
struct fj_barrier {
    struct fj_combining_tree tree;
    FJ_OWN_LINE struct fj_topic topic;
    _Atomic bool broken;
};

/* Prepares for all of ARENA's workers, and mends a broken barrier. Nobody may be inside it. */
void fj_barrier_reset(struct fj_barrier *barrier, const struct fj_arena *arena);
void fj_barrier_destroy(struct fj_barrier *barrier);

/* Waits for all the arena's workers and all their tasks, and then moves on to the next phase.
 * Returns false, at any time, if the barrier is broken. */
bool fj_barrier_pass(struct fj_barrier *barrier, struct fj_worker *worker);

/* Releases everybody who waits or will wait, until the next reset. */
void fj_barrier_break(struct fj_barrier *barrier, struct fj_arena *arena);

static inline bool fj_barrier_is_broken(const struct fj_barrier *barrier)
{
    return fj_load(&barrier->broken, seq_cst);
}

/* A gather is a barrier at which only worker 0 waits, and the others just report. Each calls these
 * once its own tasks have ended. */
void fj_gather_report(struct fj_barrier *gather, struct fj_worker *worker);
void fj_gather_wait(struct fj_barrier *gather, struct fj_worker *worker);

/* Wakes workers 1 to SIZE - 1 down a tree. Every worker, from 0, calls it with its own INDEX once
 * it has seen the seq_cst change that they await. */
void fj_wake_children(struct fj_arena *arena, unsigned index, unsigned size);

#endif
