/* What each kind of wait may run, and what nested waits cost. */
// test-env: OMP_CANCELLATION=false
// test-env: OMP_CANCELLATION=true
#include "tests/tasks/spawn.h"

static __thread bool is_waiting;

static void expect_no_waiter(void *unused)
{
    (void)unused;
    CHECK(!is_waiting);
}

static void leave_a_task_behind(void *ran)
{
    spawn(expect_no_waiter, NULL);
    RAISE(*(int *)ran);
}

static void wait_for_children(void)
{
    is_waiting = true;
#pragma omp taskwait
    is_waiting = false;
}

static void wait_for_requests_that_log(void)
{
    int ran = 0;
    for (int i = 0; i < 20; i++)
        spawn(leave_a_task_behind, &ran);
    wait_for_children();
    CHECK_EQ(ran, 20);
}

TEST_TEAMS(taskwait_runs_its_children_and_not_what_they_leave_behind)
{
    with_teammates_away(wait_for_requests_that_log);
}

/* The waiter has nothing else to do for long enough to search every queue, and to sleep. */
TEST_ALONE(taskwait_leaves_alone_what_a_running_child_does_not_wait_for, "OMP_NUM_THREADS=2")
{
    ON_ONE_THREAD_OF_A_TEAM
    for (int round = 0; round < 5; round++) {
        int started = 0;
#pragma omp task shared(started)
        {
            for (int i = 0; i < 6; i++) {
#pragma omp task
                expect_no_waiter(NULL);
            }
            RAISE(started);
            nap(20);
        }
        AWAIT(PEEK(started));
        wait_for_children();
    }
}

static __thread int depth;
static int too_deep;

/* Each step waits for a short helper, which starts the next step and lingers. */
static void step(int left)
{
    if (++depth > 200)
        RAISE(too_deep);
    if (left > 0) {
#pragma omp task
        {
#pragma omp task
            step(left - 1);
            sched_yield();
        }
        sched_yield();
#pragma omp taskwait
    }
    depth--;
}

TEST_TEAMS(waits_for_children_do_not_nest_without_bound)
{
    ON_ONE_THREAD_OF_A_TEAM
    step(2000);
    CHECK_EQ(too_deep, 0);
}

static void hand_on(int left, int *steps, int *all_started)
{
    __atomic_add_fetch(steps, 1, __ATOMIC_RELAXED);
    if (left == 0) {
        RAISE(*all_started);
        nap(20);
        __atomic_add_fetch(steps, 1, __ATOMIC_RELAXED);
        return;
    }
#pragma omp task
    hand_on(left - 1, steps, all_started);
}

/* The first task ends last, so its maker never sees that it left anything behind. */
TEST(a_barrier_waits_for_the_far_end_of_a_chain)
{
    int steps = 0, all_started = 0, away = 1;
#pragma omp parallel num_threads(2)
    {
        if (omp_get_thread_num() == 0) {
#pragma omp task
            {
                __atomic_store_n(&away, 0, __ATOMIC_RELEASE);
                hand_on(1000, &steps, &all_started);
                AWAIT(PEEK(all_started));
            }
#pragma omp taskwait
        } else {
            AWAIT(!PEEK(away));
        }
#pragma omp barrier
        CHECK_EQ(PEEK(steps), 1002);
    }
}

static void wait_for_one_of_many(void)
{
    int value = 0, others[10] __attribute__((unused));
    for (int i = 0; i < COUNT_OF(others); i++) {
#pragma omp task depend(out : others[i])
        expect_no_waiter(NULL);
        if (i == COUNT_OF(others) / 2) {
#pragma omp task depend(out : value) shared(value)
            value = 1;
        }
        spawn(expect_no_waiter, NULL);
    }
    is_waiting = true;
#pragma omp taskwait depend(in : value)
    is_waiting = false;
    CHECK_EQ(value, 1);
#pragma omp taskwait
}

TEST_TEAMS(taskwait_depend_starts_the_predecessor_and_nothing_else)
{
    with_teammates_away(wait_for_one_of_many);
}

/* Two tasks a round, so that the first wait takes one from under the other. */
static void wait_for_dependences_in_a_loop(void)
{
    enum { ROUNDS = 500000 };
    int first = 0, second = 0;
    spawn(do_nothing, NULL);
    long before = status_number(getpid(), "VmRSS");
    for (int i = 0; i < ROUNDS; i++) {
#pragma omp task depend(out : first) shared(first)
        first++;
#pragma omp task depend(out : second) shared(second)
        second++;
#pragma omp taskwait depend(in : first)
#pragma omp taskwait depend(in : second)
    }
    CHECK_EQ(first + second, 2 * ROUNDS);
    CHECK(status_number(getpid(), "VmRSS") - before < 4000);
}

TEST_ALONE(waits_for_dependences_above_an_old_task_take_no_memory, "OMP_NUM_THREADS=2")
{
    SKIP_IF(tap_sanitized() || tap_emulated(), "the tool has costs of its own");
    with_teammates_away(wait_for_dependences_in_a_loop);
}

static void wait_for_a_group_that_follows_an_outsider(void)
{
    int value = 0;
    spawn(expect_no_waiter, NULL);
#pragma omp task depend(out : value) shared(value)
    value = 1;
#pragma omp taskgroup
    {
#pragma omp task depend(inout : value) shared(value)
        value *= 2;
        is_waiting = true;
    }
    is_waiting = false;
    CHECK_EQ(value, 2);
}

TEST_ALONE(a_taskgroup_starts_its_members_predecessors_first, "OMP_NUM_THREADS=2")
{
    with_teammates_away(wait_for_a_group_that_follows_an_outsider);
}

static void wait_for_a_group_among_other_tasks(void)
{
    int ran = 0;
    for (int i = 0; i < 10; i++)
        spawn(expect_no_waiter, NULL);
#pragma omp taskgroup
    {
#pragma omp task shared(ran)
        spawn(set_flag, &ran);
        is_waiting = true;
    }
    is_waiting = false;
    CHECK_EQ(ran, 1);
}

TEST_TEAMS(a_taskgroup_runs_its_members_and_nothing_else)
{
    with_teammates_away(wait_for_a_group_among_other_tasks);
}

static void yield_between_long_steps(void)
{
    spawn(expect_no_waiter, NULL);
    is_waiting = true;
    for (int i = 0; i < 4; i++) {
#pragma omp taskyield
        nap(2);
    }
    is_waiting = false;
}

TEST_TEAMS(an_occasional_taskyield_runs_nothing)
{
    with_teammates_away(yield_between_long_steps);
}

static void poll_in_a_tied_task(void)
{
    spawn(expect_no_waiter, NULL);
#pragma omp task if (0)
    {
        int ran = 0;
        is_waiting = true;
        for (double end = now() + 0.02; now() < end;)
            yield_and_peek(&ran);
#pragma omp task shared(ran)
        spawn(set_flag, &ran);
        AWAIT(yield_and_peek(&ran));
        is_waiting = false;
    }
}

TEST_TEAMS(a_tied_task_that_polls_runs_its_descendants_alone)
{
    with_teammates_away(poll_in_a_tied_task);
}

static void poll_for_an_uncle(void)
{
    int ran = 0;
    spawn(set_flag, &ran);
#pragma omp task if (0) shared(ran)
    {
#pragma omp task untied shared(ran)
        AWAIT(yield_and_peek(&ran));
#pragma omp taskwait
    }
#pragma omp taskwait
}

TEST_TEAMS(an_untied_task_that_polls_runs_any_task)
{
    with_teammates_away(poll_for_an_uncle);
}

/* Requests are posted by tasks that cannot be deferred, and completed by their maker later. */
TEST_TEAMS(an_undeferred_detached_task_lets_its_maker_go_on)
{
    enum { REQUESTS = 5 };
    int posted = 0, completed = 0, received = 0;
    ON_ONE_THREAD_OF_A_TEAM
    {
        omp_event_handle_t events[REQUESTS], event = 0;
        for (int i = 0; i < REQUESTS; i++) {
#pragma omp task if (0) detach(event) depend(in : completed)
            posted++;
            CHECK_EQ(posted, i + 1);
            events[i] = event;
        }
#pragma omp task depend(out : completed)
        received = completed;
        for (int i = 0; i < REQUESTS; i++) {
            completed++;
            omp_fulfill_event(events[i]);
        }
    }
    CHECK_EQ(received, REQUESTS);
}

enum nesting { GROUPS_ALONE, WITH_TASKWAIT, THROUGH_TASKS, NESTINGS };

static void nest_groups(enum nesting nesting, int levels, int *ran)
{
#pragma omp taskgroup
    {
#pragma omp task
        ++*ran;
        if (nesting == WITH_TASKWAIT) {
#pragma omp taskwait
        }
        if (levels > 1 && nesting == THROUGH_TASKS) {
#pragma omp task
            nest_groups(nesting, levels - 1, ran);
        } else if (levels > 1) {
            nest_groups(nesting, levels - 1, ran);
        }
    }
}

/* In this thread's own processor time, and the least of several, so that load does not matter. */
static double cost_of_nesting(enum nesting nesting, int levels)
{
    double least = 1e9;
    for (int i = 0; i < 5; i++) {
        struct timespec start, end;
        int ran = 0;
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
        nest_groups(nesting, levels, &ran);
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
        CHECK_EQ(ran, levels);
        double cost = (double)(end.tv_sec - start.tv_sec) + (end.tv_nsec - start.tv_nsec) * 1e-9;
        least = cost < least ? cost : least;
    }
    return least;
}

/* With 32 times the depth, linear growth gives 32, and more for cache misses. Quadratic gives 1024.
 */
static void compare_depths(void)
{
    for (enum nesting nesting = 0; nesting < NESTINGS; nesting++) {
        double growth = cost_of_nesting(nesting, 32 * 200) / cost_of_nesting(nesting, 200);
        CHECK(growth < 256);
    }
}

TEST_TEAMS(nested_taskgroups_take_linear_time)
{
    SKIP_IF(tap_sanitized() || tap_emulated(), "the tool has costs of its own");
    with_teammates_away(compare_depths);
}
