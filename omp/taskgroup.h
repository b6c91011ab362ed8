/* Taskgroups. */
#ifndef FJOMP_TASKGROUP_H
#define FJOMP_TASKGROUP_H

#include "omp/team.h"

/* The running task's innermost group. */
static inline struct fjomp_group *fjomp_group_of(const struct fjomp_member *member)
{
    return (struct fjomp_group *)member->worker.frame->group;
}

/* A worksharing construct's group cannot be cancelled itself. */
struct fjomp_group *fjomp_group_begin(struct fjomp_member *member, bool cancellable);

/* Waits for the innermost group's tasks, and ends it. */
void fjomp_group_end(struct fjomp_member *member);

#endif
