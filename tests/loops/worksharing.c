/* Loops, sections and scope as the compiler emits them. */
// test-flags: -Wno-maybe-uninitialized
#include "tests/harness/helpers.h"

#include <limits.h>

TEST(runtime_schedule_defaults_to_dynamic_1)
{
    SKIP_IF(BY_CLANG, "libomp's default is static");
    omp_sched_t kind;
    int chunk;
    omp_get_schedule(&kind, &chunk);
    CHECK_EQ(kind, omp_sched_dynamic);
    CHECK_EQ(chunk, 1);
}

TEST_ALONE(runtime_schedule_follows_the_environment, "OMP_SCHEDULE=static,2")
{
#pragma omp parallel for schedule(runtime) num_threads(3)
    for (int i = 0; i < 100; i++)
        CHECK_EQ(omp_get_thread_num(), i / 2 % 3);
}

TEST_TEAMS_ALONE(dynamic_chunks_rise_from_one_counter, "")
{
    SKIP_IF(BY_CLANG, "libomp's members steal chunks from each other");
    int arrived = 0, runs = 0;
#pragma omp parallel reduction(+ : runs)
    {
        int previous = -1;
#pragma omp for schedule(dynamic)
        for (int i = 0; i < 100000; i++) {
            if (previous < 0) {
                CHECK(i < tap_threads);
                RAISE(arrived);
                AWAIT(PEEK(arrived) == tap_threads);
            }
            CHECK(i > previous);
            previous = i;
            runs++;
        }
    }
    CHECK_EQ(runs, 100000);
}

#define CHECK_WHOLE(type, first, comparison, limit, step, ...)                 \
    do {                                                                       \
        volatile type from = first, to = limit;                                \
        uint64_t got = 0, want = 0;                                            \
        type i, last;                                                          \
        for (last = from; last comparison to; last step)                       \
            want += mix(last);                                                 \
        PRAGMA(omp parallel for reduction(+ : got) lastprivate(i) __VA_ARGS__) \
        for (i = from; i comparison to; i step)                                \
            got += mix(i);                                                     \
        CHECK(got == want && i == last);                                       \
    } while (0)

TEST_TEAMS(long_tiny_loops_lose_no_iteration)
{
    CHECK_WHOLE(int, 0, <, 300001, ++, schedule(dynamic));
    CHECK_WHOLE(long, LONG_MIN + 600000, >, LONG_MIN + 2, -= 2, schedule(dynamic, 3));
    CHECK_WHOLE(unsigned long long, ULLONG_MAX - 300000, <, ULLONG_MAX, ++, schedule(dynamic));
}

TEST_TEAMS(huge_chunks_and_steps_do_not_wrap)
{
    CHECK_WHOLE(long, 0, <, 100, ++, schedule(dynamic, LONG_MAX));
    CHECK_WHOLE(long, 0, <, 100, ++, schedule(guided, LONG_MAX));
    CHECK_WHOLE(long, 0, <, LONG_MAX / 2, += LONG_MAX / 8, schedule(dynamic));
    CHECK_WHOLE(unsigned long long, 0, <, 100, ++, schedule(dynamic, LONG_MAX));
    CHECK_WHOLE(unsigned long long, 0, <, ULLONG_MAX / 4 * 3, += ULLONG_MAX / 8, schedule(dynamic));
    omp_set_schedule(omp_sched_auto, 0);
    CHECK_WHOLE(long, -50, <, 50, ++, schedule(runtime));
    omp_set_schedule(omp_sched_dynamic | omp_sched_monotonic, INT_MAX);
    CHECK_WHOLE(long, -50, <, 50, ++, schedule(runtime));
}

static void run_nowait_constructs(int *runs, int rounds)
{
    for (int round = 0; round < rounds; round++) {
#pragma omp for schedule(dynamic) nowait
        for (int i = 0; i < 3; i++)
            BUMP(runs[round]);
#pragma omp for schedule(guided) nowait
        for (int i = 0; i < 5; i++)
            BUMP(runs[round]);
#pragma omp sections nowait
        {
            BUMP(runs[round]);
#pragma omp section
            BUMP(runs[round]);
        }
    }
}

TEST_TEAMS(threads_drift_apart_through_nowait_constructs)
{
    int runs[500] = {0}, finished = 0;
#pragma omp parallel
    {
        run_nowait_constructs(runs, COUNT_OF(runs));
#pragma omp barrier
        if (omp_get_thread_num() != tap_threads / 2)
            AWAIT(PEEK(finished));
        run_nowait_constructs(runs, COUNT_OF(runs));
        RAISE(finished);
    }
    run_nowait_constructs(runs, COUNT_OF(runs)); /* outside any region */
    for (int round = 0; round < COUNT_OF(runs); round++)
        CHECK_EQ(runs[round], 30);
}

TEST_TEAMS_ALONE(loops_nest_through_regions, "OMP_MAX_ACTIVE_LEVELS=2")
{
    int runs[12][12] = {0};
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < 12; i++)
#pragma omp parallel for schedule(guided) num_threads(1 + i % 3)
        for (int j = 0; j < 12; j++)
#pragma omp task
            runs[i][j]++;
    for (int i = 0; i < 144; i++)
        CHECK_EQ(runs[i / 12][i % 12], 1);
}

static int values[1000], prefixes[1000], sum, last;

static void check_scans(void)
{
#pragma omp for reduction(inscan, + : sum)
    for (int i = 0; i < COUNT_OF(values); i++) {
        sum += i;
#pragma omp scan inclusive(sum)
        values[i] = sum;
    }
#pragma omp for reduction(inscan, + : sum)
    for (int i = 0; i < COUNT_OF(values); i++) {
        prefixes[i] = sum;
#pragma omp scan exclusive(sum)
        sum -= i;
    }
#pragma omp single
    for (int i = 0; i < COUNT_OF(values); i++)
        CHECK(values[i] == i * (i + 1) / 2 && prefixes[i] == 499500 - values[i] + i);
}

TEST_TEAMS(scans)
{
    SKIP_IF(BY_CLANG, "clang's code is wrong here on libomp too");
#pragma omp parallel
    check_scans();
    check_scans();
}

static void check_conditional_lastprivate(int chosen)
{
#pragma omp for lastprivate(conditional : last) schedule(dynamic, 3)
    for (int i = 0; i < 200; i++)
        if (i <= chosen)
            last = i;
    CHECK_EQ(last, chosen);
#pragma omp barrier
#pragma omp sections lastprivate(conditional : last)
    {
        last = -1;
#pragma omp section
        if (chosen % 2)
            last = -2;
    }
    CHECK_EQ(last, -1 - chosen % 2);
#pragma omp barrier
}

TEST_TEAMS(conditional_lastprivate)
{
    SKIP_IF(BY_CLANG, "clang's code is wrong here on libomp too");
#pragma omp parallel
    for (int chosen = 199; chosen >= 0; chosen -= 33)
        check_conditional_lastprivate(chosen);
    check_conditional_lastprivate(5);
}

static void check_schedule(int wanted)
{
    omp_sched_t kind;
    int chunk, total = 0;
    omp_get_schedule(&kind, &chunk);
    CHECK((int)kind == wanted && chunk == 3);
#pragma omp parallel for schedule(runtime) reduction(+ : total)
    for (int i = 0; i < 1000; i++)
        total += i;
    CHECK_EQ(total, 499500);
}

TEST_TEAMS_ALONE(libomps_trapezoidal_schedule, "OMP_SCHEDULE=trapezoidal,3")
{
    check_schedule(101);
}

TEST_TEAMS_ALONE(libomps_stealing_schedule, "OMP_SCHEDULE=static_steal,3")
{
    check_schedule(omp_sched_dynamic);
}
