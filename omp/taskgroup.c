#include "omp/taskgroup.h"

#include "libfj/sched/wait.h"

struct fjomp_group *fjomp_group_begin(struct fjomp_member *member, bool cancellable)
{
    const struct fjomp_group *outer = fjomp_group_of(member);
    struct fjomp_group *group = fj_block_take_sized(&member->worker.blocks, sizeof *group);
    group->reductions = outer->reductions;
    /* As in libgomp, cancelling a taskgroup leaves those nested in it alone. */
    fj_cancellation_begin(&group->cancellation, NULL);
    group->cancellable = cancellable ? &group->cancellation : outer->cancellable;
    fj_taskgroup_open(&member->worker, &group->taskgroup);
    FJOMP_EVENT(group_begin());
    return group;
}

void fjomp_group_end(struct fjomp_member *member)
{
    struct fj_worker *worker = &member->worker;
    struct fjomp_group *group = fjomp_group_of(member);
    FJOMP_EVENT(wait_begin(FJOMP_TASKGROUP));
    fj_wait_for_members(worker);
    FJOMP_EVENT(wait_end());
    fj_taskgroup_close(worker, &group->taskgroup);
    fj_cancellation_end(worker->arena, &group->cancellation);
    fj_block_give_sized(&worker->blocks, group, sizeof *group);
}
