/* Tells the listeners what the scheduler and the native pools do with the calling thread. OpenMP's
 * events, in omp/events.h, depend on the same flag and reach the same listeners. */
#ifndef FJ_BASE_WATCH_H
#define FJ_BASE_WATCH_H

#include "libfj/base/thread.h"

enum fj_event {
    FJ_GOES_IDLE,
    FJ_GETS_BUSY,
    FJ_SLEEPS,
    FJ_STEALS,
    FJ_EXITS,
    /* A thread works for a pool between these: its own for life, a caller's during the call. */
    FJ_JOINS_POOL,
    FJ_LEAVES_POOL,
    /* A pool's task that was taken from a queue. The first names the program's function. */
    FJ_JOB_BEGINS,
    FJ_JOB_ENDS,
};

/* FJ_MAYBE_WATCHED lasts until the first event that could start a listener. */
enum { FJ_UNWATCHED, FJ_MAYBE_WATCHED, FJ_WATCHED };

extern FJ_HIDDEN _Atomic unsigned char fj_watch_state;

/* Whoever keeps the listeners defines this, and the state. */
FJ_COLD void fj_watch_notice(enum fj_event event, const void *function);

static inline bool fj_is_watched(void)
{
    return FJ_UNLIKELY(fj_load(&fj_watch_state, relaxed));
}

static inline void fj_watch_function(enum fj_event event, const void *function)
{
    if (fj_is_watched())
        fj_watch_notice(event, function);
}

static inline void fj_watch(enum fj_event event)
{
    fj_watch_function(event, NULL);
}

#endif
