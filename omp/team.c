#include "omp/team.h"

#include "libfj/base/fail.h"
#include "libfj/sched/arena.h"
#include "libfj/sched/wait.h"
#include "omp/reduction.h"
#include "omp/routines.h"
#include "omp/settings/affinity.h"
#include "omp/settings/homes.h"
#include "omp/settings/places.h"
#include "omp/settings/settings.h"
#include "omp/workers.h"

#include <stdlib.h>

struct fjomp_member *fjomp_member_new(struct fjomp_team *team)
{
    struct fjomp_member *member = fj_allocate_lines(sizeof *member);
    member->team = team;
    member->nested.slot = &member->nested.own_slot;
    member->placement.place = -1;
    return member;
}

struct fjomp_team *fjomp_team_new(void)
{
    struct fjomp_team *team = fj_allocate_lines(sizeof *team);
    team->settings = fjomp_settings();
    team->size = team->primary.threads = 1;
    fj_arena_enrol(&team->arena, &fjomp_member_new(team)->worker);
    fj_arena_resize(&team->arena, 1, false);
    return team;
}

void fjomp_team_free(struct fjomp_team *team)
{
    unsigned count = team->arena.enrolled;
    struct fjomp_member **members = fj_allocate(count * sizeof(struct fjomp_member *));
    for (unsigned i = 0; i < count; i++)
        members[i] = fjomp_team_member(team, i);
    fj_arena_destroy(&team->arena);
    for (unsigned i = 0; i < count; i++)
        free(members[i]);
    free(members);
    fj_barrier_destroy(&team->barrier);
    fj_barrier_destroy(&team->gather);
    fjomp_shares_destroy(&team->shares);
    fjomp_reductions_free_abandoned(team);
    free(team);
}

static FJ_NOINLINE void take_place(struct fjomp_member *member)
{
    const struct fjomp_team *team = member->team;
    const struct fjomp_member *outer = team->region.outer;
    if (team->region.level == 0) {
        member->placement = outer ? outer->placement : member->placement;
        return;
    }
    if (team->settings->has_places) {
        int own = outer->placement.place;
        int *place = member->worker.index > 0 ? &member->runner.thread->place : &own;
        member->placement = fjomp_member_placement(outer->placement, team->region.policy,
                                                   fjomp_team_size(team), member->worker.index);
        if (member->worker.index > 0 && own >= 0 && team->region.policy == omp_proc_bind_close &&
            fjomp_places()->keeps_home)
            member->placement.place = fjomp_own_home();
        if (member->placement.place != *place) {
            *place = member->placement.place;
            fjomp_bind_to_place(*place);
        }
    }
    if (team->start.show_affinity) {
        fj_self->openmp.shown_level = team->region.level;
        fj_self->openmp.shown_size = fjomp_team_size(team);
        fjomp_display_affinity(NULL);
    }
}

void fjomp_member_begin(struct fjomp_member *member)
{
    struct fjomp_team *team = member->team;
    const struct fjomp_settings *settings = team->settings;
    fj_self->worker[FJ_TEAMS] = &member->worker;
    member->worker.is_alone = fjomp_team_size(team) == 1;
    fj_worker_begin(&member->worker, &member->root.taskgroup, fj_load(&team->start.word, relaxed));
    member->root.reductions = team->region.reductions;
    member->mode = team->region.level == 0      ? FJOMP_UNDEFERRED
                   : fjomp_team_size(team) == 1 ? FJOMP_ALONE
                                                : 0;
    if (settings->cancellation || fjomp_listening())
        member->mode |= FJOMP_GENERAL;
    if (member->worker.is_alone && settings->max_task_priority > 0) {
        member->worker.sequence.has_priorities = true;
        member->mode |= FJOMP_RANKED;
    }
    member->singles.met = team->start.singles;
    fjomp_share_rewind(&member->share, team->start.first_share);
    if (FJ_UNLIKELY(settings->has_places || settings->display_affinity))
        take_place(member);
    FJOMP_EVENT(member_begin(team->observed, member->worker.index));
}

void fjomp_member_end(struct fjomp_member *member)
{
    FJOMP_EVENT(member_end());
    if (FJ_UNLIKELY(member->mode & FJOMP_GENERAL) && fj_barrier_is_broken(&member->team->barrier))
        fjomp_shares_skip_rest(member);
    fj_wait_for_descendants(&member->worker);
    fj_root_close(&member->worker, &member->root.taskgroup.frame);
}

static bool pass_barrier(struct fjomp_member *member)
{
    struct fjomp_team *team = member->team;
    if (FJ_LIKELY(fjomp_team_size(team) > 1))
        return fj_barrier_pass(&team->barrier, &member->worker);
    fj_wait_for_descendants(&member->worker);
    return !fj_barrier_is_broken(&team->barrier);
}

bool fjomp_barrier(struct fjomp_member *member)
{
    FJOMP_EVENT(wait_begin(FJOMP_BARRIER));
    bool passed = pass_barrier(member);
    FJOMP_EVENT(wait_end());
    return passed;
}
