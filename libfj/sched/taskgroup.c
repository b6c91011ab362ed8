#include "libfj/sched/taskgroup.h"

void fj_taskgroup_open(struct fj_worker *worker, struct fj_taskgroup *group)
{
    struct fj_frame *frame = &group->frame, *holder = worker->frame;
    fj_frame_init(worker, frame);
    frame->has_extras = true;
    frame->inner = holder->inner;
    frame->holder = holder;
    frame->group = group;
    frame->depth = holder->depth;
    frame->base = holder->base;
    frame->task_frame = holder->task_frame;
    group->outer = holder->group;
    group->level = group->outer->level + 1;
    group->unjoined = holder;
    worker->frame = frame;
}

void fj_taskgroup_open_aside(struct fj_worker *worker, struct fj_taskgroup *group)
{
    fj_taskgroup_open(worker, group);
    group->frame.task_frame = &group->frame;
    worker->frame = group->frame.holder;
}

void fj_taskgroup_close(struct fj_worker *worker, struct fj_taskgroup *group)
{
    FJ_ASSERT(worker->frame == &group->frame && fj_frame_descendants(&group->frame) == 0);
    worker->frame = group->frame.holder;
    worker->frame->inner = group->frame.inner;
}

void fj_root_open(struct fj_worker *worker, struct fj_taskgroup *root)
{
    if (FJ_UNLIKELY(root->frame.owner != worker)) {
        fj_frame_init(worker, &root->frame);
        root->frame.group = root;
        root->frame.base = &root->frame;
    }
    worker->frame = &root->frame;
}

/* An outer frame gains no children while an inner one is open. So one that has none is unlinked for
 * good, which keeps waits in deeply nested groups linear. */
bool fj_has_children(struct fj_worker *worker)
{
    struct fj_frame *frame = worker->frame;
    if (fj_frame_children(frame) > 0)
        return true;
    struct fj_frame *outer = fj_next_unjoined(frame);
    if (!outer)
        return false;
    while (outer && fj_frame_children(outer) == 0)
        outer = fj_next_unjoined(outer);
    for (struct fj_frame *next; frame != outer && (next = fj_next_unjoined(frame)); frame = next)
        frame->group->unjoined = outer;
    return outer != NULL;
}
