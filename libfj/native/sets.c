/* The sets of closures on which fj.hpp builds invoke, fork and task_group.
 *
 * A set costs nothing until one of its closures is not a plain call. The call that adds that one
 * then opens a group for the set. Unlike other groups it does not enclose the caller's further
 * code, but it ends no later than that call, so whatever it points to outlives it. The set's tasks
 * add to the same group. Any other caller gets a group of its own, and waits for it at once.
 *
 * A canceller sets CANCELLED, and an opener OPEN, in one word. So the canceller finds the group in
 * the set's list, under its lock, or else the opener cancels the group itself. */
#include "libfj/native/sets.h"

#include "libfj/base/fail.h"
#include "libfj/native/guard.h"
#include "libfj/native/threads.h"

#include <stdlib.h>

enum { SPARE_RECORD_BYTES = 128, MOST_SPARE_RECORDS = 1024 };

struct member {
    const struct fj_abi_closure *kind;
    struct fj_group *group;
    struct fj_slot *slot; /* that made it */
    void *closure;        /* the storage below, except under ThreadSanitizer */
    _Alignas(FJ_ABI_ALIGNMENT) char storage[];
};

static fj_lock *lock_of(struct fj_abi_set *set)
{
    return (fj_lock *)&set->lock;
}

static unsigned state_of(const struct fj_abi_set *set)
{
    return __atomic_load_n(&set->state, __ATOMIC_ACQUIRE);
}

/* Under the set's lock. */
static struct fj_group *first_group(const struct fj_abi_set *set)
{
    return state_of(set) & FJ_ABI_SET_OPEN ? set->group : NULL;
}

static struct fj_group *open_group(struct fj_slot *slot, struct fj_abi_set *set)
{
    struct fj_group *group = fj_block_take_sized(&slot->worker.blocks, sizeof *group);
    struct fj_call *call = slot->call;
    fj_group_init(slot, group, FJ_SET_GROUP);
    fj_taskgroup_open_aside(&slot->worker, &group->taskgroup);
    group->set = (struct fj_group_set){.abi = set, .next = call->sets, .link = &call->sets};
    if (call->sets)
        call->sets->set.link = &group->set.next;
    call->sets = group;
    fj_lock_take(lock_of(set));
    group->set.sibling = first_group(set);
    group->set.owner = group->set.sibling ? NULL : fj_task_call(slot);
    set->group = group;
    if (__atomic_fetch_or(&set->state, FJ_ABI_SET_OPEN, __ATOMIC_SEQ_CST) & FJ_ABI_SET_CANCELLED)
        fj_cancellation_set(&slot->pool->arena, &group->cancellation);
    fj_lock_release(lock_of(set));
    return group;
}

void fj_set_group_end(struct fj_slot *slot, struct fj_group *group)
{
    struct fj_abi_set *set = group->set.abi;
    struct fj_frame *outer = fj_taskgroup_resume(&slot->worker, &group->taskgroup);
    fj_group_drain(slot, group);
    fj_taskgroup_suspend(&slot->worker, outer);
    *group->set.link = group->set.next;
    if (group->set.next)
        group->set.next->set.link = group->set.link;

    fj_lock_take(lock_of(set));
    struct fj_group *later = set->group;
    if (later == group)
        set->group = group->set.sibling;
    for (; later != group; later = later->set.sibling)
        if (later->set.sibling == group) {
            later->set.sibling = group->set.sibling;
            break;
        }
    if (!set->group)
        __atomic_fetch_and(&set->state, ~(unsigned)FJ_ABI_SET_OPEN, __ATOMIC_RELEASE);
    fj_lock_release(lock_of(set));

    bool was_cancelled = fj_load(&group->cancellation.is_set, relaxed);
    int error = fj_group_leave(group);
    fj_block_give_sized(&slot->worker.blocks, group, sizeof *group);
    if (error != ECANCELED || !was_cancelled)
        fj_fail(error);
}

/* The group that outlasts its opener's additions, if the running task opened it. */
static struct fj_group *own_group(const struct fj_slot *slot, struct fj_abi_set *set,
                                  bool *is_anothers)
{
    struct fj_group *group = slot ? slot->call->sets : NULL;
    if (FJ_LIKELY(group && group->set.abi == set))
        return group;
    fj_lock_take(lock_of(set));
    for (group = first_group(set); group && !group->set.owner;)
        group = group->set.sibling;
    *is_anothers = group && (!slot || group->set.owner != fj_task_call(slot));
    fj_lock_release(lock_of(set));
    return *is_anothers ? NULL : group;
}

/* The group to which the running task may add, or NULL if it needs one. */
static struct fj_group *find_group(const struct fj_slot *slot, struct fj_abi_set *set)
{
    if (!(state_of(set) & FJ_ABI_SET_OPEN))
        return NULL;
    if (slot->call->sets && slot->call->sets->set.abi == set)
        return slot->call->sets;
    for (struct fj_group *group = slot->call->group; group; group = group->outer)
        if (group->kind == FJ_SET_GROUP && group->set.abi == set)
            return group;
    return own_group(slot, set, &(bool){false});
}

/* Counts a new task of GROUP, and returns its parent. A caller that is not the group's owner is
 * inside one of its tasks, which keeps the count above zero. */
static struct fj_frame *count_member(struct fj_worker *worker, struct fj_group *group)
{
    struct fj_frame *parent =
        worker->frame->group == &group->taskgroup ? worker->frame : &group->taskgroup.frame;
    if (parent->owner == worker)
        parent->local += FJ_CHILD;
    else
        fj_add(&parent->remote, FJ_CHILD, seq_cst);
    return parent;
}

static void end_member(struct fj_group *group, int error)
{
    if (FJ_UNLIKELY(error)) {
        fj_group_fail(group, error);
        fj_group_apply_policy(group, error);
    }
    fj_sanitizer_release(group);
}

static void run_queued(void *data)
{
    struct member *member = data;
    struct fj_slot *slot = fj_pool_task_begins(data, FJ_AWAITED_TASK);
    struct fj_call call;
    fj_job_begin(slot, &call, member->group, (const void *)member->kind->run);
    member->kind->run(member->closure, fj_is_cancelled(slot->pool, member->group));
    member->kind->destroy(member->closure);
    if (member->closure != member->storage)
        free(member->closure);
    if (member->slot == slot)
        fj_note_unstolen(slot);
    end_member(member->group, fj_job_end(slot, &call));
}

static void defer(struct fj_slot *slot, struct fj_group *group, const struct fj_abi_closure *kind,
                  void *closure)
{
    struct fj_worker *worker = &slot->worker;
    fj_prepare_to_defer(slot, true);
    struct fj_task *task = fj_task_new(worker, run_queued, sizeof(struct member) + kind->size);
    struct member *member = (struct member *)task->data;
    *member = (struct member){kind, group, slot, member->storage};
    /* The sanitizer cannot see a block pass from one task to the next. */
    if (fj_is_sanitized())
        member->closure = fj_allocate_aligned(FJ_ABI_ALIGNMENT, kind->size);
    kind->move(member->closure, closure);
    fj_sanitizer_release(member);
    task->parent = count_member(worker, group);
    fj_count_ready(worker);
    fj_task_push(worker, task, task->parent);
}

static void run_at_once(struct fj_slot *slot, struct fj_group *group,
                        const struct fj_abi_closure *kind, void *closure)
{
    struct fj_worker *worker = &slot->worker;
    struct fj_frame *outer = worker->frame, *parent = count_member(worker, group);
    struct fj_frame *frame = fj_frame_enter(worker, parent);
    struct fj_call call;
    frame->task = NULL;
    fj_call_begin(slot, &call, group);
    kind->run(closure, false);
    end_member(group, fj_call_end(slot, &call));
    fj_frame_leave(worker, frame, outer);
    fj_frame_adjust(worker, parent, -FJ_CHILD);
    fj_credit_settle(worker);
}

FJ_INLINE void add(struct fj_abi_set *set, const struct fj_abi_closure *kind, void *closure,
                   bool at_once)
{
    struct fj_slot *slot = fj_slot();
    struct fj_group *group = find_group(slot, set);
    if ((state_of(set) & FJ_ABI_SET_CANCELLED) ||
        fj_is_cancelled(slot->pool, group ? group : slot->call->group)) {
        kind->run(closure, true);
        return;
    }
    bool opens = !group;
    if (opens)
        group = open_group(slot, set);
    if (at_once || fj_place_fork(slot) != FJ_DEFER)
        run_at_once(slot, group, kind, closure);
    else
        defer(slot, group, kind, closure);
    if (opens && !group->set.owner)
        fj_set_group_end(slot, group);
}

void fj_abi_set_add(struct fj_abi_set *set, const struct fj_abi_closure *kind, void *closure)
{
    add(set, kind, closure, false);
}

void fj_abi_set_call(struct fj_abi_set *set, const struct fj_abi_closure *kind, void *closure)
{
    add(set, kind, closure, true);
}

bool fj_abi_should_inline(void)
{
    struct fj_slot *slot = fj_slot();
    if (fj_is_cancelled(slot->pool, slot->call->group) || !fj_has_surplus(slot) ||
        fj_place_surplus(slot) != FJ_INLINE_CALL)
        return false;
    if (fj_guard_is_clear(slot))
        fj_guard_reset(slot);
    return true;
}

void fj_abi_set_cancel(struct fj_abi_set *set)
{
    if (!(__atomic_fetch_or(&set->state, FJ_ABI_SET_CANCELLED, __ATOMIC_SEQ_CST) & FJ_ABI_SET_OPEN))
        return;
    fj_lock_take(lock_of(set));
    for (struct fj_group *group = first_group(set); group; group = group->set.sibling)
        fj_group_cancel(group, 0);
    fj_lock_release(lock_of(set));
}

int fj_abi_set_wait(struct fj_abi_set *set)
{
    struct fj_slot *slot = fj_slot_if_any();
    bool is_anothers = false;
    struct fj_group *group =
        state_of(set) & FJ_ABI_SET_OPEN ? own_group(slot, set, &is_anothers) : NULL;
    if (group)
        fj_set_group_end(slot, group);
    return is_anothers ? EPERM : 0;
}

/* A handle may outlive its pool, so its record is not one of the pool's blocks. */
static struct fj_slot *keeper_of_records(size_t size)
{
    return size <= SPARE_RECORD_BYTES && !fj_is_sanitized() ? fj_slot_if_any() : NULL;
}

void *fj_abi_allocate(size_t size)
{
    struct fj_slot *slot = keeper_of_records(size);
    void **record = slot ? slot->spare_records.first : NULL;
    if (!record)
        return fj_allocate_aligned(FJ_ABI_ALIGNMENT, FJ_MAX(size, SPARE_RECORD_BYTES));
    slot->spare_records.first = *record;
    slot->spare_records.count--;
    return record;
}

void fj_abi_free(void *memory, size_t size)
{
    struct fj_slot *slot = keeper_of_records(size);
    if (!slot || slot->spare_records.count == MOST_SPARE_RECORDS) {
        free(memory);
        return;
    }
    *(void **)memory = slot->spare_records.first;
    slot->spare_records.first = memory;
    slot->spare_records.count++;
}
