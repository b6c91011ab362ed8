#include "libfj/sched/scope.h"

#include "libfj/sched/graph.h"
#include "libfj/sched/nesting.h"

enum {
    HISTORY_BITS = 8,
    LONGEST_WALK = 64,
    DEEPEST_HELP = 128,
};

/* What has been seen of each construct: its address << 1, plus 1 once a task has outlived its
 * parent. It is only a guess, so races and collisions do no harm. */
static _Atomic uintptr_t history[1 << HISTORY_BITS];

static _Atomic uintptr_t *history_of(const void *construct)
{
    return &history[fj_hash(construct) >> (64 - HISTORY_BITS)];
}

static bool is_known(const void *construct)
{
    return fj_load(history_of(construct), relaxed) >> 1 == (uintptr_t)construct;
}

bool fj_is_awaited(const void *construct)
{
    return fj_load(history_of(construct), relaxed) == (uintptr_t)construct << 1;
}

void fj_note_awaited(const void *construct)
{
    if (!is_known(construct))
        fj_store(history_of(construct), (uintptr_t)construct << 1, relaxed);
}

void fj_note_orphaned(const void *construct)
{
    uintptr_t orphaned = (uintptr_t)construct << 1 | 1;
    if (fj_load(history_of(construct), relaxed) != orphaned)
        fj_store(history_of(construct), orphaned, relaxed);
}

void fj_note_stolen_task_ended(const void *construct, const struct fj_frame *parent)
{
    if (!fj_load(&parent->open, relaxed))
        fj_note_orphaned(construct);
    else if (!is_known(construct) && fj_load(&parent->is_waiting, relaxed))
        fj_note_awaited(construct);
}

/* A walk up through the tasks that will not end before a given one has. */
struct walk {
    const struct fj_frame *frame; /* NULL past the root */
    const void *construct;        /* of the task below it, or NULL if that is surely awaited */
    bool is_parent;               /* of that task, and not just a taskgroup around it */
};

static bool awaits(const struct fj_frame *frame, const void *construct)
{
    if (!fj_load(&frame->open, relaxed))
        return false;
    return !construct || frame->task_frame != frame || fj_is_awaited(construct) ||
           fj_load(&frame->is_waiting, relaxed);
}

/* With ANY_DESCENDANT, every task counts as awaited. The frames from another worker's open one down
 * to its base each wait for the next, so they are passed in one step. */
static struct walk step(struct walk walk, const struct fj_worker *self, bool any_descendant)
{
    const struct fj_frame *frame = walk.frame;
    if (any_descendant || awaits(frame, walk.construct)) {
        if (frame->owner != self && fj_load(&frame->open, relaxed))
            frame = frame->base;
        if (!frame->is_cut)
            return (struct walk){frame->holder, frame->construct, true};
    }
    return (struct walk){&frame->group->frame, NULL, false};
}

static bool leads_to(const struct fj_frame *waiter, const struct fj_task *task, bool any_descendant)
{
    struct walk walk = {task->parent, fj_task_construct(task), true};
    for (int i = 0; i < LONGEST_WALK && walk.frame && walk.frame->depth >= waiter->depth; i++) {
        if (walk.frame->task_frame == waiter)
            return walk.is_parent || any_descendant;
        walk = step(walk, waiter->owner, any_descendant);
    }
    return false;
}

void fj_each_possible_waiter(const struct fj_frame *parent, const void *construct,
                             void (*visit)(struct fj_worker *))
{
    struct walk walk = {parent, construct, true};
    visit(parent->group->frame.owner);
    for (int i = 0; i < LONGEST_WALK && walk.frame; i++, walk = step(walk, NULL, false))
        visit(walk.frame->owner);
}

static bool is_within(const struct fj_taskgroup *group, const struct fj_taskgroup *outer)
{
    if (group->level - outer->level > LONGEST_WALK)
        return false;
    while (group->level > outer->level)
        group = group->outer;
    return group == outer;
}

bool fj_may_start_slowly(const struct fj_worker *worker, enum fj_scope scope,
                         const struct fj_task *task)
{
    if (task == &fj_hole || scope == FJ_NO_TASK)
        return false;
    const struct fj_frame *frame = worker->frame, *parent = task->parent;
    if (scope == FJ_MEMBERS ? parent->group == frame->group
                            : parent->task_frame == frame->task_frame)
        return scope != FJ_PREDECESSORS || (task->node && fj_node_has_successors(task->node));
    /* libgomp starts no other task here, so these are a matter of speed alone. */
    if (scope < FJ_AWAITED || fj_holds_lock(worker) ||
        !fj_nesting_has_room(&worker->helping, DEEPEST_HELP))
        return false;
    if (scope == FJ_MEMBERS)
        return is_within(parent->group, frame->group);
    return leads_to(frame->task_frame, task, scope == FJ_DESCENDANTS);
}
