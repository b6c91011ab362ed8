/* The slow paths of fj_fork and fj_join, and fj_spawn.
 *
 * A pending fork's state leaves QUEUED by one swap (acq_rel) from its runner and perhaps one from a
 * forker that gives it up. The second of the two frees it. Otherwise its joiner does, whose load of
 * DONE pairs with the runner's swap. */
#include "libfj/native/fork.h"

#include "libfj/base/fail.h"
#include "libfj/native/blocking.h"
#include "libfj/native/call.h"
#include "libfj/native/guard.h"
#include "libfj/native/misuse.h"
#include "libfj/native/threads.h"
#include "libfj/sched/wait.h"
#include "libfj/sync/backoff.h"

#include <stdlib.h>

enum state { QUEUED, DONE, ABANDONED };

struct fj_fork {
    struct fj_slot *slot;
    const struct fj_call *forker; /* that of its task, or NULL if it was never queued */
    struct fj_group *group;
    struct fj_fork *next, **link; /* among its call's unjoined forks */
    uint64_t handle;
    size_t value_size;
    bool is_reported; /* to its group, which is gone */

    /* Its runner writes these, so with a small value it takes just one line from the forker. */
    _Alignas(FJ_ABI_ALIGNMENT) _Atomic enum state state;
    int error;
    _Atomic bool has_started;
    _Alignas(FJ_ABI_ALIGNMENT) char value[];
};

_Static_assert(offsetof(struct fj_fork, state) == 64 && sizeof(struct fj_fork) < FJ_SMALLEST_BLOCK,
               "a small value shares the second line of the smallest block");

/* The data of a typed task. */
struct typed {
    const struct fj_abi_kind *kind;
    struct fj_slot *slot; /* that made it */
    struct fj_group *group;
    struct fj_fork *pending; /* or NULL if it was spawned */
    _Alignas(FJ_ABI_ALIGNMENT) char arguments[];
};

_Static_assert((int)FJ_ABI_ALIGNMENT <= (int)FJ_TASK_ALIGNMENT, "tasks hold aligned arguments");

static void pending_link(struct fj_fork *pending, struct fj_call *call)
{
    pending->next = call->unjoined;
    pending->link = &call->unjoined;
    if (pending->next)
        pending->next->link = &pending->next;
    call->unjoined = pending;
}

static struct fj_fork *pending_new(struct fj_slot *slot, enum state state, int error,
                                   size_t value_size)
{
    struct fj_call *call = slot->call;
    struct fj_fork *pending =
        fj_block_take_sized(&slot->worker.blocks, sizeof *pending + value_size);
    /* One by one, since GCC clears so large a structure with a slow string instruction. */
    pending->slot = slot;
    pending->forker = NULL;
    pending->group = call->group;
    pending->value_size = value_size;
    pending->is_reported = false;
    atomic_init(&pending->state, state);
    pending->error = error;
    atomic_init(&pending->has_started, false);
    pending->handle = fj_handle_open(&slot->handles, pending);
    pending_link(pending, call);
    return pending;
}

static struct fj_abi_pending *handle_of(const struct fj_fork *pending)
{
    return (struct fj_abi_pending *)pending->handle;
}

static void pending_unlink(struct fj_fork *pending)
{
    *pending->link = pending->next;
    if (pending->next)
        pending->next->link = pending->link;
}

static void pending_free(struct fj_slot *slot, struct fj_fork *pending)
{
    fj_block_give(&slot->worker.blocks, &pending->slot->worker.blocks,
                  fj_block_class(sizeof *pending + pending->value_size), pending);
}

/* A task that nobody joins is waited for by its group, or else counted by its pool. */
static void unjoined_task_begins(struct fj_slot *slot, const struct fj_group *group)
{
    slot->has_spawned = true;
    if (!group)
        fj_threads_need_all(slot->pool, fj_pool_accept(slot));
}

static void pass_on(struct fj_slot *slot, struct fj_group *group, int error)
{
    if (error && fj_visible_group(group))
        fj_group_fail(group->visible, error);
    else if (error)
        fj_pool_report(slot->pool, error, NULL);
}

static void unjoined_task_ended(struct fj_slot *slot, struct fj_group *group, int error)
{
    pass_on(slot, group, error);
    if (group)
        fj_sanitizer_release(group);
    else
        fj_pool_task_ended(slot);
}

static void dispose(struct fj_slot *slot, struct fj_fork *pending)
{
    struct fj_group *group = pending->group;
    int error = pending->error;
    fj_sanitizer_acquire(pending);
    pending_free(slot, pending);
    unjoined_task_ended(slot, group, error);
}

void fj_fork_abandon(struct fj_slot *slot, struct fj_fork *pending)
{
    fj_handle_close(&slot->handles, pending->handle);
    pending_unlink(pending);
    if (pending->is_reported) {
        pending_free(slot, pending);
        return;
    }
    unjoined_task_begins(slot, pending->group);
    if (fj_swap(&pending->state, ABANDONED, acq_rel) == DONE)
        dispose(slot, pending);
}

void fj_forks_outlive(struct fj_group *group)
{
    int error = 0;
    for (struct fj_fork *pending; (pending = group->call.unjoined) != NULL;) {
        fj_sanitizer_acquire(pending);
        if (!pending->is_reported) /* the newest comes first */
            error = fj_first_error(pending->error, error);
        pending->is_reported = true;
        pending_unlink(pending);
        pending_link(pending, group->call.outer);
    }
    fj_group_fail(group, error);
}

/* ThreadSanitizer cannot see a block pass from one task to the next, so it is shown fresh memory.
 */
static FJ_NOINLINE void run_on_copies(const struct fj_abi_kind *kind, void *arguments, void *value)
{
    size_t offset = fj_round_up(kind->arguments_size, FJ_ABI_ALIGNMENT);
    char *copies = fj_allocate_aligned(FJ_ABI_ALIGNMENT, offset + kind->value_size);
    kind->run(memcpy(copies, arguments, kind->arguments_size), copies + offset);
    memcpy(value, copies + offset, kind->value_size);
    free(copies);
}

/* Returns the task's error. */
FJ_INLINE int run(struct fj_slot *slot, struct fj_group *group, const struct fj_abi_kind *kind,
                  void *arguments, void *value, bool was_queued)
{
    if (fj_is_cancelled(slot->pool, group)) {
        memset(value, 0, kind->value_size);
        return ECANCELED;
    }
    struct fj_call call;
    if (was_queued)
        fj_job_begin(slot, &call, group, (const void *)kind->run);
    else
        fj_call_begin(slot, &call, group);
    if (fj_is_sanitized())
        run_on_copies(kind, arguments, value);
    else
        kind->run(arguments, value);
    int error = was_queued ? fj_job_end(slot, &call) : fj_call_end(slot, &call);
    fj_group_apply_policy(group, error);
    return error;
}

static int run_for_nobody(struct fj_slot *slot, struct fj_group *group,
                          const struct fj_abi_kind *kind, void *arguments, bool was_queued)
{
    void *value = fj_block_take_sized(&slot->worker.blocks, kind->value_size);
    int error = run(slot, group, kind, arguments, value, was_queued);
    fj_block_give_sized(&slot->worker.blocks, value, kind->value_size);
    return error;
}

static void run_forked(void *data)
{
    struct typed *task = data;
    struct fj_fork *pending = task->pending;
    struct fj_slot *slot = fj_pool_task_begins(data, FJ_AWAITED_TASK);
    fj_store(&pending->has_started, true, relaxed);
    pending->error = run(slot, task->group, task->kind, task->arguments, pending->value, true);
    fj_sanitizer_release(pending);
    enum state before;
    if (task->slot == slot) {
        fj_note_unstolen(slot);
        before = fj_load(&pending->state, relaxed);
        fj_store(&pending->state, DONE, relaxed);
    } else {
        fj_jitter();
        before = fj_swap(&pending->state, DONE, seq_cst);
        fj_wake_worker(&task->slot->worker);
    }
    if (FJ_UNLIKELY(before == ABANDONED))
        dispose(slot, pending);
}

static void run_spawned(void *data)
{
    struct typed *task = data;
    struct fj_slot *slot =
        fj_pool_task_begins(data, task->group ? FJ_AWAITED_TASK : FJ_COUNTED_TASK);
    int error = run_for_nobody(slot, task->group, task->kind, task->arguments, true);
    if (task->slot == slot)
        fj_note_unstolen(slot);
    unjoined_task_ended(slot, task->group, error);
}

FJ_INLINE void defer(struct fj_slot *slot, void (*fn)(void *), const struct fj_abi_kind *kind,
                     const void *arguments, struct fj_fork *pending)
{
    struct fj_worker *worker = &slot->worker;
    fj_prepare_to_defer(slot, pending || slot->call->group);
    struct fj_task *task = fj_task_new(worker, fn, sizeof(struct typed) + kind->arguments_size);
    struct typed *typed = (struct typed *)task->data;
    *typed = (struct typed){kind, slot, slot->call->group, pending};
    fj_task_fill(typed->arguments, arguments, kind->arguments_size);
    if (pending)
        pending->forker = fj_task_call(slot);
    fj_sanitizer_release(typed);
    fj_task_spawn(worker, task);
}

struct fj_abi_pending *fj_abi_defer(const struct fj_abi_kind *kind, void *arguments)
{
    struct fj_slot *slot = fj_slot();
    if (fj_is_cancelled(slot->pool, slot->call->group))
        return handle_of(pending_new(slot, DONE, ECANCELED, 0));
    enum fj_placement placement = fj_place_fork(slot);
    if (placement == FJ_INLINE_CALL && fj_guard_is_clear(slot)) {
        fj_guard_reset(slot);
        return NULL;
    }
    bool at_once = placement != FJ_DEFER;
    struct fj_fork *pending = pending_new(slot, at_once ? DONE : QUEUED, 0, kind->value_size);
    if (at_once)
        pending->error = run(slot, pending->group, kind, arguments, pending->value, false);
    else
        defer(slot, run_forked, kind, arguments, pending);
    return handle_of(pending);
}

/* Release 0.1's name. Today's header needs the new one, and so never meets the old library. */
FJ_EXPORT __typeof__(fj_abi_defer) fj_abi_fork __attribute__((alias("fj_abi_defer")));

struct fj_abi_pending *fj_abi_failed(void)
{
    struct fj_slot *slot = fj_running_slot();
    while (slot->guard->begun)
        if (fj_blocking_end() != 0)
            fj_fail(fj_group_end());
    int error = fj_catch();
    fj_group_apply_policy(slot->call->group, error);
    return handle_of(pending_new(slot, DONE, error, 0));
}

void fj_abi_spawn(const struct fj_abi_kind *kind, void *arguments)
{
    struct fj_slot *slot = fj_slot();
    struct fj_group *group = slot->call->group;
    if ((!slot->pool->options.fifo && fj_place_fork(slot) != FJ_DEFER) ||
        fj_is_cancelled(slot->pool, group)) {
        pass_on(slot, group, run_for_nobody(slot, group, kind, arguments, false));
        return;
    }
    unjoined_task_begins(slot, group);
    defer(slot, run_spawned, kind, arguments, NULL);
}

static bool is_done(const void *pending, FJ_UNUSED uint64_t value)
{
    return fj_load(&((const struct fj_fork *)pending)->state, seq_cst) == DONE;
}

/* NULL, and the running task has failed, unless it may join HANDLE. */
static struct fj_fork *fork_to_join(const struct fj_slot *slot, uint64_t handle)
{
    struct fj_fork *pending = fj_handle_find(&slot->handles, handle);
    if (FJ_LIKELY(pending && (!pending->forker || pending->forker == fj_task_call(slot))))
        return pending;
    bool is_stale = !pending && fj_handle_came_from(&slot->handles, handle);
    if (is_stale)
        fj_warn_of_misuse(FJ_STALE_HANDLE);
    fj_fail(is_stale ? EINVAL : EPERM);
    return NULL;
}

static bool is_task_of(const struct fj_task *task, const void *pending)
{
    return task->fn == run_forked && ((const struct typed *)task->data)->pending == pending;
}

static bool has_started(const struct fj_fork *pending)
{
    return fj_load(&pending->has_started, relaxed);
}

/* A task that has not started is in some deque, or for a moment in a thief's hands. */
static struct fj_task *take_unless_started(struct fj_worker *worker, const struct fj_fork *pending)
{
    struct fj_task *task = NULL;
    for (struct fj_backoff backoff = {0};
         !has_started(pending) && !(task = fj_take_matching(worker, is_task_of, pending));) {
        fj_backoff_unsignalled(&backoff);
        fj_publish_by_force(worker->arena);
    }
    return task;
}

/* While a thief has the fork, its joiner helps with that, and runs its own other children. Those
 * may do the same in turn, so they get one allowance of stack, below which it starts none. */
static FJ_NOINLINE void join_slowly(struct fj_slot *slot, const struct fj_fork *pending)
{
    struct fj_worker *worker = &slot->worker;
    struct fj_frame *frame = worker->frame;
    uintptr_t outer_floor = slot->help_floor, here = fj_os_stack_pointer();
    bool has_others = fj_frame_children(frame) > 1 || frame != frame->task_frame;
    bool is_deep = has_others && here < outer_floor;
    struct fj_task *task =
        has_started(pending) ? NULL : fj_take_matching_from(worker, worker, is_task_of, pending);
    /* Nor would the wait start a fork from before the innermost group. */
    if (!task && (is_deep || pending->group != slot->call->group))
        task = take_unless_started(worker, pending);
    if (task) {
        fj_task_run(worker, task);
        return;
    }
    if (has_others && !outer_floor)
        slot->help_floor = here - FJ_MIN(worker->stack_allowance, FJ_AT_ONCE_BYTES);
    fj_credit_settle(worker);
    fj_note_awaited((const void *)run_forked);
    fj_store(&frame->is_waiting, true, relaxed);
    fj_help_until(slot, is_deep ? FJ_NO_TASK : FJ_AWAITED, is_done, pending);
    fj_store(&frame->is_waiting, false, relaxed);
    slot->help_floor = outer_floor;
}

void fj_abi_join(struct fj_abi_pending *handle, void *value)
{
    struct fj_slot *slot = fj_slot();
    struct fj_worker *worker = &slot->worker;
    struct fj_fork *pending = fork_to_join(slot, (uintptr_t)handle);
    if (FJ_UNLIKELY(!pending))
        return;
    if (!is_done(pending, 0)) {
        struct fj_task *newest = fj_pop(worker);
        if (FJ_LIKELY(newest && is_task_of(newest, pending))) {
            fj_task_run(worker, newest);
        } else {
            if (newest)
                fj_task_requeue(worker, newest);
            join_slowly(slot, pending);
        }
    }
    fj_credit_settle(worker);
    fj_sanitizer_acquire(pending);
    fj_task_fill(value, pending->value, pending->value_size);
    int error = pending->error;
    fj_handle_close(&slot->handles, pending->handle);
    pending_unlink(pending);
    pending_free(slot, pending);
    fj_fail(error);
}
