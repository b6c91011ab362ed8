#include "omp/taskgroup.h"

#include "gomp_shim/abi.h"
#include "libfj/sched/wait.h"

struct fjomp_group *fjomp_group_begin(struct fjomp_member *member, bool cancellable)
{
    const struct fjomp_group *outer = fjomp_group_of(member);
    struct fjomp_group *group = fj_block_take_sized(&member->worker.blocks, sizeof *group);
    group->reductions = outer->reductions;
    group->cancellable = cancellable ? group : outer->cancellable;
    atomic_init(&group->cancelled, false);
    fj_group_open(&member->worker, &group->frame);
    FJOMP_EVENT(group_begin());
    return group;
}

void GOMP_taskgroup_start(void)
{
    FJOMP_ENTRY();
    fjomp_group_begin(fjomp_member(), true);
}

void GOMP_taskgroup_end(void)
{
    FJOMP_ENTRY();
    struct fj_worker *worker = &fjomp_member()->worker;
    struct fj_frame *group = fj_nearest_frame(worker);
    FJOMP_EVENT(wait_begin(FJOMP_TASKGROUP));
    if (fj_frame_descendants(group) != 0)
        fj_wait_for_group(worker, group);
    FJOMP_EVENT(wait_end());
    fj_group_close(worker, group);
    fj_block_give_sized(&worker->blocks, group, sizeof(struct fjomp_group));
}
