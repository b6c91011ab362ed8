/* A push reaches a teammate that is falling asleep, with no timer to hide a lost wake-up: the
 * pusher stays out of the runtime until its tasks have run. */
// test-deadline: 900
// test-ways: preloaded
#include "tests/harness/sandbox.h"
#include "tests/tasks/spawn.h"

#include <pthread.h>

#define PASSIVE "OMP_WAIT_POLICY=passive"

/* AWAIT would sleep, and so come too late for the next race. */
static bool await_count(const int *counter, int count)
{
    for (double end = now() + 20; PEEK(*counter) < count && now() < end;)
        sched_yield();
    return CHECK(PEEK(*counter) >= count);
}

/* The pauses sweep across the teammate's steps towards sleep. */
static void pause_at_random(uint64_t *dice)
{
    for (volatile int left = random_below(dice, 1 << random_below(dice, 13)); left > 0; left--)
        continue;
}

static void push_one_at_a_time(long pushes)
{
    int ran = 0;
    for (uint64_t dice = 0, pushed = 1; (long)pushed <= pushes; pushed++) {
        pause_at_random(&dice);
        spawn(set_flag, &ran);
        if (!await_count(&ran, (int)pushed))
            abort(); /* the task refers to this frame */
    }
}

static long full_count(void)
{
    return tap_size(20000, 2000000);
}

static void push_to_idlers(int threads, long pushes)
{
#pragma omp parallel num_threads(threads)
#pragma omp master
    push_one_at_a_time(pushes);
}

/* The teammate sleeps at the end of a taskgroup, and alone can run its new members. */
static void push_to_a_joiner(long pushes)
{
    int started = 0;
#pragma omp parallel num_threads(2)
#pragma omp master
#pragma omp taskgroup
    {
#pragma omp task
        {
            RAISE(started);
            push_one_at_a_time(pushes);
        }
        await_count(&started, 1);
    }
}

/* A pop from above other tasks makes later ones private. Their owner then never answers a thief. */
static void block_above_private_tasks(long rounds)
{
#pragma omp parallel num_threads(2)
#pragma omp master
    for (uint64_t dice = 0; rounds-- > 0;) {
        int ran = 0, pushed = 0;
        for (int burst = 0; burst < 2; burst++) {
            for (int left = random_below(&dice, 12); left > 0; left--, pushed++)
                spawn(set_flag, &ran);
#pragma omp task if (0) firstprivate(burst)
            if (burst == 0)
                CHECK_EQ(fibonacci(3), 2);
        }
        if (!await_count(&ran, pushed))
            abort(); /* the tasks refer to this frame */
    }
}

static void push_in_every_way(void)
{
    push_to_idlers(2, full_count() / 4);
    push_to_a_joiner(full_count() / 10);
    block_above_private_tasks(full_count() / 40);
}

TEST_ALONE(to_an_idle_teammate, PASSIVE)
{
    push_to_idlers(2, full_count());
}

TEST_TEAMS_ALONE(to_a_whole_team, PASSIVE)
{
    SKIP_IF(tap_threads == 1, "nobody sleeps");
    push_to_idlers(tap_threads, full_count() / 50);
}

TEST_ALONE(to_a_teammate_in_a_taskgroup, PASSIVE)
{
    push_to_a_joiner(full_count() / 4);
}

TEST_ALONE(private_tasks_reach_a_sleeper, PASSIVE)
{
    block_above_private_tasks(full_count() / 10);
}

TEST_ALONE(private_tasks_reach_a_thief_that_never_sleeps, "OMP_WAIT_POLICY=active")
{
    block_above_private_tasks(full_count() / 100);
}

TEST_ALONE(with_membarrier_refused_from_the_start, PASSIVE)
{
    SKIP_IF(!refuse(SYS_membarrier, EPERM), "needs seccomp");
    push_in_every_way();
}

static void *refuse_membarrier_soon(void *refused)
{
    nap(2);
    *(bool *)refused = refuse(SYS_membarrier, EPERM);
    return NULL;
}

TEST_ALONE(with_membarrier_refused_in_mid_run, PASSIVE)
{
    pthread_t thread;
    bool refused = false;
    push_to_idlers(2, 100);
    CHECK_EQ(pthread_create(&thread, NULL, refuse_membarrier_soon, &refused), 0);
    block_above_private_tasks(full_count() / 10);
    pthread_join(thread, NULL);
    SKIP_IF(!refused, "needs seccomp");
    push_in_every_way();
}
