/* Building and dissolving arenas. A new arena is zeroed memory. One thread at a time may change it.
 */
#ifndef FJ_SCHED_ARENA_H
#define FJ_SCHED_ARENA_H

#include "libfj/sched/taskgroup.h"

/* Gives WORKER, which is zeroed memory, the next index. It takes part once the size covers it. */
void fj_arena_enrol(struct fj_arena *arena, struct fj_worker *worker);

/* An arena may grow at any time, but shrink only while it has no tasks. */
static inline void fj_arena_resize(struct fj_arena *arena, unsigned size, bool crowded)
{
    fj_store(&arena->crowded, crowded, relaxed);
    fj_store(&arena->size, size, release);
}

/* While the arena has no tasks, and before each worker begins afresh: stops waiters from searching
 * until one is queued again. */
static inline void fj_arena_rest(struct fj_arena *arena)
{
    if (fj_load(&arena->notices, relaxed) & FJ_NO_TASKS)
        return;
    fj_store(&arena->has_mail, false, relaxed);
    fj_store(&arena->outstanding, 0, relaxed);
    atomic_fetch_or_explicit(&arena->notices, FJ_NO_TASKS, memory_order_relaxed);
}

/* After its threads have left: frees what the arena and its workers hold, but not themselves. */
void fj_arena_destroy(struct fj_arena *arena);

/* The calling thread starts to run code on WORKER, with ROOT as its outermost frame and group. */
void fj_worker_begin(struct fj_worker *worker, struct fj_taskgroup *root, uint64_t phase);

/* While the worker's queues are empty. A worker starts only tasks that were queued in its own
 * phase, so one that is slow to leave a barrier starts none from beyond it. */
static inline void fj_worker_set_phase(struct fj_worker *worker, uint64_t phase)
{
    worker->phase = phase;
    fj_store(&worker->deque.phase, phase, relaxed);
}

#endif
