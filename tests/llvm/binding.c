/* Where threads run in a process that has code for libomp. */
// test-ways: linked
#include "tests/harness/helpers.h"

#include <pthread.h>
#include <sys/wait.h>

void __kmpc_fork_teams(void *, int, void *, ...);
void __kmpc_push_num_teams(void *, int, int, int);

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

/* Six places, whatever the machine. */
static void set_six_places(const char *variable, const char *format)
{
    char text[128];
    int cpu = sched_getcpu();
    snprintf(text, sizeof text, format, cpu, cpu, cpu, cpu, cpu, cpu);
    setenv(variable, text, 1);
}

#define EXPLICIT "granularity=fine,explicit,proclist=[%d,%d,%d,%d,%d,%d]"

/* The places of a team of SIZE, as the digits of a number that begins with 1. */
static void *places_of_team(void *size)
{
    long digits = 1;
#pragma omp parallel for ordered schedule(static, 1) num_threads((int)(long)size)
    for (int i = 0; i < (long)size; i++) {
#pragma omp ordered
        digits = 10 * digits + omp_get_place_num();
    }
    return (void *)digits;
}

static long places_in_new_thread(long size)
{
    pthread_t thread;
    void *digits;
    CHECK(!pthread_create(&thread, NULL, places_of_team, (void *)size));
    CHECK(!pthread_join(thread, &digits));
    return (long)digits;
}

TEST_ALONE(kmp_affinity_deals_places_to_threads_in_turn, "")
{
    set_six_places("KMP_AFFINITY", EXPLICIT);
    CHECK_EQ(places_of_team((void *)2), 101);
    for (int round = 0; round < 3; round++)
        CHECK_EQ(places_in_new_thread(3), 1234);
    CHECK_EQ(places_of_team((void *)8), 101234501);
    omp_pause_resource_all(omp_pause_hard);
    CHECK_EQ(places_of_team((void *)3), 1012);
    if (tap_sanitized() || tap_emulated())
        return;
    int status;
    if (fork() == 0)
        _exit(places_of_team((void *)3) != (void *)1012);
    CHECK(wait(&status) > 0 && status == 0);
}

TEST_ALONE(nested_teams_get_places_of_their_own, "OMP_MAX_ACTIVE_LEVELS=2")
{
    int arrived = 0, taken[6] = {0};
    set_six_places("KMP_AFFINITY", EXPLICIT);
#pragma omp parallel num_threads(2)
#pragma omp parallel num_threads(3)
    {
        CHECK_EQ(BUMP(taken[omp_get_place_num()]), 0);
        RAISE(arrived);
        AWAIT(PEEK(arrived) == 6);
    }
}

TEST_ALONE(places_are_spread_over_by_default, "")
{
    set_six_places("OMP_PLACES", "{%d},{%d},{%d},{%d},{%d},{%d}");
    CHECK_EQ(omp_get_proc_bind(), omp_proc_bind_spread);
    CHECK_EQ(places_of_team((void *)3), 1024);
}

TEST_ALONE(a_second_threads_team_starts_after_the_first, "OMP_PROC_BIND=close")
{
    set_six_places("OMP_PLACES", "{%d},{%d},{%d},{%d},{%d},{%d}");
    CHECK_EQ(places_of_team((void *)3), 1012);
    CHECK_EQ(places_in_new_thread(3), 1345);
}
