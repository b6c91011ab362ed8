/* Building and dissolving arenas. A new arena is zeroed memory. One thread at a time may change it.
 */
#ifndef FJ_SCHED_ARENA_H
#define FJ_SCHED_ARENA_H

#include "libfj/sched/worker.h"

/* Gives WORKER, which is zeroed memory, the next index. It takes part once the size covers it. */
void fj_arena_enrol(struct fj_arena *arena, struct fj_worker *worker);

/* An arena may grow at any time, but shrink only while it has no tasks. */
static inline void fj_arena_resize(struct fj_arena *arena, unsigned size, bool crowded)
{
    fj_store(&arena->crowded, crowded, relaxed);
    fj_store(&arena->size, size, release);
}

/* While the arena has no tasks: stops waiters from searching until one is queued again. */
static inline void fj_arena_rest(struct fj_arena *arena)
{
    const uint64_t quiet = FJ_NO_TASKS | FJ_NO_MAIL;
    if ((fj_load(&arena->notices, relaxed) & quiet) != quiet)
        atomic_fetch_or_explicit(&arena->notices, quiet, memory_order_relaxed);
}

/* After its threads have left: frees what the arena and its workers hold, but not themselves. */
void fj_arena_destroy(struct fj_arena *arena);

/* The calling thread starts to run code on WORKER, with ROOT as its outermost frame and group. */
void fj_worker_begin(struct fj_worker *worker, struct fj_frame *root, uint64_t phase);

/* While the running task, which has a frame, has no descendants. A worker that may start any task
 * starts only those of its own phase. */
static inline void fj_worker_set_phase(struct fj_worker *worker, uint64_t phase)
{
    struct fj_frame *frame = fj_nearest_frame(worker);
    for (; frame != frame->task; frame = frame->holder)
        frame->phase = phase;
    worker->phase = frame->phase = phase;
}

#endif
