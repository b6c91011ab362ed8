/* A pool's own threads: how many work, and what stands in for one that blocks. */
#ifndef FJ_NATIVE_STAFF_H
#define FJ_NATIVE_STAFF_H

#include "libfj/native/pool.h"

/* Starts, wakes or stands down threads, to suit the pool's state. Returns 0 or why one of them
 * could not be started. */
int fj_staff_adjust(struct fj_pool *pool);

/* After accepting a task in STATE: a task that no guest will run needs all the threads. Returns 0,
 * or an error if the pool has none. */
int fj_staff_in_full_slowly(struct fj_pool *pool);

static inline int fj_staff_in_full(struct fj_pool *pool, unsigned state)
{
    return state & (FJ_POOL_UNSTAFFED | FJ_POOL_ONE_RESTING) ? fj_staff_in_full_slowly(pool) : 0;
}

/* Before SEAT queues tasks that it will help to run. */
void fj_staff_beside_guest(struct fj_pool *pool);

static inline void fj_staff_beside(const struct fj_seat *seat)
{
    if (seat->role == FJ_GUEST && fj_load(&seat->pool->state, relaxed) != FJ_POOL_ONE_RESTING)
        fj_staff_beside_guest(seat->pool);
}

/* fj_eventcount_wait, as a blocking stretch. */
int fj_block_on(struct fj_eventcount *bell, bool (*done)(const void *), const void *subject,
                double seconds);

/* Runs the tasks in SCOPE until DONE(SUBJECT, 0). */
void fj_help_until(struct fj_seat *seat, enum fj_scope scope, bool (*done)(const void *, uint64_t),
                   const void *subject);

#endif
