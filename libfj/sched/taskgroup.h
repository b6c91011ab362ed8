/* Taskgroups, whose end waits for all that began in them. */
#ifndef FJ_SCHED_TASKGROUP_H
#define FJ_SCHED_TASKGROUP_H

#include "libfj/sched/frame.h"

struct fj_taskgroup {
    struct fj_frame frame;
    struct fj_taskgroup *outer; /* NULL for a worker's root */
    uint64_t level;             /* how many are outside it */
    /* The owner's: the next frame of the same task that may have unfinished children, or NULL. */
    struct fj_frame *unjoined;
};

/* GROUP is the caller's memory. It becomes the running task's innermost frame. */
void fj_taskgroup_open(struct fj_worker *worker, struct fj_taskgroup *group);

/* Once it has no descendants. */
void fj_taskgroup_close(struct fj_worker *worker, struct fj_taskgroup *group);

/* Opens GROUP as a child of the running task, whose innermost frame stays as it is. The task must
 * wait for the group before it ends, between the next two calls. The first returns OUTER. */
void fj_taskgroup_open_aside(struct fj_worker *worker, struct fj_taskgroup *group);

static inline struct fj_frame *fj_taskgroup_resume(struct fj_worker *worker,
                                                   struct fj_taskgroup *group)
{
    struct fj_frame *outer = worker->frame;
    group->frame.inner = outer->inner;
    worker->frame = &group->frame;
    return outer;
}

static inline void fj_taskgroup_suspend(struct fj_worker *worker, struct fj_frame *outer)
{
    outer->inner = worker->frame->inner;
    worker->frame = outer;
}

/* The outermost frame and group of a worker. ROOT is zeroed memory at first, and can be opened
 * again after fj_root_close. */
void fj_root_open(struct fj_worker *worker, struct fj_taskgroup *root);

/* The next frame outwards in which FRAME's task may have unfinished children, or NULL. */
static inline struct fj_frame *fj_next_unjoined(const struct fj_frame *frame)
{
    return frame == frame->task_frame ? NULL : frame->group->unjoined;
}

/* Whether the running task has an unfinished child, in any of its frames. */
bool fj_has_children(struct fj_worker *worker);

#endif
