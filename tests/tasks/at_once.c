/* A task that runs at once is still a task. */
// test-env: OMP_CANCELLATION=false
// test-env: OMP_CANCELLATION=true
#include "tests/tasks/spawn.h"

static void change_settings(void *expected)
{
    CHECK_EQ(omp_get_max_threads(), *(int *)expected);
    omp_set_num_threads(++*(int *)expected);
    omp_set_dynamic(1);
    if (*(int *)expected < 503)
        spawn(change_settings, expected);
#pragma omp taskwait
}

static void probe_settings(void)
{
    int expected = 500;
    CHECK_EQ(omp_get_max_threads(), tap_threads);
    omp_set_num_threads(expected);
    spawn(change_settings, &expected);
#pragma omp taskwait
    CHECK_EQ(expected, 503);
    CHECK(omp_get_max_threads() == 500 && !omp_get_dynamic());
}

TEST_TEAMS(it_has_its_own_settings)
{
    past_the_mark(probe_settings);
}

static void check_final(void *expected)
{
    CHECK_EQ(omp_in_final(), *(bool *)expected);
}

static void probe_final(void)
{
    bool no = false;
#pragma omp task final(1)
    {
        int ran = 0;
        spawn(check_final, &(bool){true});
        spawn(set_flag, &ran);
        CHECK(ran);
    }
    spawn(check_final, &no);
#pragma omp taskwait
}

TEST_TEAMS(it_has_its_own_final_flag)
{
    past_the_mark(probe_final);
}

static void fail_to_take(void *lock)
{
    CHECK_EQ(omp_test_nest_lock(lock), 0);
}

static void take_and_lend(void *lock)
{
    CHECK_EQ(omp_test_nest_lock(lock), 1);
    spawn(fail_to_take, lock);
#pragma omp task if (0)
    fail_to_take(lock);
#pragma omp taskwait
    CHECK_EQ(omp_test_nest_lock(lock), 2);
    omp_unset_nest_lock(lock);
    omp_unset_nest_lock(lock);
}

static void probe_nest_locks(void)
{
    omp_nest_lock_t lock;
    omp_init_nest_lock(&lock);
    spawn(take_and_lend, &lock);
#pragma omp taskwait
    take_and_lend(&lock);
    omp_destroy_nest_lock(&lock);
}

TEST_TEAMS(it_owns_its_nest_locks)
{
    past_the_mark(probe_nest_locks);
}

static int address; /* of dependences, which order siblings and no other tasks */

static void wait_then_fulfil(void *event)
{
    int ran = 0;
#pragma omp taskwait
#pragma omp taskwait depend(inout : address)
#pragma omp task depend(inout : address) shared(ran)
    ran = 1;
#pragma omp taskwait
    CHECK(ran);
    omp_fulfill_event(*(omp_event_handle_t *)event);
}

/* Hangs if the second task waits for its sibling, or shares its parent's dependences. */
static void probe_children(void)
{
    omp_event_handle_t event = 0;
    int ran = 0;
#pragma omp task detach(event) depend(out : address) shared(ran)
    ran = 1;
    spawn(wait_then_fulfil, &event);
#pragma omp taskwait
    CHECK(ran);
}

TEST_TEAMS(it_waits_for_its_own_children_alone)
{
    past_the_mark(probe_children);
}

struct orphan {
    omp_event_handle_t event;
    int ran;
};

static void leave_a_child(void *argument)
{
    struct orphan *orphan = argument;
    omp_event_handle_t event = 0;
#pragma omp task detach(event)
    orphan->ran = 1;
    orphan->event = event;
}

static void probe_orphans(void)
{
    struct orphan orphan = {0};
#pragma omp taskgroup
    {
        spawn(leave_a_child, &orphan);
#pragma omp taskwait
        omp_fulfill_event(orphan.event);
    }
    CHECK(orphan.ran);
}

TEST_TEAMS(its_children_outlive_it_and_are_not_its_parents)
{
    past_the_mark(probe_orphans);
}

static void use_other_constructs(void *sum)
{
    int total = 0;
#pragma omp taskloop reduction(+ : total) num_tasks(3)
    for (int i = 0; i < 10; i++)
        total += i;
    check_runtime_works(1);
    *(int *)sum = total;
}

static void probe_constructs(void)
{
    int sum = 0;
#pragma omp taskgroup
    spawn(use_other_constructs, &sum);
    CHECK_EQ(sum, 45);
}

TEST_TEAMS(it_can_hold_taskloops_and_regions)
{
    past_the_mark(probe_constructs);
}

static void cancel_a_group(void *ran)
{
#pragma omp taskgroup
    {
#pragma omp task if (0)
        {
#pragma omp cancel taskgroup
        } spawn(set_flag, ran);
    }
}

static void probe_cancellation(void)
{
    int inside = 0, outside = 0;
    spawn(cancel_a_group, &inside);
    spawn(set_flag, &outside);
#pragma omp taskwait
    CHECK_EQ(inside, !omp_get_cancellation());
    CHECK(outside);
}

TEST_TEAMS(it_does_not_start_in_a_cancelled_group)
{
    past_the_mark(probe_cancellation);
}
