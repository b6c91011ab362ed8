/* A cancelled region is a broken barrier. A cancelled loop is known by its phase, since a barrier
 * follows each loop that can be cancelled. */
#include "gomp_shim/cancel.h"

#include "gomp_shim/abi.h"
#include "gomp_shim/settings/settings.h"
#include "gomp_shim/taskgroup.h"

bool GOMP_cancellation_point(int construct)
{
    struct shim_member *member = shim_member();
    const struct shim_team *team = member->team;
    if (!team->settings->cancellation)
        return false;
    if (construct & (SHIM_CANCEL_LOOP | SHIM_CANCEL_SECTIONS))
        return fj_load(&team->cancelled_phase, acquire) == member->worker.phase;
    const struct shim_group *group = shim_group_of(member)->cancellable;
    return ((construct & SHIM_CANCEL_TASKGROUP) && group && fj_load(&group->cancelled, acquire)) ||
           fj_barrier_is_broken(&team->barrier);
}

bool shim_task_cancelled(void)
{
    return GOMP_cancellation_point(SHIM_CANCEL_TASKGROUP);
}

bool GOMP_cancel(int construct, bool condition)
{
    struct shim_member *member = shim_member();
    struct shim_team *team = member->team;
    if (!condition || !team->settings->cancellation)
        return GOMP_cancellation_point(construct);
    struct shim_group *group = shim_group_of(member)->cancellable;
    if ((construct & (SHIM_CANCEL_LOOP | SHIM_CANCEL_SECTIONS)) && shim_team_size(team) > 1)
        fj_store(&team->cancelled_phase, member->worker.phase, release);
    else if ((construct & SHIM_CANCEL_TASKGROUP) && group)
        fj_store(&group->cancelled, true, release);
    else if (construct & SHIM_CANCEL_PARALLEL)
        fj_barrier_break(&team->barrier, &team->crew);
    return true;
}
