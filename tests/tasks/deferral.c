/* When a task must really be deferred, and who then runs it. */
#include "tests/tasks/spawn.h"

#include <pthread.h>

TEST_TEAMS_ALONE(tasks_are_deferred_up_to_the_mark, "")
{
    int created = 0;
    ON_ONE_THREAD_OF_A_TEAM
    {
        for (int i = 0; i < MARK * tap_threads; i++) {
#pragma omp task
            AWAIT(PEEK(created));
        }
        RAISE(created);
    }
}

static void expect_deferred(void *unused)
{
    (void)unused;
    CHECK(!running_at_once);
}

static void probe_deferral(void)
{
    spawn(expect_deferred, NULL);
#pragma omp taskwait
}

TEST_TEAMS_ALONE(numerous_tiny_tasks_are_deferred_whatever_fj_defer_says, "FJ_DEFER=adaptive")
{
    in_busy_tree(probe_deferral);
}

static void slow_tree(void *depth)
{
    int below = *(int *)depth - 1;
    CHECK(!running_at_once);
    compute_for(20e-6);
    for (int i = 0; below && i < 2; i++)
        spawn(slow_tree, &below);
#pragma omp taskwait
}

TEST_ALONE(numerous_tasks_that_are_not_tiny_are_deferred, "OMP_NUM_THREADS=2")
{
    ON_ONE_THREAD_OF_A_TEAM
    slow_tree(&(int){12});
}

static void probe_with_mutex(void)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static __thread bool holding;
    pthread_mutex_lock(&mutex);
    holding = true;
#pragma omp task
    if (CHECK(!holding)) {
        pthread_mutex_lock(&mutex);
        pthread_mutex_unlock(&mutex);
    }
    holding = false;
    pthread_mutex_unlock(&mutex);
#pragma omp taskwait
}

TEST_TEAMS_ALONE(a_rare_construct_among_busy_ones_is_deferred, "")
{
    in_busy_tree(probe_with_mutex);
}

static __thread bool locked;

/* No task at all may start, for it might want the lock. */
static void expect_unlocked(void *unused)
{
    (void)unused;
    CHECK(!locked);
}

static void spawn_while_locked(int tasks)
{
    locked = true;
    for (int i = 0; i < tasks; i++)
        spawn(expect_unlocked, NULL);
    locked = false;
}

static void spawn_under_each_lock(int tasks)
{
    omp_lock_t lock;
    omp_nest_lock_t nest;
    omp_init_lock(&lock);
    omp_init_nest_lock(&nest);
    omp_set_lock(&lock);
    spawn_while_locked(tasks);
    omp_unset_lock(&lock);
    CHECK(omp_test_lock(&lock));
    spawn_while_locked(tasks);
    omp_unset_lock(&lock);
    omp_set_nest_lock(&nest);
    omp_set_nest_lock(&nest);
    omp_unset_nest_lock(&nest);
    spawn_while_locked(tasks);
    omp_unset_nest_lock(&nest);
#pragma omp critical
    spawn_while_locked(tasks);
#pragma omp critical(named)
    spawn_while_locked(tasks);
    omp_destroy_lock(&lock);
    omp_destroy_nest_lock(&nest);
}

static void probe_with_locks(void)
{
    spawn_under_each_lock(2);
}

TEST_TEAMS(no_task_starts_under_a_lock)
{
    in_busy_tree(probe_with_locks);
    ON_ONE_THREAD_OF_A_TEAM
    spawn_under_each_lock(2000 + MARK * tap_threads);
}

/* Not valid OpenMP, but libgomp's locks serve as semaphores. */
TEST(releasing_another_threads_lock_does_not_hide_ones_own)
{
    omp_lock_t lock;
    int spawned = 0;
    omp_init_lock(&lock);
#pragma omp parallel num_threads(2)
    {
#pragma omp master
        omp_set_lock(&lock);
#pragma omp barrier
        if (omp_get_thread_num()) {
            omp_unset_lock(&lock);
            spawn_under_each_lock(2000);
            RAISE(spawned);
        }
        AWAIT(PEEK(spawned));
    }
    omp_destroy_lock(&lock);
}

TEST_TEAMS(a_lone_task_wakes_a_sleeper)
{
    SKIP_IF(tap_threads == 1, "nobody sleeps");
    pid_t threads[MAX_TEAM] = {0};
#pragma omp parallel
    {
        threads[omp_get_thread_num()] = gettid();
#pragma omp barrier
#pragma omp master
        for (int round = 0; round < 3; round++) {
            int ran = 0;
            for (int i = 1; i < tap_threads; i++)
                AWAIT(is_asleep(threads[i]));
#pragma omp task shared(ran)
            RAISE(ran);
            AWAIT(PEEK(ran));
        }
    }
}

TEST_TEAMS_ALONE(as_many_tasks_as_threads_run_side_by_side, "")
{
    int arrived = 0;
    ON_ONE_THREAD_OF_A_TEAM
    {
        nap(5);
        for (int i = 0; i < tap_threads; i++) {
#pragma omp task
            {
                RAISE(arrived);
                AWAIT(PEEK(arrived) == tap_threads);
            }
        }
    }
}

TEST_TEAMS(taskyield_runs_a_task)
{
#pragma omp parallel
    {
        int ran = 0;
#pragma omp task shared(ran)
        RAISE(ran);
        AWAIT(yield_and_peek(&ran));
#pragma omp taskwait
    }
}
