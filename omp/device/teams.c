/* The teams construct. As in libgomp, the teams of a league run in turn on the calling thread. */
#include "gomp_shim/abi.h"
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

static void start_league(unsigned teams, unsigned thread_limit)
{
    struct fjomp_icvs *icvs = fjomp_own_icvs();
    icvs->team_number = 0;
    icvs->team_count = teams;
    if (thread_limit)
        icvs->thread_limit = thread_limit > INT_MAX ? UINT_MAX : thread_limit;
}

static bool next_team(void)
{
    /* Since start_league, the task has had ICVs of its own. */
    struct fjomp_icvs *icvs = (struct fjomp_icvs *)fjomp_member_icvs(fjomp_member());
    if (icvs->team_number + 1 == icvs->team_count)
        return false;
    icvs->team_number++;
    return true;
}

/* Outside any target region. */
void GOMP_teams_reg(void (*fn)(void *), void *data, unsigned teams, unsigned thread_limit,
                    FJ_UNUSED unsigned flags)
{
    unsigned outer_limit = fjomp_member_icvs(fjomp_member())->thread_limit;
    if (!teams)
        teams = (unsigned)omp_get_max_teams();
    start_league(teams ? teams : DEFAULT_HOST_TEAMS,
                 thread_limit ? thread_limit : (unsigned)omp_get_teams_thread_limit());
    do
        fn(data);
    while (next_team());
    start_league(1, outer_limit);
}

/* Inside a target region, whose end discards the league. The body runs after each true result. */
bool GOMP_teams4(unsigned fewest_teams, FJ_UNUSED unsigned most_teams, unsigned thread_limit,
                 bool first)
{
    if (!first)
        return next_team();
    start_league(FJ_MAX(fewest_teams, 1), thread_limit);
    return true;
}

/* Before GCC 12, the body follows this call just once. */
void GOMP_teams(FJ_UNUSED unsigned teams, unsigned thread_limit)
{
    start_league(1, thread_limit);
}
