/* Barrier, single, copyprivate, master, critical and atomic. */
#include "tests/harness/helpers.h"

enum { ROUNDS = 200 };

TEST_TEAMS(barrier_publishes_every_write)
{
    int slots[2][MAX_TEAM];
#pragma omp parallel
    for (int round = 0; round < ROUNDS; round++) {
        slots[round % 2][omp_get_thread_num()] = round;
#pragma omp barrier
        for (int i = 0; i < tap_threads; i++)
            CHECK_EQ(slots[round % 2][i], round);
    }
}

TEST_TEAMS(barrier_waits_for_whichever_thread_is_late)
{
    int latest[MAX_TEAM] = {0};
#pragma omp parallel
    for (int late = 0; late < tap_threads; late++) {
        if (omp_get_thread_num() == late) {
            usleep(500);
            latest[late] = 1;
        }
#pragma omp barrier
        CHECK(latest[late]);
    }
}

TEST_TEAMS(barrier_completes_every_descendant_task)
{
    int done[50] = {0};
#pragma omp parallel
    for (int round = 0; round < COUNT_OF(done); round++) {
#pragma omp task
#pragma omp task
        {
            if (round % 8 == 0)
                sched_yield();
            BUMP(done[round]);
        }
#pragma omp barrier
        CHECK_EQ(done[round], tap_threads);
    }
}

TEST_TEAMS(single_runs_once_and_holds_the_team)
{
    int runs[ROUNDS] = {0};
#pragma omp parallel
    for (int round = 0; round < ROUNDS; round++) {
#pragma omp single
        runs[round]++;
        CHECK_EQ(runs[round], 1);
    }
}

TEST_TEAMS(a_thread_runs_far_ahead_through_nowait_singles)
{
    int runs[2000] = {0}, finished = 0;
#pragma omp parallel
    {
        if (omp_get_thread_num() != tap_threads - 1)
            AWAIT(PEEK(finished));
        for (int round = 0; round < COUNT_OF(runs); round++) {
#pragma omp single nowait
            runs[round]++;
        }
        RAISE(finished);
    }
    for (int round = 0; round < COUNT_OF(runs); round++)
        CHECK_EQ(runs[round], 1);
}

static void broadcast(int round)
{
    struct {
        int first, rest[100];
    } value = {0};
#pragma omp single copyprivate(value)
    value.first = value.rest[99] = round + 1;
    CHECK(value.first == round + 1 && value.rest[99] == round + 1);
}

TEST_TEAMS(copyprivate_broadcasts)
{
    int between = 0;
#pragma omp parallel
    for (int round = 0; round < 50; round++) {
        broadcast(round);
#pragma omp single nowait
        BUMP(between);
    }
    CHECK_EQ(between, 50);
}

TEST(constructs_work_outside_any_region)
{
    int runs = 0;
    broadcast(3);
#pragma omp barrier
#pragma omp single
    runs++;
#pragma omp master
    runs++;
#pragma omp critical
    runs++;
    CHECK_EQ(runs, 3);
}

static void slow_increment(int *counter)
{
    int old = *counter;
    if (old % 64 == 0)
        sched_yield();
    *counter = old + 1;
}

TEST_TEAMS(critical_excludes)
{
    int unnamed = 0, named = 0;
#pragma omp parallel
    for (int round = 0; round < ROUNDS; round++) {
#pragma omp critical
        slow_increment(&unnamed);
#pragma omp critical(counted)
        slow_increment(&named);
    }
    CHECK_EQ(unnamed, ROUNDS * tap_threads);
    CHECK_EQ(named, ROUNDS * tap_threads);
}

TEST(critical_names_and_atomic_are_separate_locks)
{
    int inside = 0;
    long double wide = 0;
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num()) {
#pragma omp critical(first)
        {
            RAISE(inside);
            AWAIT(PEEK(inside) == 2);
        }
    } else {
#pragma omp critical
#pragma omp critical(second)
        {
#pragma omp atomic
            wide += 1;
            RAISE(inside);
            AWAIT(PEEK(inside) == 2);
        }
    }
    CHECK_EQ(wide, 1);
}

TEST_TEAMS(wide_atomics_and_reductions_lose_nothing)
{
    long double wide = 0;
    int sum = 0, highest = 0;
#pragma omp parallel reduction(+ : sum) reduction(max : highest)
    for (int round = 0; round < ROUNDS; round++) {
#pragma omp atomic
        wide += 1;
        sum++;
        highest = omp_get_thread_num();
    }
    CHECK_EQ(wide, ROUNDS * tap_threads);
    CHECK_EQ(sum, ROUNDS * tap_threads);
    CHECK_EQ(highest, tap_threads - 1);
}
