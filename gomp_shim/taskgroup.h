/* Taskgroups. */
#ifndef SHIM_TASKGROUP_H
#define SHIM_TASKGROUP_H

#include "gomp_shim/team.h"

/* The running task's innermost group. */
static inline struct shim_group *shim_group_of(const struct shim_member *member)
{
    return (struct shim_group *)fj_nearest_frame(&member->worker)->group;
}

/* GOMP_taskgroup_end ends it. A worksharing construct's group cannot be cancelled itself. */
struct shim_group *shim_group_begin(struct shim_member *member, bool cancellable);

#endif
