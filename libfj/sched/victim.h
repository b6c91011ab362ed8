/* Whom a thief tries next. */
#ifndef FJ_SCHED_VICTIM_H
#define FJ_SCHED_VICTIM_H

#include "libfj/base/watch.h"
#include "libfj/sched/frame.h"

/* The last victim that had a task, or else a random one, more often one that shares a cache with
 * the thief. It is the thief itself if this look is better not made. */
struct fj_worker *fj_choose_victim(struct fj_worker *worker);

/* For a worker that waits for its children: the thief of one, or the thief that that one waits for
 * in turn, and so on, whichever has tasks (Wagner and Calder's leapfrogging). NULL if none does. */
struct fj_worker *fj_choose_leapfrog_victim(struct fj_worker *waiter);

static inline void fj_remember_victim(struct fj_worker *thief, struct fj_worker *victim)
{
    thief->thief.last_victim = victim == thief ? 0 : victim->index + 1;
    if (victim == thief)
        return;
    thief->thief.misses = 0;
    if (fj_load(&thief->deque.is_idle, relaxed))
        fj_store(&thief->deque.is_idle, false, relaxed);
    fj_watch(FJ_STEALS);
    if (thief->arena->on_theft)
        thief->arena->on_theft(thief, victim);
}

/* Publishes where the calling thread, which runs WORKER, is now. */
void fj_worker_locate(struct fj_worker *worker);

#endif
