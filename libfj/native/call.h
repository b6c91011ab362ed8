/* Calls and groups: where errors go, and what is cancelled. */
#ifndef FJ_NATIVE_CALL_H
#define FJ_NATIVE_CALL_H

#include "libfj/native/pool.h"

#include <errno.h>

struct fj_group {
    struct fj_taskgroup taskgroup;
    struct fj_call call; /* of its body */
    struct fj_group *outer;
    bool is_fifo;
    struct fj_pool *pool;
    enum fj_group_policy policy;
    bool is_users; /* fj_group_begin made it */
    _Atomic bool cancelled;
    _Atomic int error;
};

/* ECANCELED is often the effect of another error, so it gives way to any. */
static inline int fj_first_error(int earlier, int later)
{
    return !earlier || (earlier == ECANCELED && later) ? later : earlier;
}

static inline void fj_call_begin(struct fj_slot *slot, struct fj_call *call, struct fj_group *group)
{
    *call = (struct fj_call){.outer = slot->call,
                             .group = group,
                             .outer_error = slot->guard.error,
                             .outer_begun = slot->guard.begun};
    slot->call = call;
    slot->guard.error = 0;
    slot->guard.begun = 0;
    fj_trip_own_guard(slot);
    fj_owner_add(&slot->calls, 1);
}

/* Ends the groups and blocking stretches that CALL left open, and gives up its unjoined forks. */
void fj_call_tidy(struct fj_slot *slot, struct fj_call *call);

/* Returns the call's error. */
static inline int fj_call_end(struct fj_slot *slot, struct fj_call *call)
{
    if (FJ_UNLIKELY(slot->call != call || call->unjoined || call->blocking))
        fj_call_tidy(slot, call);
    int error = slot->guard.error;
    slot->call = call->outer;
    slot->guard.error = call->outer_error;
    slot->guard.begun = call->outer_begun;
    fj_trip_own_guard(slot);
    fj_owner_add(&slot->calls, -1U);
    return error;
}

static inline bool fj_is_users_group(const struct fj_call *call)
{
    return call->group && call == &call->group->call && call->group->is_users;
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

bool fj_group_is_cancelled(const struct fj_group *group);

/* Whether a task of GROUP, which may be NULL, must not start. */
static inline bool fj_is_cancelled(const struct fj_pool *pool, const struct fj_group *group)
{
    return FJ_UNLIKELY(fj_load(&pool->state, seq_cst) & FJ_POOL_CANCELLED) ||
           (FJ_UNLIKELY(fj_load(&pool->cancelled_groups, seq_cst)) && fj_group_is_cancelled(group));
}

/* Any thread may call these until the group is left. */
void fj_group_fail(struct fj_group *group, int error);
void fj_group_cancel(struct fj_group *group, int error);

/* A task of GROUP, which may be NULL, has ended with ERROR. */
static inline void fj_group_apply_policy(struct fj_group *group, int error)
{
    if (FJ_UNLIKELY(error) && group && group->policy == FJ_CANCEL_ON_ERROR)
        fj_group_cancel(group, error);
}

/* The steps of a group whose memory is the caller's. Leaving returns its error. */
void fj_group_enter(struct fj_slot *slot, struct fj_group *group, enum fj_group_policy policy);
void fj_group_wait(struct fj_slot *slot, struct fj_group *group);
int fj_group_leave(struct fj_group *group);

#endif
