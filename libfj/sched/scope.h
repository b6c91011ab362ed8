/* Which tasks a waiter may start. A wait runs only what it waits for: any other task might block on
 * a lock that the waiter holds, outlast the wait, or deepen the stack without bound. */
#ifndef FJ_SCHED_SCOPE_H
#define FJ_SCHED_SCOPE_H

#include "libfj/sched/taskgroup.h"

/* All but the first and the last are relative to the waiter's innermost frame. */
enum fj_scope {
    FJ_NO_TASK = 1,
    FJ_CHILDREN,     /* of its task */
    FJ_PREDECESSORS, /* those children that another node of the graph follows */
    FJ_AWAITED,      /* its children, and deeper tasks that those probably wait for */
    FJ_MEMBERS,      /* of that frame, which is a taskgroup */
    FJ_DESCENDANTS,
    FJ_ANY_TASK,
};

bool fj_may_start_slowly(const struct fj_worker *worker, enum fj_scope scope,
                         const struct fj_task *task);

/* TASK is queued, in the worker's phase, and cannot be taken meanwhile. It may be a hole. */
static inline bool fj_may_start(const struct fj_worker *worker, enum fj_scope scope,
                                const struct fj_task *task)
{
    if (scope == FJ_ANY_TASK)
        return task != &fj_hole;
    return (task->parent == worker->frame && scope > FJ_PREDECESSORS) ||
           fj_may_start_slowly(worker, scope, task);
}

/* libgomp's waits for a taskgroup or for dependences run any child when they have nothing better,
 * and a program may need that. A waiter that has long found nothing in SCOPE tries this one. */
static inline enum fj_scope fj_last_resort(enum fj_scope scope)
{
    return scope == FJ_PREDECESSORS || scope == FJ_MEMBERS ? FJ_CHILDREN : FJ_NO_TASK;
}

/* Records whether a task of CONSTRUCT was awaited by its parent, or outlived it. */
void fj_note_awaited(const void *construct);
void fj_note_orphaned(const void *construct);

/* Whether the next task of CONSTRUCT will probably be awaited by its parent. */
bool fj_is_awaited(const void *construct);

/* For the FRAME of a task of CONSTRUCT that starts elsewhere than on top of its parent. */
static inline void fj_frame_make_base(struct fj_frame *frame, const void *construct)
{
    enum { LEAST_DEPTH = 64, CUT_BITS = 4 };
    frame->construct = construct;
    frame->base = frame;
    /* About every 16th level. A hash picks them, since a chain may have any stride. */
    frame->is_cut = FJ_UNLIKELY(frame->depth >= LEAST_DEPTH) && !fj_is_awaited(construct) &&
                    (fj_hash((void *)frame->depth) >> (64 - CUT_BITS) == 0 ||
                     frame->depth - frame->holder->base->depth > 1 << CUT_BITS);
}

/* After a task of CONSTRUCT has run elsewhere than on top of its PARENT: records what it shows. */
void fj_note_stolen_task_ended(const void *construct, const struct fj_frame *parent);

/* Calls VISIT for each worker whose wait might start a child of PARENT from CONSTRUCT. */
void fj_each_possible_waiter(const struct fj_frame *parent, const void *construct,
                             void (*visit)(struct fj_worker *));

#endif
