/* Waiting for a condition, and running tasks meanwhile. */
#ifndef FJ_SCHED_WAIT_H
#define FJ_SCHED_WAIT_H

#include "libfj/sched/task.h"

/* Whoever makes `done` true must then wake the worker, itself or through `topic`. */
struct fj_wait {
    bool (*done)(const void *subject, uint64_t value);
    const void *subject;
    uint64_t value;
    enum fj_scope scope;    /* FJ_DESCENDANTS needs a running task that has a frame */
    struct fj_topic *topic; /* or NULL */
    uint64_t deadline;      /* on fj_os_now's clock, or 0 */
};

/* Returns when the condition holds or the deadline has passed. */
void fj_wait(struct fj_worker *worker, const struct fj_wait *wait);

/* Until the running task, which has a frame, has no unfinished children. */
void fj_wait_for_children(struct fj_worker *worker);

/* Until GROUP, the innermost frame, has no descendants. */
void fj_wait_for_group(struct fj_worker *worker, struct fj_frame *group);

/* Until the running task has no descendants, while running any tasks. */
void fj_wait_for_descendants_slowly(struct fj_worker *worker);

static inline void fj_wait_for_descendants(struct fj_worker *worker)
{
    if (!(worker->running & FJ_BARE) && fj_task_descendants(fj_nearest_frame(worker)) != 0)
        fj_wait_for_descendants_slowly(worker);
}

/* Runs one descendant of the running task, which has a frame, if one is at hand. */
bool fj_help(struct fj_worker *worker);

#endif
