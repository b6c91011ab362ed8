/* A pool's own threads: how many work, and how they start and end. */
#ifndef FJ_NATIVE_THREADS_H
#define FJ_NATIVE_THREADS_H

#include "libfj/native/overtake.h"

/* Starts, unparks or parks threads, to suit the pool's state. Returns 0 or why one of them
 * could not be started. */
int fj_threads_adjust(struct fj_pool *pool);
int fj_threads_adjust_locked(struct fj_pool *pool);

/* After accepting a task in STATE: a task that no external thread will run needs all the threads.
 * Returns 0, or an error if the pool has none. */
int fj_threads_need_all_slowly(struct fj_pool *pool);

static inline int fj_threads_need_all(struct fj_pool *pool, unsigned state)
{
    return state & (FJ_POOL_UNSTARTED | FJ_POOL_ONE_RESERVED) ? fj_threads_need_all_slowly(pool)
                                                              : 0;
}

void fj_threads_need_helpers(struct fj_pool *pool);

/* Before SLOT queues a task that is not a submission. It HELPS if it will wait for that. */
static inline void fj_prepare_to_defer(struct fj_slot *slot, bool helps)
{
    if (fj_load(&slot->activity, relaxed) == FJ_IN_SUBMISSION)
        fj_change_activity(slot, FJ_IN_SUBMISSION | FJ_IN_FORKING_JOB);
    if (fj_deque_size(&slot->worker.deque) > 0)
        return;
    slot->unstolen = 0;
    if (slot->role != FJ_EXTERNAL)
        return;
    slot->base.nesting = (struct fj_call_nesting){0}; /* it may be on another stack by now */
    if (helps && fj_load(&slot->pool->state, relaxed) != FJ_POOL_ONE_RESERVED)
        fj_threads_need_helpers(slot->pool);
}

/* Starts or unparks a thread for fj_overtake, unless one has been called or there are too many. */
void fj_threads_call_overtaker(struct fj_pool *pool);

/* A member of an OpenMP team begins or ceases to wait for one of POOL's futures. */
void fj_threads_count_member(struct fj_pool *pool, bool waits);

/* Once the pool has terminated. */
void fj_threads_join(struct fj_pool *pool);

/* Runs tasks until the pool has more working threads than it wants. */
void fj_work(struct fj_slot *slot);

#endif
