/* A pool's own threads: how many work, and how they start and end. */
#ifndef FJ_NATIVE_THREADS_H
#define FJ_NATIVE_THREADS_H

#include "libfj/native/pool.h"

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

/* Before SLOT queues tasks that it will help to run. */
void fj_threads_need_helpers_slowly(struct fj_pool *pool);

static inline void fj_threads_need_helpers(const struct fj_slot *slot)
{
    if (slot->role == FJ_EXTERNAL && fj_load(&slot->pool->state, relaxed) != FJ_POOL_ONE_RESERVED)
        fj_threads_need_helpers_slowly(slot->pool);
}

/* Once the pool has terminated. */
void fj_threads_join(struct fj_pool *pool);

/* Runs tasks until the pool has more working threads than it wants. */
void fj_work(struct fj_slot *slot);

#endif
