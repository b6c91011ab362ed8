/* Team sizes, nesting, and the routines that describe and set them. */
#include "tests/harness/helpers.h"

#include <pthread.h>

TEST(outside_any_region)
{
    CHECK_EQ(omp_get_thread_num(), 0);
    CHECK_EQ(omp_get_num_threads(), 1);
    CHECK_EQ(omp_get_level(), 0);
    CHECK_EQ(omp_get_active_level(), 0);
    CHECK(!omp_in_parallel() && !omp_in_final() && !omp_get_dynamic() && !omp_get_nested());
    CHECK_EQ(omp_get_max_active_levels(), 1);
    CHECK_EQ(omp_get_team_size(0), 1);
    CHECK_EQ(omp_get_ancestor_thread_num(0), 0);
    for (int level = -1; level <= 1; level += 2) {
        CHECK_EQ(omp_get_team_size(level), -1);
        CHECK_EQ(omp_get_ancestor_thread_num(level), -1);
    }
}

TEST_TEAMS(members_are_concurrent_threads_with_distinct_numbers)
{
    int seen[MAX_TEAM] = {0};
    pthread_barrier_t meeting;
    pthread_barrier_init(&meeting, NULL, tap_threads);
#pragma omp parallel
    {
        CHECK_EQ(omp_get_num_threads(), tap_threads);
        CHECK_EQ(omp_in_parallel(), tap_threads > 1);
        CHECK_EQ(omp_get_level(), 1);
        seen[omp_get_thread_num()]++;
        pthread_barrier_wait(&meeting);
    }
    pthread_barrier_destroy(&meeting);
    for (int i = 0; i < MAX_TEAM; i++)
        CHECK_EQ(seen[i], i < tap_threads);
}

TEST(sizes_change_from_region_to_region)
{
    uint64_t seed = 1;
    for (int round = 0; round < 300; round++) {
        int size = 1 + random_below(&seed, round % 10 ? 5 : 40);
        check_runtime_works(size);
    }
    check_runtime_works(300);
}

TEST(false_if_clause_gives_an_inactive_region)
{
#pragma omp parallel if (0) num_threads(4)
    {
        CHECK_EQ(omp_get_num_threads(), 1);
        CHECK_EQ(omp_get_level(), 1);
        CHECK_EQ(omp_get_active_level(), 0);
        CHECK_EQ(count_team(3), 3);
    }
}

TEST_TEAMS(nesting_is_off_by_default)
{
#pragma omp parallel
    {
        int outer = omp_get_thread_num();
#pragma omp parallel num_threads(2)
        {
            CHECK_EQ(omp_get_num_threads(), tap_threads == 1 ? 2 : 1);
            CHECK_EQ(omp_get_level(), 2);
            CHECK_EQ(omp_get_active_level(), 1);
            CHECK_EQ(omp_get_ancestor_thread_num(1), outer);
        }
        CHECK_EQ(omp_get_thread_num(), outer);
    }
}

static const int level_sizes[] = {1, 3, 1, 2, 4};

static void descend(int level, int path, int *leaves)
{
    for (int up = level, rest = path; up >= 0; up--, rest /= 10) {
        CHECK_EQ(omp_get_ancestor_thread_num(up), rest % 10);
        CHECK_EQ(omp_get_team_size(up), level_sizes[up]);
    }
    if (level + 1 == COUNT_OF(level_sizes)) {
        CHECK_EQ(omp_get_active_level(), 3);
        CHECK_EQ(count_team(2), 1);
        BUMP(*leaves);
        return;
    }
#pragma omp parallel num_threads(level_sizes[level + 1])
    descend(level + 1, 10 * path + omp_get_thread_num(), leaves);
}

TEST_ALONE(nested_teams_know_their_ancestors, "OMP_MAX_ACTIVE_LEVELS=3")
{
    int leaves = 0;
    for (int round = 0; round < 10; round++)
        descend(0, 0, &leaves);
    CHECK_EQ(leaves, 10 * 24);
}

TEST_TEAMS_ALONE(tasks_open_teams_of_their_own, "OMP_MAX_ACTIVE_LEVELS=2")
{
    ON_ONE_THREAD_OF_A_TEAM
    for (int i = 0; i < 20; i++) {
#pragma omp task
        {
            int number = omp_get_thread_num();
            check_runtime_works(1 + i % 3);
            CHECK_EQ(omp_get_thread_num(), number);
        }
    }
}

static int nest_inactive(int left)
{
    int deepest = omp_get_level();
    if (left) {
#pragma omp parallel num_threads(1)
        deepest = nest_inactive(left - 1);
    }
    return deepest;
}

TEST(inactive_regions_nest_deeply)
{
    CHECK_EQ(nest_inactive(1000), 1000);
}

TEST_ALONE(each_level_takes_its_size_from_the_list, "OMP_NUM_THREADS=2,3")
{
#pragma omp parallel
    {
        CHECK_EQ(omp_get_num_threads(), 2);
        CHECK_EQ(omp_get_max_threads(), 3);
#pragma omp parallel
        {
            CHECK_EQ(omp_get_num_threads(), 3);
            CHECK_EQ(omp_get_max_threads(), 3);
        }
    }
}

TEST_ALONE(thread_limit_covers_all_levels, "OMP_THREAD_LIMIT=5;OMP_MAX_ACTIVE_LEVELS=2")
{
    CHECK_EQ(omp_get_thread_limit(), 5);
    for (int round = 0; round < 10; round++) {
        CHECK_EQ(count_team(8), 5);
        int inner_teams = 0, threads = 0;
#pragma omp parallel num_threads(2)
#pragma omp parallel num_threads(3)
        {
            BUMP(threads);
#pragma omp master
            RAISE(inner_teams);
            AWAIT(PEEK(inner_teams) == 2);
        }
        CHECK_EQ(threads, 5);
    }
}

TEST_ALONE(dynamic_teams_fit_the_machine, "OMP_DYNAMIC=true")
{
    int size = count_team(omp_get_num_procs() + 5);
    CHECK(size >= 1 && size <= omp_get_num_procs());
}

TEST_TEAMS(settings_are_inherited_and_changes_end_with_the_region)
{
    omp_set_schedule(omp_sched_guided, 7);
    for (int round = 0; round < 3; round++) {
#pragma omp parallel
        {
            omp_sched_t kind;
            int chunk, own = 100 + omp_get_thread_num();
            omp_get_schedule(&kind, &chunk);
            CHECK(kind == omp_sched_guided && chunk == 7 + round);
            CHECK_EQ(omp_get_max_threads(), tap_threads);
            omp_set_num_threads(own);
            omp_set_schedule(omp_sched_static, own);
            omp_set_dynamic(1);
#pragma omp barrier
            CHECK_EQ(omp_get_max_threads(), own);
        }
        CHECK(omp_get_max_threads() == tap_threads && !omp_get_dynamic());
        omp_set_schedule(omp_sched_guided, 8 + round);
    }
}

TEST_ALONE(setters_clamp_as_libgomp_does, "")
{
    SKIP_IF(BY_CLANG, "clang may assume that a getter returns what was set");
    omp_set_num_threads(-3);
    CHECK_EQ(omp_get_max_threads(), 1);
    omp_set_nested(1);
    CHECK_EQ(omp_get_max_active_levels(), omp_get_supported_active_levels());
    omp_set_nested(0);
    omp_set_max_active_levels(-1);
    CHECK_EQ(omp_get_max_active_levels(), 1);
    omp_set_max_active_levels(1 << 20);
    CHECK_EQ(omp_get_max_active_levels(), omp_get_supported_active_levels());
    omp_set_max_active_levels(0);
    CHECK_EQ(count_team(4), 1);
}

TEST(clock_counts_seconds)
{
    double before = now(), start = omp_get_wtime();
    nap(2);
    double passed = omp_get_wtime() - start, tick = omp_get_wtick();
    CHECK(tick > 0 && tick < 0.1);
    CHECK(passed > 0.001 - tick && passed <= now() - before + 1e-6 + tick);
}
