#include "libfj/native/call.h"

#include "libfj/native/blocking.h"
#include "libfj/native/fork.h"
#include "libfj/native/misuse.h"
#include "libfj/native/sets.h"
#include "libfj/sched/steal.h"

enum { MOST_PASSED = 256 };

void fj_fail(int error)
{
    if (!error)
        return;
    struct fj_slot *slot = fj_slot();
    slot->guard->error = fj_first_error(slot->guard->error, error);
    fj_trip_own_guard(slot);
}

int fj_error(void)
{
    const struct fj_slot *slot = fj_slot_if_any();
    return slot ? slot->guard->error : 0;
}

int fj_catch(void)
{
    int error = fj_error();
    if (error)
        fj_running_slot()->guard->error = 0;
    return error;
}

static void end_stretches(struct fj_slot *slot, const struct fj_call *call)
{
    while (slot->call != call)
        fj_fail(fj_group_end());
    while (call->blocking)
        fj_blocking_end();
    while (call->sets)
        fj_set_group_end(slot, call->sets);
}

void fj_call_tidy(struct fj_slot *slot, struct fj_call *call)
{
    end_stretches(slot, call);
    while (call->unjoined)
        fj_fork_abandon(slot, call->unjoined);
}

bool fj_is_in_task(const struct fj_slot *slot)
{
    return fj_task_call(slot) != &slot->base;
}

void fj_base_end(struct fj_slot *slot)
{
    fj_call_tidy(slot, &slot->base);
    fj_trip_own_guard(slot);
    int error = fj_catch();
    if (error)
        fj_pool_report(slot->pool, error, NULL);
}

void fj_group_fail(struct fj_group *group, int error)
{
    int known = fj_load(&group->error, relaxed);
    while (fj_first_error(known, error) != known &&
           !fj_cas(&group->error, &known, error, relaxed, relaxed))
        continue;
}

void fj_group_cancel(struct fj_group *group, int error)
{
    fj_group_fail(group, error);
    /* Each of several cancellers does it all, so that it has taken effect when any one returns. */
    fj_cancellation_set(&group->pool->arena, &group->cancellation);
    fj_slots_alert(group->pool);
}

int fj_cancel(void)
{
    struct fj_slot *slot = fj_slot_if_any();
    struct fj_group *group = slot ? fj_visible_group(slot->call->group) : NULL;
    if (!group)
        return EINVAL;
    fj_group_cancel(group, ECANCELED);
    fj_trip_own_guard(slot);
    return 0;
}

bool fj_cancelled(void)
{
    const struct fj_slot *slot = fj_slot_if_any();
    return slot && fj_is_cancelled(slot->pool, slot->call->group);
}

void fj_group_init(struct fj_slot *slot, struct fj_group *group, enum fj_group_kind kind)
{
    struct fj_group *outer = slot->call->group;
    fj_cancellation_begin(&group->cancellation, outer ? &outer->cancellation : NULL);
    group->outer = outer;
    group->visible = kind == FJ_SET_GROUP ? fj_visible_group(outer) : group;
    group->pool = slot->pool;
    group->kind = kind;
    group->policy = FJ_RUN_ALL;
    group->is_fifo = false;
    atomic_init(&group->error, 0);
}

void fj_group_enter(struct fj_slot *slot, struct fj_group *group)
{
    fj_group_init(slot, group, FJ_LIBRARY_GROUP);
    /* As a task of its own, its wait starts nothing that its caller queued before. */
    fj_at_once_begin(&slot->worker);
    /* Finding its oldest task means passing all the older ones, so behind many it gives that up. */
    group->is_fifo = slot->pool->options.fifo && fj_deque_size(&slot->worker.deque) <= MOST_PASSED;
    fj_taskgroup_open(&slot->worker, &group->taskgroup);
    fj_call_begin(slot, &group->call, group);
}

static bool is_empty(const void *frame, FJ_UNUSED uint64_t value)
{
    return fj_frame_descendants(frame) == 0;
}

void fj_group_drain(struct fj_slot *slot, struct fj_group *group)
{
    struct fj_worker *worker = &slot->worker;
    struct fj_frame *frame = &group->taskgroup.frame;
    struct fj_searched searched = {0};
    for (struct fj_task *task;
         !is_empty(frame, 0) &&
         (task = group->is_fifo ? fj_search(worker, FJ_MEMBERS)
                                : fj_take_own(worker, FJ_MEMBERS, &searched)) != NULL;)
        fj_task_run(worker, task);
    fj_credit_settle(worker);
    fj_help_until(slot, FJ_MEMBERS, is_empty, frame);
    fj_sanitizer_acquire(group);
}

void fj_group_wait(struct fj_slot *slot, struct fj_group *group)
{
    struct fj_worker *worker = &slot->worker;
    group->call.outer_errno = *slot->errno_location; /* the body is the caller's own code */
    if (group->kind == FJ_USERS_GROUP)
        end_stretches(slot, &group->call);
    else
        fj_call_tidy(slot, &group->call);
    fj_group_apply_policy(group, slot->guard->error);
    fj_group_fail(group, slot->guard->error);
    fj_group_drain(slot, group);
    fj_forks_outlive(group);
    fj_call_end(slot, &group->call);
    fj_taskgroup_close(worker, &group->taskgroup);
    fj_at_once_end(worker);
}

int fj_group_leave(struct fj_group *group)
{
    fj_cancellation_end(&group->pool->arena, &group->cancellation);
    return fj_load(&group->error, relaxed);
}

void fj_group_begin(enum fj_group_policy policy)
{
    struct fj_slot *slot = fj_slot();
    struct fj_group *group = fj_block_take_sized(&slot->worker.blocks, sizeof *group);
    fj_group_enter(slot, group);
    group->kind = FJ_USERS_GROUP;
    group->policy = policy;
    slot->guard->begun++;
    if (FJ_UNLIKELY(policy != FJ_RUN_ALL && policy != FJ_CANCEL_ON_ERROR)) {
        fj_warn_of_misuse(FJ_UNKNOWN_POLICY);
        fj_fail(EINVAL);
    }
}

int fj_group_end(void)
{
    struct fj_slot *slot = fj_slot_if_any();
    if (!slot || !fj_is_users_group(slot->call))
        return EINVAL;
    struct fj_group *group = slot->call->group;
    fj_group_wait(slot, group);
    int error = fj_group_leave(group);
    fj_block_give_sized(&slot->worker.blocks, group, sizeof *group);
    return error;
}
