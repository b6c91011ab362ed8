/* The task construct, its clauses, and the ways of waiting for tasks. */
#include "tests/harness/helpers.h"

TEST_TEAMS(recursion_gives_the_serial_result)
{
    ON_ONE_THREAD_OF_A_TEAM
    CHECK_EQ(fibonacci(21), 10946);
#pragma omp parallel
    CHECK_EQ(fibonacci(13), 233);
}

TEST_TEAMS(every_task_runs_once_before_the_region_ends)
{
    enum { TASKS = 20000 };
    char *runs = calloc(TASKS, 1);
#pragma omp parallel
    for (int i = omp_get_thread_num(); i < TASKS; i += tap_threads) {
#pragma omp task
        runs[i]++;
    }
    for (int i = 0; i < TASKS; i++)
        CHECK_EQ(runs[i], 1);
    free(runs);
}

TEST(tasks_outside_any_region_run_at_once)
{
    int ran = 0;
#pragma omp task shared(ran) depend(out : ran)
    ran = 1;
    CHECK(ran);
#pragma omp taskyield
#pragma omp taskgroup
    CHECK_EQ(fibonacci(12), 144);
}

TEST_TEAMS(an_undeferred_task_ends_before_its_creator_goes_on)
{
    int children = 0;
#pragma omp parallel
    for (int i = 0; i < 50; i++) {
        int runner = -1;
#pragma omp task if (0) shared(runner)
        {
            runner = omp_get_thread_num();
            CHECK(!omp_in_final());
#pragma omp task
            BUMP(children); /* outlives its parent */
        }
        CHECK_EQ(runner, omp_get_thread_num());
    }
    CHECK_EQ(children, 50 * tap_threads);
}

static void check_included(int depth)
{
    int ran = 0;
    CHECK(omp_in_final());
#pragma omp task shared(ran) final(0)
    {
        if (depth)
            check_included(depth - 1);
        ran = 1;
    }
    CHECK(ran);
}

TEST_TEAMS(final_includes_all_descendants)
{
    ON_ONE_THREAD_OF_A_TEAM
    for (int i = 0; i < 5000; i++) {
#pragma omp task final(i % 3 == 0) if (i % 5)
        if (i % 3 == 0)
            check_included(2);
        else
            CHECK(!omp_in_final());
        CHECK(!omp_in_final());
    }
}

TEST_TEAMS(untied_and_mergeable_tasks_keep_their_thread_and_their_copies)
{
    ON_ONE_THREAD_OF_A_TEAM
    for (int i = 0; i < 200; i++) {
        int copy = i;
#pragma omp task untied mergeable firstprivate(copy)
        {
            pid_t thread = gettid();
            int number = omp_get_thread_num();
            CHECK_EQ(copy++, i);
#pragma omp taskyield
            CHECK_EQ(fibonacci(6), 8);
            CHECK(gettid() == thread && omp_get_thread_num() == number);
            CHECK_EQ(omp_get_num_threads(), tap_threads);
        }
        CHECK_EQ(copy, i);
    }
}

static void check_copy(const unsigned char *bytes, size_t size, size_t alignment, int value)
{
    const unsigned char *volatile address = bytes; /* or the compiler assumes the answer */
    CHECK_EQ((uintptr_t)address % alignment, 0);
    CHECK(bytes[0] == value % 256 && !memcmp(bytes, bytes + 1, size - 1));
}

#define CAPTURE(size, alignment, tasks)                    \
    for (int i = 0; i < (tasks); i++) {                    \
        struct {                                           \
            _Alignas(alignment) unsigned char bytes[size]; \
        } block;                                           \
        memset(block.bytes, i, size);                      \
        PRAGMA(omp task firstprivate(block) if (i % 7))    \
        check_copy(block.bytes, size, alignment, i);       \
    }

TEST_TEAMS(captures_of_any_alignment)
{
    ON_ONE_THREAD_OF_A_TEAM
    {
        CAPTURE(1, 1, 2000)
        CAPTURE(24, 16, 2000)
        CAPTURE(40, 32, 2000)
        CAPTURE(64, 64, 2000)
        CAPTURE(100, 256, 2000)
        CAPTURE(8, 4096, 200)
        CAPTURE(300000, 8192, 10)
    }
}

#ifndef __clang__ /* which refuses to copy an array of variable length */
TEST_TEAMS(captures_of_any_size)
{
    ON_ONE_THREAD_OF_A_TEAM
    for (int size = 1; size < 200000; size += 1 + size / 300 * 40) {
        unsigned char bytes[size];
        memset(bytes, size, size);
#pragma omp task firstprivate(bytes)
        check_copy(bytes, size, 1, size);
    }
}
#endif

TEST_TEAMS(taskwait_waits_for_children_alone)
{
    SKIP_IF(tap_threads == 1, "the grandchild needs a thread of its own");
    int started = 0, waited = 0;
    ON_ONE_THREAD_OF_A_TEAM
    {
#pragma omp task
#pragma omp task
        {
            RAISE(started);
            AWAIT(PEEK(waited));
        }
        AWAIT(PEEK(started));
#pragma omp taskwait
        RAISE(waited);
    }
}

static void spread(int depth, int *leaves)
{
    for (int i = 0; depth && i < 3; i++) {
#pragma omp task
        spread(depth - 1, leaves);
    }
    if (!depth)
        BUMP(*leaves);
}

TEST_TEAMS(taskgroups_wait_for_all_descendants)
{
    ON_ONE_THREAD_OF_A_TEAM
    for (int i = 0; i < 10; i++) {
#pragma omp task
        {
            int outer = 0, inner = 0;
#pragma omp taskgroup
            {
                spread(5, &outer);
#pragma omp taskgroup
                spread(6, &inner);
                CHECK_EQ(inner, 729);
                spread(2, &outer);
            }
            CHECK_EQ(outer, 243 + 9);
        }
    }
}

TEST_TEAMS(taskwait_inside_a_taskgroup_covers_earlier_children)
{
    int before = 0, inside = 0;
    ON_ONE_THREAD_OF_A_TEAM
    {
#pragma omp task
        nap(1), before = 1;
#pragma omp taskgroup
        {
#pragma omp task
            inside = 1;
#pragma omp taskwait
            CHECK(before && inside);
        }
    }
}

TEST_TEAMS(a_task_takes_its_settings_when_it_is_created)
{
    ON_ONE_THREAD_OF_A_TEAM
    for (int i = 1; i <= 500; i++) {
        omp_set_num_threads(i);
#pragma omp task
        {
            CHECK_EQ(omp_get_max_threads(), i);
            omp_set_num_threads(1000 + i);
#pragma omp task
            CHECK_EQ(omp_get_max_threads(), 1000 + i);
        }
        CHECK_EQ(omp_get_max_threads(), i);
    }
}
