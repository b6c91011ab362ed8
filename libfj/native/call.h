/* Calls and groups: where errors go, and what is cancelled. */
#ifndef FJ_NATIVE_CALL_H
#define FJ_NATIVE_CALL_H

#include "libfj/base/watch.h"
#include "libfj/native/overtake.h"
#include "libfj/sched/cancel.h"

#include <errno.h>

enum fj_group_kind {
    FJ_LIBRARY_GROUP, /* an algorithm's, a future's or an invocation's */
    FJ_USERS_GROUP,   /* fj_group_begin made it */
    FJ_SET_GROUP,     /* see sets.c. The C interface looks through it. */
};

struct fj_group_set {
    struct fj_abi_set *abi;
    const struct fj_call *owner;   /* the task that waits for it, unless its opener does at once */
    struct fj_group *sibling;      /* of the same set, under its lock */
    struct fj_group *next, **link; /* in fj_call.sets */
};

struct fj_group {
    struct fj_taskgroup taskgroup;
    struct fj_cancellation cancellation;
    struct fj_group *outer;
    struct fj_group *visible; /* the innermost that is not a set's, or NULL */
    struct fj_pool *pool;
    enum fj_group_kind kind;
    enum fj_group_policy policy;
    bool is_fifo;
    _Atomic int error;
    union {
        FJ_OWN_LINE struct fj_call call; /* of its body */
        struct fj_group_set set;
    };
};

static inline struct fj_group *fj_visible_group(const struct fj_group *group)
{
    return group ? group->visible : NULL;
}

/* ECANCELED is often the effect of another error, so it gives way to any. */
static inline int fj_first_error(int earlier, int later)
{
    return !earlier || (earlier == ECANCELED && later) ? later : earlier;
}

/* An external thread works for the pool while it has a call open, or waits for one. */
static inline void fj_count_call(struct fj_slot *slot, bool begins)
{
    fj_owner_add(&slot->calls, begins ? 1U : -1U);
    if (fj_is_watched() && slot->role == FJ_EXTERNAL && fj_load(&slot->calls, relaxed) == begins)
        fj_watch(begins ? FJ_JOINS_POOL : FJ_LEAVES_POOL);
}

static inline void fj_call_begin(struct fj_slot *slot, struct fj_call *call, struct fj_group *group)
{
    *call = (struct fj_call){.outer = slot->call,
                             .group = group,
                             .nesting = slot->call->nesting,
                             .outer_errno = *slot->errno_location,
                             .outer_error = slot->guard->error,
                             .outer_begun = slot->guard->begun};
    slot->call = call;
    slot->guard->error = 0;
    slot->guard->begun = 0;
    fj_trip_own_guard(slot);
    fj_count_call(slot, true);
}

/* Ends the groups and blocking stretches that CALL left open, waits for its sets, and gives up its
 * unjoined forks. */
void fj_call_tidy(struct fj_slot *slot, struct fj_call *call);

/* Returns the call's error. */
static inline int fj_call_end(struct fj_slot *slot, struct fj_call *call)
{
    if (FJ_UNLIKELY(slot->call != call || call->unjoined || call->sets || call->blocking))
        fj_call_tidy(slot, call);
    int error = slot->guard->error;
    slot->call = call->outer;
    slot->guard->error = call->outer_error;
    slot->guard->begun = call->outer_begun;
    fj_trip_own_guard(slot);
    fj_count_call(slot, false);
    *slot->errno_location = call->outer_errno;
    return error;
}

/* The same pair for a task that was queued, and that runs the program's FUNCTION. */
static inline void fj_job_begin(struct fj_slot *slot, struct fj_call *call, struct fj_group *group,
                                const void *function)
{
    fj_call_begin(slot, call, group);
    call->nesting = (struct fj_call_nesting){0};
    fj_watch_function(FJ_JOB_BEGINS, function);
}

static inline int fj_job_end(struct fj_slot *slot, struct fj_call *call)
{
    fj_watch(FJ_JOB_ENDS);
    return fj_call_end(slot, call);
}

enum fj_task_class { FJ_AWAITED_TASK, FJ_COUNTED_TASK, FJ_SUBMISSION };

/* The first step of each task that was queued. Its maker released DATA to the sanitizer. Returns
 * the slot that runs it. */
static inline struct fj_slot *fj_pool_task_begins(void *data, enum fj_task_class class)
{
    struct fj_slot *slot = fj_running_slot();
    fj_sanitizer_acquire(data);
    slot->tasks_run++;
    if (class == FJ_SUBMISSION)
        fj_store(&slot->counts.started, fj_load(&slot->counts.started, relaxed) + 1, release);
    /* Only a pool's own thread starts a task while it has no call open. */
    if (fj_load(&slot->calls, relaxed) == 0 && slot->role == FJ_INTERNAL)
        fj_set_activity(slot, class == FJ_SUBMISSION ? FJ_IN_SUBMISSION : FJ_IN_FORKING_JOB);
    if (class != FJ_AWAITED_TASK)
        slot->owes_check = false;
    fj_pool_catch_up(slot);
    return slot;
}

static inline bool fj_is_users_group(const struct fj_call *call)
{
    return call->group && call == &call->group->call && call->group->kind == FJ_USERS_GROUP;
}

/* That of the running task, outside the groups that it has begun. */
static inline const struct fj_call *fj_task_call(const struct fj_slot *slot)
{
    const struct fj_call *call = slot->call;
    while (fj_is_users_group(call))
        call = call->outer;
    return call;
}

bool fj_is_in_task(const struct fj_slot *slot);

/* Tidies up after the code that a thread ran outside any task. */
void fj_base_end(struct fj_slot *slot);

/* Whether a task of GROUP, which may be NULL, must not start. */
static inline bool fj_is_cancelled(const struct fj_pool *pool, const struct fj_group *group)
{
    return FJ_UNLIKELY(fj_load(&pool->state, seq_cst) & FJ_POOL_CANCELLED) ||
           (group && fj_cancellation_applies(&pool->arena, &group->cancellation));
}

/* Any thread may call these until the group is left. */
void fj_group_fail(struct fj_group *group, int error);
void fj_group_cancel(struct fj_group *group, int error);

/* A task of GROUP, which may be NULL, has ended with ERROR. */
static inline void fj_group_apply_policy(struct fj_group *group, int error)
{
    if (FJ_UNLIKELY(error) && fj_visible_group(group) &&
        group->visible->policy == FJ_CANCEL_ON_ERROR)
        fj_group_cancel(group->visible, error);
}

/* All but its taskgroup and its call. */
void fj_group_init(struct fj_slot *slot, struct fj_group *group, enum fj_group_kind kind);

/* Waits for the tasks of GROUP, whose taskgroup is the innermost frame. */
void fj_group_drain(struct fj_slot *slot, struct fj_group *group);

/* The steps of a group whose memory is the caller's. Leaving returns its error. */
void fj_group_enter(struct fj_slot *slot, struct fj_group *group);
void fj_group_wait(struct fj_slot *slot, struct fj_group *group);
int fj_group_leave(struct fj_group *group);

#endif
