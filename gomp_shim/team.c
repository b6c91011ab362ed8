#include "gomp_shim/team.h"

#include "gomp_shim/abi.h"
#include "gomp_shim/reduction.h"
#include "gomp_shim/settings/settings.h"
#include "gomp_shim/workers.h"
#include "libfj/crew.h"
#include "libfj/fail.h"
#include "libfj/wait.h"

#include <stdlib.h>

struct shim_member *shim_member_new(struct shim_team *team)
{
    struct shim_member *member = fj_allocate_lines(sizeof *member);
    member->team = team;
    member->hot_slot = &member->hot;
    member->placement.place = -1;

    return member;
}

struct shim_team *shim_team_new(void)
{
    struct shim_team *team = fj_allocate_lines(sizeof *team);
    team->settings = shim_settings();
    team->size = 1;
    fj_crew_enrol(&team->crew, &shim_member_new(team)->worker);
    fj_crew_resize(&team->crew, 1, false);
    return team;
}

/* Teams of one nest as deeply as the program recurses, so they are freed in a loop. */
static struct shim_team *destroy_all_but_solo(struct shim_team *team)
{
    struct shim_team *solo = shim_team_member(team, 0)->solo;
    unsigned count = team->crew.enrolled;
    struct shim_member **members = fj_allocate(count * sizeof(struct shim_member *));
    for (unsigned i = 0; i < count; i++)
        members[i] = shim_team_member(team, i);
    shim_workers_dismiss(team);
    fj_crew_destroy(&team->crew);
    for (unsigned i = 0; i < count; i++) {
        shim_team_destroy(&members[i]->hot);
        if (i > 0)
            shim_team_destroy(&members[i]->solo);
        free(members[i]);
    }
    free(members);
    fj_barrier_destroy(&team->barrier);
    fj_barrier_destroy(&team->gather);
    shim_shares_destroy(&team->shares);
    shim_reductions_free_abandoned(team);
    free(team);
    return solo;
}

void shim_team_destroy(struct shim_team **team)
{
    while (*team)
        *team = destroy_all_but_solo(*team);
}

static FJ_NOINLINE void take_place(struct shim_member *member)
{
    const struct shim_team *team = member->team;
    const struct shim_member *outer = team->region.outer;
    if (team->region.level == 0) {
        member->placement = outer ? outer->placement : member->placement;
        return;
    }
    if (team->settings->has_places) {
        int before = member->worker.index > 0 ? member->placement.place : outer->placement.place;
        member->placement = shim_member_placement(outer->placement, team->region.policy,
                                                  shim_team_size(team), member->worker.index);
        if (member->placement.place != before)
            shim_bind_to_place(member->placement.place);
    }
    if (team->start.show_affinity)
        omp_display_affinity(NULL);
}

void shim_member_begin(struct shim_member *member)
{
    struct shim_team *team = member->team;
    const struct shim_settings *settings = team->settings;
    fj_self->worker[FJ_TEAMS] = &member->worker;
    fj_worker_begin(&member->worker, &member->root.frame, fj_load(&team->start.word, relaxed));
    member->root.reductions = team->region.reductions;
    member->mode = team->region.level == 0 ? SHIM_UNDEFERRED : 0;
    if (settings->cancellation || settings->max_task_priority > 0 || settings->defer_like_libgomp ||
        shim_observed_by(SHIM_ANYBODY))
        member->mode |= SHIM_GENERAL;
    member->singles = team->start.singles;
    shim_share_rewind(&member->share, team->start.first_share);
    if (FJ_UNLIKELY(settings->has_places || settings->display_affinity))
        take_place(member);
    SHIM_OBSERVE(member_begin(member));
}

void shim_member_end(struct shim_member *member)
{
    SHIM_OBSERVE(member_end(member));
    fj_wait_for_descendants(&member->worker);
    fj_root_close(&member->worker, &member->root.frame);
}

static bool pass_barrier(struct shim_member *member)
{
    struct shim_team *team = member->team;
    if (FJ_LIKELY(shim_team_size(team) > 1))
        return fj_barrier_pass(&team->barrier, &member->worker);
    fj_wait_for_descendants(&member->worker);
    return !fj_barrier_is_broken(&team->barrier);
}

bool shim_barrier(struct shim_member *member)
{
    SHIM_OBSERVE(barrier_begin());
    bool passed = pass_barrier(member);
    SHIM_OBSERVE(barrier_end());
    return passed;
}

void GOMP_barrier(void)
{
    shim_barrier(shim_member());
}

bool GOMP_barrier_cancel(void)
{
    return !shim_barrier(shim_member());
}
