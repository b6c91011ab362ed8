/* A cancelled region is a broken barrier. A cancelled loop is known by its phase, since a barrier
 * follows each loop that can be cancelled. */
#include "omp/cancel.h"

#include "gomp_shim/abi.h"
#include "omp/settings/settings.h"
#include "omp/taskgroup.h"

bool GOMP_cancellation_point(int construct)
{
    struct fjomp_member *member = fjomp_member();
    const struct fjomp_team *team = member->team;
    if (!team->settings->cancellation)
        return false;
    if (construct & (FJOMP_CANCEL_LOOP | FJOMP_CANCEL_SECTIONS))
        return fj_load(&team->cancelled_phase, acquire) == member->worker.phase;
    const struct fjomp_group *group = fjomp_group_of(member)->cancellable;
    return ((construct & FJOMP_CANCEL_TASKGROUP) && group && fj_load(&group->cancelled, acquire)) ||
           fj_barrier_is_broken(&team->barrier);
}

bool fjomp_task_cancelled(void)
{
    return GOMP_cancellation_point(FJOMP_CANCEL_TASKGROUP);
}

bool GOMP_cancel(int construct, bool condition)
{
    struct fjomp_member *member = fjomp_member();
    struct fjomp_team *team = member->team;
    if (!condition || !team->settings->cancellation)
        return GOMP_cancellation_point(construct);
    struct fjomp_group *group = fjomp_group_of(member)->cancellable;
    if ((construct & (FJOMP_CANCEL_LOOP | FJOMP_CANCEL_SECTIONS)) && fjomp_team_size(team) > 1)
        fj_store(&team->cancelled_phase, member->worker.phase, release);
    else if ((construct & FJOMP_CANCEL_TASKGROUP) && group)
        fj_store(&group->cancelled, true, release);
    else if (construct & FJOMP_CANCEL_PARALLEL)
        fj_barrier_break(&team->barrier, &team->arena);
    return true;
}
