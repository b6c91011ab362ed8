#include "omp/device/teams.h"

#include "omp/routines.h"
#include "omp/settings/settings.h"
#include "omp/team.h"

#include <limits.h>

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

void fjomp_league_run(void (*fn)(void *), void *data, unsigned teams, unsigned thread_limit)
{
    unsigned outer_limit = fjomp_member_icvs(fjomp_member())->thread_limit;
    if (!teams)
        teams = (unsigned)get(&max_teams, fjomp_settings()->teams);
    if (!thread_limit)
        thread_limit = (unsigned)get(&teams_thread_limit, fjomp_settings()->teams_thread_limit);
    fjomp_league_start(teams ? teams : DEFAULT_HOST_TEAMS, thread_limit);
    do
        fn(data);
    while (fjomp_league_next());
    fjomp_league_start(1, outer_limit);
}
