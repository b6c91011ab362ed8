/* Tells an observer what the scheduler does with a thread. */
#ifndef FJ_BASE_WATCH_H
#define FJ_BASE_WATCH_H

#include "libfj/base/thread.h"

enum fj_event {
    FJ_GOES_IDLE,
    FJ_GETS_BUSY,
    FJ_SLEEPS,
    FJ_STEALS,
    FJ_STARTS_PIECE, /* of a range, which it took from a queue */
    FJ_EXITS,
};

struct fj_watcher {
    void (*notice)(struct fj_watcher *watcher, enum fj_event event);
};

static inline void fj_watch(enum fj_event event)
{
    struct fj_watcher *watcher = fj_self->watcher;
    if (FJ_UNLIKELY(watcher))
        watcher->notice(watcher, event);
}

#endif
