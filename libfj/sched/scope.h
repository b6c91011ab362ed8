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

/* After a task of CONSTRUCT has run elsewhere than on top of its PARENT: records what it shows. */
void fj_note_stolen_task_ended(const void *construct, const struct fj_frame *parent);

/* Calls VISIT for each worker whose wait might start a child of PARENT from CONSTRUCT. */
void fj_each_possible_waiter(const struct fj_frame *parent, const void *construct,
                             void (*visit)(struct fj_worker *));

#endif
