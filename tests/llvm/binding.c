/* Where libomp's variables put the primary thread, and the teams of a league. */
// test-ways: linked
#include "tests/harness/helpers.h"

void __kmpc_fork_teams(void *, int, void *, ...);
void __kmpc_push_num_teams(void *, int, int, int);

static int own_cpus(void)
{
    cpu_set_t cpus;
    CHECK(!sched_getaffinity(0, sizeof cpus, &cpus));
    return CPU_COUNT(&cpus);
}

static void check_cpus_in_and_after_regions(int after)
{
    for (int round = 0; round < 6; round++) {
#pragma omp parallel num_threads(1 + round % 3)
        {
#pragma omp parallel num_threads(2)
            CHECK_EQ(own_cpus(), 1);
            CHECK_EQ(own_cpus(), 1);
        }
        CHECK_EQ(own_cpus(), after);
    }
}

TEST_ALONE(reset_frees_the_primary_thread_between_regions,
           "KMP_AFFINITY=reset,granularity=fine,compact;OMP_MAX_ACTIVE_LEVELS=2")
{
    char before[256], after[256];
    omp_capture_affinity(before, sizeof before, "%A");
    check_cpus_in_and_after_regions(own_cpus());
    omp_capture_affinity(after, sizeof after, "%A");
    CHECK_EQ(strcmp(before, after), 0);
    CHECK_EQ(!strpbrk(after, ",-"), own_cpus() == 1);
}

TEST_ALONE(it_otherwise_stays_bound, "KMP_AFFINITY=noreset,granularity=fine,compact")
{
    check_cpus_in_and_after_regions(1);
}

static void check_team(const int *thread, const int *index, const int *place, const int *partition)
{
    (void)thread, (void)index;
    if (omp_get_team_num() == 1)
        CHECK(omp_get_place_num() == *place && omp_get_partition_num_places() == *partition);
#pragma omp parallel num_threads(1)
    CHECK_EQ(own_cpus(), 1);
    CHECK_EQ(own_cpus(), 1);
}

static void check_second_of_two_teams(int place, int partition)
{
    SKIP_IF(omp_get_num_places() < 2, "needs two processors");
    __kmpc_push_num_teams(NULL, 0, 2, 1);
    __kmpc_fork_teams(NULL, 2, check_team, &place, &partition);
}

TEST_ALONE(a_league_is_spread, "KMP_AFFINITY=reset,granularity=fine,compact")
{
    int cpus = own_cpus(), places = omp_get_num_places();
    check_second_of_two_teams(places - places / 2, places / 2);
    CHECK_EQ(own_cpus(), cpus);
}

TEST_ALONE(or_kept_close, "OMP_PLACES=threads;KMP_TEAMS_PROC_BIND=close")
{
    check_second_of_two_teams(1, omp_get_num_places());
}

TEST_ALONE(or_with_its_primary, "OMP_PLACES=threads;KMP_TEAMS_PROC_BIND=Primary")
{
    check_second_of_two_teams(0, omp_get_num_places());
}
