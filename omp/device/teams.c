#include "omp/device/teams.h"

#include "omp/initial.h"
#include "omp/parallel.h"
#include "omp/routines.h"
#include "omp/settings/settings.h"
#include "omp/team.h"

#include <limits.h>

/* Teams may wait for each other, so up to this many get a thread each, however few the CPUs. */
enum { CONCURRENT_TEAMS = 64 };

enum { DEFAULT_HOST_TEAMS = 3, FROM_ENVIRONMENT = -1 };

/* nteams-var and teams-thread-limit-var, of which the whole process has one each. */
static atomic_int max_teams = FROM_ENVIRONMENT;
static atomic_int teams_thread_limit = FROM_ENVIRONMENT;

static void set(atomic_int *setting, int value)
{
    if (value >= 0)
        fj_store(setting, value, relaxed);
}

static int get(atomic_int *setting, int initial)
{
    int value = fj_load(setting, relaxed);
    return value == FROM_ENVIRONMENT ? initial : value;
}

void omp_set_num_teams(int teams)
{
    set(&max_teams, teams);
}

int omp_get_max_teams(void)
{
    return get(&max_teams, fjomp_settings()->teams);
}

void omp_set_teams_thread_limit(int limit)
{
    set(&teams_thread_limit, limit);
}

int omp_get_teams_thread_limit(void)
{
    return get(&teams_thread_limit, fjomp_settings()->teams_thread_limit);
}

int omp_get_num_teams(void)
{
    return (int)fjomp_member_icvs(fjomp_member())->team_count;
}

int omp_get_team_num(void)
{
    return (int)fjomp_member_icvs(fjomp_member())->team_number;
}

void fjomp_league_start(unsigned teams, unsigned thread_limit)
{
    struct fjomp_icvs *icvs = fjomp_own_icvs();
    icvs->team_number = 0;
    icvs->team_count = teams;
    if (thread_limit)
        icvs->thread_limit = thread_limit > INT_MAX ? UINT_MAX : thread_limit;
}

bool fjomp_league_next(void)
{
    /* Since fjomp_league_start, the task has had ICVs of its own. */
    struct fjomp_icvs *icvs = (struct fjomp_icvs *)fjomp_member_icvs(fjomp_member());
    if (icvs->team_number + 1 == icvs->team_count)
        return false;
    icvs->team_number++;
    return true;
}

static void fill_missing_clauses(unsigned *teams, unsigned *thread_limit)
{
    if (!*teams)
        *teams = (unsigned)get(&max_teams, fjomp_settings()->teams);
    if (!*thread_limit)
        *thread_limit = (unsigned)get(&teams_thread_limit, fjomp_settings()->teams_thread_limit);
}

void fjomp_league_run(void (*fn)(void *), void *data, unsigned teams, unsigned thread_limit)
{
    unsigned outer_limit = fjomp_member_icvs(fjomp_member())->thread_limit;
    fill_missing_clauses(&teams, &thread_limit);
    fjomp_league_start(teams ? teams : DEFAULT_HOST_TEAMS, thread_limit);
    void *slot = NULL;
    FJOMP_EVENT(region_begin(&slot, &(struct fjomp_new_region){FJOMP_LEAGUE_REGION, fn,
                                                               fjomp_icvs()->team_count, true}));
    do {
        FJOMP_EVENT(member_begin(slot, fjomp_icvs()->team_number));
        FJOMP_BODY();
        fn(data);
        FJOMP_EVENT(member_end());
    } while (fjomp_league_next());
    FJOMP_EVENT(region_end(slot));
    fjomp_league_start(1, outer_limit);
}

struct league {
    void (*fn)(void *);
    void *data;
    struct fjomp_icvs icvs; /* of each team's initial task, but for its number */
};

/* A member of the region that carries the league runs every so many'th team. */
static void run_teams(void *data)
{
    const struct league *league = data;
    struct fjomp_member *member = fjomp_member();
    struct fjomp_icvs icvs = league->icvs;
    unsigned members = fjomp_team_size(member->team);
    member->reducing.league =
        members == icvs.team_count ? FJOMP_LEAGUE_AT_ONCE : FJOMP_LEAGUE_IN_TURNS;
    for (icvs.team_number = member->worker.index; icvs.team_number < icvs.team_count;
         icvs.team_number += members)
        fjomp_run_initial_task(league->fn, league->data, &icvs);
    member->reducing.league = FJOMP_NO_LEAGUE;
}

void fjomp_league_run_at_once(void (*fn)(void *), void *data, unsigned teams, unsigned thread_limit)
{
    const struct fjomp_team *around = fjomp_member()->team;
    unsigned cpus = around->region.cpus;
    struct league league = {fn, data, *fjomp_icvs()};
    fill_missing_clauses(&teams, &thread_limit);
    league.icvs.team_count = teams = FJ_MAX(teams, 1);
    if (thread_limit)
        league.icvs.thread_limit = thread_limit;
    else if (teams > 1)
        league.icvs.threads = FJ_MIN(league.icvs.threads, FJ_MAX(cpus / teams, 1));
    league.icvs.threads = FJ_MIN(league.icvs.threads, league.icvs.thread_limit);
    /* Inside an active region, the teams' own regions are nested ones. */
    league.icvs.max_active_levels -=
        FJ_MIN(around->region.active_level, league.icvs.max_active_levels);
    FJOMP_EVENT(next_league(teams));
    fjomp_parallel(run_teams, &league, FJ_MIN(teams, FJ_MAX(cpus, CONCURRENT_TEAMS)),
                   around->settings->league_policy);
}
