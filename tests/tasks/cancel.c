/* Cancellation of regions, worksharing constructs and taskgroups. */
// test-env: OMP_CANCELLATION=true
#include "tests/harness/helpers.h"

TEST_ALONE(cancel_does_nothing_unless_enabled, "OMP_CANCELLATION=false")
{
    int passed = 0;
    CHECK(!omp_get_cancellation());
#pragma omp parallel num_threads(3)
    {
#pragma omp cancel parallel
#pragma omp barrier
        BUMP(passed);
    }
    CHECK_EQ(passed, 3);
}

TEST_TEAMS(a_cancelled_region_releases_each_kind_of_barrier)
{
    for (int round = 0; round < 12; round++) {
        int passed = 0, work = 0;
#pragma omp parallel
        {
#pragma omp cancel parallel if (0)
#pragma omp barrier
            if (omp_get_thread_num() == round % tap_threads) {
                nap(round % 2);
#pragma omp cancel parallel
            }
            if (round % 3 == 0) {
#pragma omp barrier
            } else if (round % 3 == 1) {
#pragma omp for schedule(dynamic)
                for (int i = 0; i < 10; i++)
                    BUMP(work);
            } else {
#pragma omp sections
                {
                    BUMP(work);
#pragma omp section
                    BUMP(work);
                }
            }
            BUMP(passed);
        }
        CHECK_EQ(passed, 0);
        check_runtime_works(tap_threads);
    }
}

TEST_TEAMS(a_cancellation_point_sees_the_request)
{
    int started = 0;
#pragma omp parallel
    {
        BUMP(started);
        if (omp_get_thread_num() == tap_threads - 1) {
#pragma omp cancel parallel
        }
        for (;;) {
#pragma omp cancellation point parallel
            usleep(100);
        }
    }
    CHECK_EQ(started, tap_threads);
}

#define CANCEL_LOOP(...)                       \
    PRAGMA(omp for __VA_ARGS__)                \
    for (int i = 0; i < 1000; i++) {           \
        PRAGMA(omp cancel for if (i == 0))     \
        for (;;) {                             \
            PRAGMA(omp cancellation point for) \
            usleep(100);                       \
        }                                      \
    }

static void run_whole_loop(int *iterations)
{
#pragma omp for schedule(dynamic)
    for (int i = 0; i < 100; i++) {
#pragma omp cancel for if (i < 0)
        BUMP(*iterations);
    }
}

TEST_TEAMS(a_cancelled_construct_leaves_the_next_one_whole)
{
    int iterations = 0;
#pragma omp parallel
    for (int round = 0; round < 3; round++) {
        CANCEL_LOOP(schedule(static))
        run_whole_loop(&iterations);
        CANCEL_LOOP(schedule(dynamic))
        CANCEL_LOOP(schedule(guided))
        run_whole_loop(&iterations);
#pragma omp sections
        {
            {
#pragma omp cancel sections
            }
#pragma omp section
            for (;;) {
#pragma omp cancellation point sections
                usleep(100);
            }
        }
        run_whole_loop(&iterations);
    }
    CHECK_EQ(iterations, 900);
}

TEST_TEAMS(a_cancelled_group_drops_waiting_and_later_tasks)
{
    int gate = 0, dropped = 0, outside = 0;
    ON_ONE_THREAD_OF_A_TEAM
#pragma omp taskgroup
    {
#pragma omp taskgroup
        {
#pragma omp task depend(out : gate)
            {
                gate++;
#pragma omp cancel taskgroup
            }
            for (int i = 0; i < 50; i++) {
#pragma omp task depend(in : gate)
                BUMP(dropped);
            }
#pragma omp taskwait
#pragma omp task
            BUMP(dropped);
#pragma omp taskloop nogroup
            for (int i = 0; i < 50; i++)
                BUMP(dropped);
        }
#pragma omp task depend(inout : gate)
        outside++;
    }
    CHECK(gate == 1 && outside == 1);
    CHECK_EQ(dropped, 0);
}

TEST_TEAMS(a_running_task_sees_its_group_cancelled)
{
    SKIP_IF(tap_threads == 1, "needs two tasks running");
    int started = 0;
    ON_ONE_THREAD_OF_A_TEAM
#pragma omp taskgroup
    {
#pragma omp task
        for (RAISE(started);; usleep(100)) {
#pragma omp cancellation point taskgroup
        }
        AWAIT(PEEK(started));
#pragma omp task
        {
#pragma omp cancel taskgroup
        }
    }
}

TEST(a_cancelled_taskloop_starts_no_more_tasks)
{
    int started = 0;
#pragma omp parallel num_threads(1)
#pragma omp taskloop num_tasks(40)
    for (int i = 0; i < 400; i++) {
        started++;
#pragma omp cancel taskgroup
    }
    CHECK_EQ(started, 1);
}

TEST_TEAMS(a_region_is_cancelled_with_tasks_and_reductions_outstanding)
{
    for (int round = 0; round < 5; round++) {
        long sum = 0;
#pragma omp parallel
        {
            for (int i = 0; i < 20; i++) {
#pragma omp task depend(inout : sum)
                fibonacci(1);
            }
#pragma omp cancel parallel if (omp_get_thread_num() == round % tap_threads)
#pragma omp for reduction(task, + : sum) schedule(dynamic)
            for (int i = 0; i < 20; i++) {
#pragma omp task in_reduction(+ : sum)
                sum++;
            }
        }
        check_runtime_works(tap_threads);
    }
}

/* The group ends without the event, whether its fulfiller is dropped too or comes too late. */
TEST_TEAMS(a_dropped_detached_task_does_not_wait_for_its_event)
{
    SKIP_IF(BY_CLANG && tap_threads == 1, "libomp's team of one defers nothing");
    for (int late = 0; late < 2; late++) {
        int gate = 0, created = 0, ran = 0, next = 0;
        ON_ONE_THREAD_OF_A_TEAM
        {
            omp_event_handle_t event = 0;
#pragma omp taskgroup
            {
#pragma omp task depend(out : gate)
                {
                    gate = AWAIT(PEEK(created));
#pragma omp cancel taskgroup
                }
#pragma omp task depend(in : gate) detach(event)
                BUMP(ran);
#pragma omp task depend(in : gate)
                BUMP(ran), omp_fulfill_event(event);
                RAISE(created);
            }
            /* These would reuse the dropped task's memory, were it free. */
            for (int i = 0; i < 50; i++) {
#pragma omp task depend(inout : next)
                CHECK_EQ(next++, i);
            }
            if (late)
                omp_fulfill_event(event);
        }
        CHECK(gate && !ran && next == 50);
    }
}

static void take_turn(int *next, int iteration)
{
    CHECK_EQ(PEEK(*next), iteration);
    nap(iteration % 8 == 0);
    BUMP(*next);
}

static void count_in_order(int *next, int count)
{
#pragma omp for ordered schedule(runtime) nowait
    for (int i = 0; i < count; i++) {
#pragma omp ordered
        take_turn(next, i);
    }
}

static void count_across(int *next, int count)
{
#pragma omp for ordered(1) schedule(runtime) nowait
    for (int i = 0; i < count; i++) {
#pragma omp ordered depend(sink : i - 1)
        take_turn(next, i);
#pragma omp ordered depend(source)
    }
}

/* The others share out a dynamic loop that the canceller never meets. A static one it must meet. */
TEST_TEAMS(a_loop_that_can_finish_in_a_cancelled_region_keeps_its_order)
{
    SKIP_IF(tap_threads == 1, "nobody is left to run the loop");
    const omp_sched_t schedules[] = {omp_sched_static, omp_sched_dynamic, omp_sched_guided};
    for (int round = 0; round < 6; round++) {
        int next = 0;
        omp_set_schedule(schedules[round / 2], 0);
#pragma omp parallel
        {
            if (round < 2 || omp_get_thread_num() > 0)
                (round % 2 ? count_across : count_in_order)(&next, 128);
            if (omp_get_thread_num() == 0) {
#pragma omp cancel parallel
            }
        }
        CHECK_EQ(next, 128);
    }
}

TEST_TEAMS(nobody_waits_for_the_static_chunks_of_a_member_that_has_left)
{
    for (int round = 0; round < 4; round++) {
        int ran = 0;
#pragma omp parallel
        {
            if (omp_get_thread_num() == 0) {
                nap(round / 2 * 20);
#pragma omp cancel parallel
            }
            if (round % 2) {
#pragma omp for ordered(1) schedule(static, 1)
                for (int i = 0; i < 2 * tap_threads; i++) {
#pragma omp ordered depend(sink : i - 1)
                    BUMP(ran);
#pragma omp ordered depend(source)
                }
            } else {
#pragma omp for ordered schedule(static, 1)
                for (int i = 0; i < 2 * tap_threads; i++) {
#pragma omp ordered
                    BUMP(ran);
                }
            }
        }
        CHECK_EQ(ran, 2 * (tap_threads - 1));
    }
}

TEST(a_cancelled_taskgroup_does_not_wait_for_dependences)
{
    SKIP_IF(BY_CLANG, "this is libgomp's rule");
    int written = 0;
#pragma omp parallel num_threads(1)
    {
#pragma omp task depend(out : written)
        written = 1;
#pragma omp taskgroup
        {
#pragma omp task if (0)
            {
#pragma omp cancel taskgroup
            }
#pragma omp taskwait depend(in : written)
            CHECK_EQ(written, 0);
        }
    }
    CHECK_EQ(written, 1);
}
