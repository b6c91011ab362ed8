/* Waiting for a condition, and running tasks meanwhile. */
#ifndef FJ_SCHED_WAIT_H
#define FJ_SCHED_WAIT_H

#include "libfj/sched/steal.h"
#include "libfj/sched/task.h"

/* Whoever makes `done` true must then wake the worker, itself or through `topic`. */
struct fj_wait {
    bool (*done)(const void *subject, uint64_t value);
    const void *subject;
    uint64_t value;
    enum fj_scope scope;
    struct fj_topic *topic; /* or NULL */
    uint64_t deadline;      /* on fj_os_now's clock, or 0 */
    bool sleeps_at_once;    /* the caller has spun already */
};

/* Returns when the condition holds or the deadline has passed. */
void fj_wait(struct fj_worker *worker, const struct fj_wait *wait);

/* Until the running task has no unfinished children. */
void fj_wait_for_children(struct fj_worker *worker);

/* Until the innermost frame, which is a taskgroup, has no descendants. */
void fj_wait_for_members(struct fj_worker *worker);

/* Until the running task has no descendants, while running any tasks. */
void fj_wait_for_descendants_slowly(struct fj_worker *worker);

static inline void fj_wait_for_descendants(struct fj_worker *worker)
{
    const struct fj_frame *frame = worker->frame;
    /* `local` alone does not say: zombies that were cut count only in `remote`. */
    if (frame->local != 0 || fj_frame_descendants(frame) != 0 || frame != frame->task_frame)
        fj_wait_for_descendants_slowly(worker);
}

/* Runs one task in SCOPE, if one is at hand. */
bool fj_help(struct fj_worker *worker, enum fj_scope scope);

/* Does nothing, unless the running task has called it so long that it must be polling. Then it runs
 * a descendant, or any task if the running one is untied. */
void fj_yield(struct fj_worker *worker);

#endif
