/* Taskgroups. */
#ifndef FJOMP_TASKGROUP_H
#define FJOMP_TASKGROUP_H

#include "omp/team.h"

/* The running task's innermost group. */
static inline struct fjomp_group *fjomp_group_of(const struct fjomp_member *member)
{
    return (struct fjomp_group *)fj_nearest_frame(&member->worker)->group;
}

/* GOMP_taskgroup_end ends it. A worksharing construct's group cannot be cancelled itself. */
struct fjomp_group *fjomp_group_begin(struct fjomp_member *member, bool cancellable);

#endif
