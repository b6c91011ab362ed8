#include "gomp_shim/taskgroup.h"

#include "gomp_shim/abi.h"
#include "libfj/wait.h"

struct shim_group *shim_group_begin(struct shim_member *member, bool cancellable)
{
    const struct shim_group *outer = shim_group_of(member);
    struct shim_group *group = fj_block_take_sized(&member->worker.blocks, sizeof *group);
    group->reductions = outer->reductions;
    group->cancellable = cancellable ? group : outer->cancellable;
    atomic_init(&group->cancelled, false);
    fj_group_open(&member->worker, &group->frame);
    SHIM_OBSERVE(group_begin());
    return group;
}

void GOMP_taskgroup_start(void)
{
    shim_group_begin(shim_member(), true);
}

void GOMP_taskgroup_end(void)
{
    struct fj_worker *worker = &shim_member()->worker;
    struct fj_frame *group = fj_nearest_frame(worker);
    SHIM_OBSERVE(group_wait());
    if (fj_frame_descendants(group) != 0)
        fj_wait_for_group(worker, group);
    SHIM_OBSERVE(group_end());
    fj_group_close(worker, group);
    fj_block_give_sized(&worker->blocks, group, sizeof(struct shim_group));
}
