/* A cancelled region is a broken barrier. A cancelled loop is known by its phase, since a barrier
 * follows each loop that can be cancelled. */
#include "omp/cancel.h"

#include "omp/settings/settings.h"
#include "omp/taskgroup.h"

enum { WORKSHARING = FJOMP_CANCEL_LOOP | FJOMP_CANCEL_SECTIONS };

bool fjomp_is_cancelled(const struct fjomp_member *member, enum fjomp_cancellable construct)
{
    const struct fjomp_team *team = member->team;
    if (!team->settings->cancellation)
        return false;
    if (construct & WORKSHARING)
        return fj_load(&team->cancelled_phase, acquire) == member->worker.phase;
    return (construct == FJOMP_CANCEL_TASKGROUP &&
            fj_cancellation_applies(&team->arena, fjomp_group_of(member)->cancellable)) ||
           fj_barrier_is_broken(&team->barrier);
}

bool fjomp_cancellation_point(struct fjomp_member *member, enum fjomp_cancellable construct)
{
    if (!fjomp_is_cancelled(member, construct))
        return false;
    FJOMP_EVENT(cancel(construct, false));
    return true;
}

bool fjomp_cancel(struct fjomp_member *member, enum fjomp_cancellable construct)
{
    struct fjomp_team *team = member->team;
    if (!team->settings->cancellation)
        return false;
    struct fj_cancellation *group = fjomp_group_of(member)->cancellable;
    FJOMP_EVENT(cancel(construct, true));
    if ((construct & WORKSHARING) && fjomp_team_size(team) > 1)
        fj_store(&team->cancelled_phase, member->worker.phase, release);
    else if (construct == FJOMP_CANCEL_TASKGROUP && group)
        fj_cancellation_set(&team->arena, group);
    else if (construct == FJOMP_CANCEL_PARALLEL)
        fj_barrier_break(&team->barrier, &team->arena);
    return true;
}
