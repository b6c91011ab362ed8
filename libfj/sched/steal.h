/* Finding a task to run. In each function, WAITER is the innermost frame of the task in which the
 * worker waits, whose descendants alone it may start, or NULL if it may start any task. */
#ifndef FJ_SCHED_STEAL_H
#define FJ_SCHED_STEAL_H

#include "libfj/sched/frame.h"

static inline bool fj_may_start(const struct fj_worker *worker, const struct fj_frame *waiter,
                                const struct fj_frame *parent)
{
    if (!waiter)
        return parent->phase == worker->phase;
    return parent == waiter || fj_frame_descends(parent, waiter);
}

/* From the worker's own queues: for a waiter the newest task, and otherwise the oldest. */
struct fj_task *fj_take_own(struct fj_worker *worker, const struct fj_frame *waiter);

/* Makes one attempt on one victim, unless the thief is resting after a poor haul. */
struct fj_task *fj_steal(struct fj_worker *worker, const struct fj_frame *waiter);

/* Looks at every queued task in the arena. NULL means that there was none that may start. */
struct fj_task *fj_search(struct fj_worker *worker, const struct fj_frame *waiter);

#endif
