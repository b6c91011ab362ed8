#include "libfj/native/call.h"

#include "libfj/native/fork.h"
#include "libfj/native/staff.h"
#include "libfj/sched/steal.h"

enum { MOST_PASSED = 256 };

void fj_fail(int error)
{
    if (!error)
        return;
    struct fj_seat *seat = fj_seat();
    seat->gate.error = fj_first_error(seat->gate.error, error);
    fj_close_own_gate(seat);
}

int fj_error(void)
{
    const struct fj_seat *seat = fj_seat_if_any();
    return seat ? seat->gate.error : 0;
}

int fj_catch(void)
{
    int error = fj_error();
    if (error)
        fj_running_seat()->gate.error = 0;
    return error;
}

static void end_stretches(struct fj_seat *seat, const struct fj_call *call)
{
    while (seat->call != call)
        fj_fail(fj_group_end());
    while (call->blocking)
        fj_blocking_end();
}

void fj_call_tidy(struct fj_seat *seat, struct fj_call *call)
{
    end_stretches(seat, call);
    while (call->unjoined)
        fj_fork_abandon(seat, call->unjoined);
}

bool fj_is_in_task(const struct fj_seat *seat)
{
    return fj_task_call(seat) != &seat->base;
}

void fj_base_end(struct fj_seat *seat)
{
    fj_call_tidy(seat, &seat->base);
    fj_close_own_gate(seat);
    int error = fj_catch();
    if (error)
        fj_pool_report(seat->pool, error, NULL);
}

bool fj_group_is_cancelled(const struct fj_group *group)
{
    while (group && !fj_load(&group->cancelled, seq_cst))
        group = group->outer;
    return group != NULL;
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
    if (fj_load(&group->cancelled, acquire))
        return;
    /* Each of several cancellers does it all, so that it has taken effect when any one returns. */
    fj_add(&group->pool->cancelled_groups, 1, seq_cst);
    if (fj_swap(&group->cancelled, true, seq_cst))
        fj_sub(&group->pool->cancelled_groups, 1, seq_cst);
    fj_seats_alert(group->pool);
}

int fj_cancel(void)
{
    struct fj_seat *seat = fj_seat_if_any();
    if (!seat || !seat->call->group)
        return EINVAL;
    fj_group_cancel(seat->call->group, ECANCELED);
    fj_close_own_gate(seat);
    return 0;
}

bool fj_cancelled(void)
{
    const struct fj_seat *seat = fj_seat_if_any();
    return seat && fj_is_cancelled(seat->pool, seat->call->group);
}

void fj_group_enter(struct fj_seat *seat, struct fj_group *group, enum fj_group_policy policy)
{
    group->outer = seat->call->group;
    group->pool = seat->pool;
    group->policy = policy;
    group->is_users = false;
    atomic_init(&group->cancelled, false);
    atomic_init(&group->error, 0);
    /* As a task of its own, its wait starts nothing that its caller queued before. */
    group->outer_running = fj_at_once_begin(&seat->worker);
    /* Finding its oldest task means passing all the older ones, so behind many it gives that up. */
    group->is_fifo = seat->pool->options.fifo && fj_deque_size(&seat->worker.deque) <= MOST_PASSED;
    fj_group_open(&seat->worker, &group->frame);
    fj_call_begin(seat, &group->call, group);
}

static bool is_empty(const void *frame, FJ_UNUSED uint64_t value)
{
    return fj_frame_descendants(frame) == 0;
}

void fj_group_wait(struct fj_seat *seat, struct fj_group *group)
{
    struct fj_worker *worker = &seat->worker;
    struct fj_frame *frame = &group->frame;
    if (group->is_users)
        end_stretches(seat, &group->call);
    else
        fj_call_tidy(seat, &group->call);
    fj_group_heed(group, seat->gate.error);
    fj_group_fail(group, seat->gate.error);
    for (struct fj_task *task;
         !is_empty(frame, 0) &&
         (task = group->is_fifo ? fj_search(worker, frame) : fj_take_own(worker, frame)) != NULL;)
        fj_task_run(worker, task);
    fj_credit_settle(worker);
    fj_help_until(seat, FJ_DESCENDANTS, is_empty, frame);
    fj_sanitizer_acquire(group);
    fj_forks_outlive(group);
    fj_call_end(seat, &group->call);
    fj_group_close(worker, frame);
    fj_at_once_end(worker, group->outer_running);
}

int fj_group_leave(struct fj_group *group)
{
    if (fj_load(&group->cancelled, relaxed))
        fj_sub(&group->pool->cancelled_groups, 1, seq_cst);
    return fj_load(&group->error, relaxed);
}

void fj_group_begin(enum fj_group_policy policy)
{
    struct fj_seat *seat = fj_seat();
    struct fj_group *group = fj_block_take_sized(&seat->worker.blocks, sizeof *group);
    fj_group_enter(seat, group, policy);
    group->is_users = true;
    seat->gate.begun++;
}

int fj_group_end(void)
{
    struct fj_seat *seat = fj_seat_if_any();
    if (!seat || !fj_is_users_group(seat->call))
        return EINVAL;
    struct fj_group *group = seat->call->group;
    fj_group_wait(seat, group);
    int error = fj_group_leave(group);
    fj_block_give_sized(&seat->worker.blocks, group, sizeof *group);
    return error;
}
