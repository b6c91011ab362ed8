/* Nested teams share threads, so a process keeps no more than it has used at one time. */
// test-flags: -Wl,--as-needed
#include "tests/harness/helpers.h"

#include <fenv.h>
#include <pthread.h>

#define NESTED "OMP_MAX_ACTIVE_LEVELS=100"

static void check_threads_at_most(long most)
{
    AWAIT(live_threads() <= most + tap_sanitized() + tap_emulated());
}

static long count_leaves(int depth, uint64_t seed)
{
    long leaves = 0;
    if (depth == 0)
        return 1;
#pragma omp parallel for num_threads(2 + mix(seed) % 2) reduction(+ : leaves)
    for (int i = 0; i < 2; i++)
        leaves += count_leaves(depth - 1, mix(seed) + i);
    return leaves;
}

TEST_ALONE(recursion_stays_within_the_thread_limit, NESTED ";OMP_THREAD_LIMIT=8")
{
    for (int round = 0; round < tap_size(600, 3000); round++)
        CHECK_EQ(count_leaves(7, (uint64_t)round), 128);
    check_threads_at_most(8 + 1); /* the outermost team may be keeping one that it does not use */
}

TEST_TEAMS_ALONE(members_take_turns_with_one_inner_team, NESTED)
{
#pragma omp parallel
    for (int round = 0; round < 3; round++) {
#pragma omp critical(turn)
        check_runtime_works(2 + (omp_get_thread_num() + round) % 7);
    }
    check_threads_at_most(tap_threads + 7);
}

TEST_ALONE(a_busy_team_keeps_no_thread_that_it_does_not_use, NESTED)
{
    enum { OUTER = 4, LARGE = 16 };
    int turn = 0;
#pragma omp parallel num_threads(OUTER)
    {
        AWAIT(PEEK(turn) == omp_get_thread_num());
        CHECK_EQ(count_team(LARGE), LARGE);
#pragma omp parallel num_threads(2)
#pragma omp master
        RAISE(turn), AWAIT(PEEK(turn) == OUTER);
    }
    check_threads_at_most(2 * (OUTER - 1) + LARGE);
}

static int stamp = 7;
#pragma omp threadprivate(stamp)

TEST_ALONE(an_outermost_team_grows_with_new_threads_in_place_of_idle_ones, NESTED)
{
#pragma omp parallel num_threads(2)
#pragma omp parallel num_threads(6)
    stamp = 0;
#pragma omp parallel num_threads(12)
    CHECK_EQ(stamp, omp_get_thread_num() < 2 ? 0 : 7);
    check_threads_at_most(12);
}

TEST_ALONE(borrowed_threads_round_as_their_primary_thread_does, NESTED)
{
    static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST};
    static volatile double three = 3;
#pragma omp parallel num_threads(3)
    for (int round = 0; round < 8; round++) {
        int mode = modes[(omp_get_thread_num() + round) % COUNT_OF(modes)];
        fesetround(mode);
        double third = 1 / three;
#pragma omp critical(turn)
#pragma omp parallel num_threads(3)
        CHECK(fegetround() == mode && 1 / three == third);
    }
}

static void *nest_at_random(void *number)
{
    uint64_t state = (uint64_t)(*(int *)number) << 32;
    for (int round = 0; round < tap_size(150, 5000); round++) {
        int outer = 2 + random_below(&state, 2), inner = 2 + random_below(&state, 5);
#pragma omp parallel num_threads(outer)
        check_runtime_works(inner + omp_get_thread_num() % 2);
        if (random_below(&state, 10) == 0)
            CHECK_EQ(omp_pause_resource_all(omp_pause_soft), 0);
    }
    return NULL;
}

static void check_application_threads_share(void)
{
    int numbers[] = {1, 2, 3};
    pthread_t threads[COUNT_OF(numbers)];
    for (int i = 0; i < COUNT_OF(threads); i++)
        pthread_create(&threads[i], NULL, nest_at_random, &numbers[i]);
    for (int i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
    check_threads_at_most(1);
}

TEST_ALONE(application_threads_borrow_pause_and_exit, NESTED)
{
    check_application_threads_share();
}

TEST_ALONE(sleeping_threads_are_borrowed_too, NESTED ";OMP_WAIT_POLICY=passive")
{
    check_application_threads_share();
}

static void show_nested_then_outer(void)
{
#pragma omp parallel num_threads(1)
    count_team(2);
    count_team(2);
#pragma omp parallel num_threads(1)
    count_team(3);
    count_team(2);
}

TEST(affinity_is_shown_when_the_outermost_team_changes)
{
    struct tap_child child = tap_run_child(show_nested_then_outer,
                                           "OMP_DISPLAY_AFFINITY=true;OMP_AFFINITY_FORMAT=%L/%N");
    CHECK_EQ(strcmp(child.err, "2/2\n2/2\n1/2\n1/2\n2/3\n2/3\n2/3\n"), 0);
}
