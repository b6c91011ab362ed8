/* A pool's own threads: how many work, and what stands in for one that blocks. */
#ifndef FJ_NATIVE_THREADS_H
#define FJ_NATIVE_THREADS_H

#include "libfj/native/pool.h"

/* Starts, wakes or stands down threads, to suit the pool's state. Returns 0 or why one of them
 * could not be started. */
int fj_threads_adjust(struct fj_pool *pool);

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

/* fj_eventcount_wait, as a blocking stretch. */
int fj_block_on(struct fj_eventcount *eventcount, bool (*done)(const void *), const void *subject,
                double seconds);

/* Runs the tasks in SCOPE until DONE(SUBJECT, 0). */
void fj_help_until(struct fj_slot *slot, enum fj_scope scope, bool (*done)(const void *, uint64_t),
                   const void *subject);

#endif
