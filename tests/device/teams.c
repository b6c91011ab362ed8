/* The teams construct, on the host and in target regions. */
#include "tests/harness/tap.h"

#include <limits.h>
#include <omp.h>

static int visits, highest_number, league_size, limit;

/* Notes one team, as seen from a task in a parallel region inside it. */
static void visit(void)
{
#pragma omp parallel num_threads(2)
#pragma omp single
#pragma omp task
    {
        visits++;
        highest_number = omp_get_team_num();
        league_size = omp_get_num_teams();
        limit = omp_get_thread_limit();
    }
}

static void check_league(int teams, int thread_limit)
{
    CHECK_EQ(visits, teams);
    CHECK_EQ(highest_number, teams - 1);
    CHECK_EQ(league_size, teams);
    CHECK_EQ(limit, thread_limit);
    CHECK_EQ(omp_get_team_num(), 0);
    CHECK_EQ(omp_get_num_teams(), 1);
    CHECK_EQ(omp_get_thread_limit(), INT_MAX);
    visits = 0;
}

TEST(clauses_size_a_league)
{
#pragma omp teams num_teams(5) thread_limit(3)
    visit();
    check_league(5, 3);
#pragma omp target teams num_teams(4 : 9) thread_limit(1)
    visit();
    check_league(4, 1);
}

TEST(default_leagues_are_libgomps)
{
#pragma omp teams
    visit();
    check_league(3, INT_MAX);
#pragma omp target teams
    visit();
    check_league(1, INT_MAX);
}

TEST_ALONE(settings_size_a_league, "OMP_NUM_TEAMS=6;OMP_TEAMS_THREAD_LIMIT=4")
{
#pragma omp teams
    visit();
    check_league(6, 4);
    omp_set_num_teams(2);
    omp_set_teams_thread_limit(7);
    omp_set_num_teams(-1);
    omp_set_teams_thread_limit(-1);
    CHECK_EQ(omp_get_max_teams(), 2);
    CHECK_EQ(omp_get_teams_thread_limit(), 7);
#pragma omp teams
    visit();
    check_league(2, 7);
}

TEST_TEAMS(distribute_covers_a_loop_once)
{
    long sum = 0;
    int threads = tap_threads;
#pragma omp teams distribute parallel for num_teams(7) reduction(+ : sum)
    for (int i = 1; i <= 1000; i++)
        sum += i;
#pragma omp target teams distribute parallel for num_teams(3) num_threads(threads) reduction(+ : sum)
    for (int i = 1; i <= 1000; i++)
        sum += i;
    CHECK_EQ(sum, 2 * 500500);
}
