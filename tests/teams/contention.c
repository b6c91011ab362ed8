/* Locks and critical sections that threads compete for. */
// test-deadline: 300
#include "tests/harness/helpers.h"

#include <errno.h>
#include <pthread.h>
#include <sys/wait.h>

static void count_under_two_locks(long rounds)
{
    omp_lock_t lock;
    long locked = 0, critical = 0;
    omp_init_lock(&lock);
#pragma omp parallel
    for (long round = 0; round < rounds / tap_threads; round++) {
        errno = EDOM;
        omp_set_lock(&lock);
        if (++locked % 32 == 0)
            sched_yield();
        omp_unset_lock(&lock);
#pragma omp critical(counter)
        critical++;
        if (errno != EDOM)
            CHECK_EQ(errno, EDOM);
    }
    CHECK_EQ(locked, rounds / tap_threads * tap_threads);
    CHECK_EQ(critical, locked);
}

TEST_TEAMS(busy_locks_exclude_and_keep_errno)
{
    count_under_two_locks(50000);
}

TEST_TEAMS_ALONE(sleeping_waiters_exclude_and_keep_errno, "OMP_WAIT_POLICY=passive")
{
    count_under_two_locks(50000);
}

/* Two threads pass three locks round, so no later release can make up for a lost wake-up. */
TEST_ALONE(no_release_loses_a_wake_up, "OMP_WAIT_POLICY=passive")
{
    long releases = getenv("FJ_TEST_LARGE") ? 2000000 : 40000, done = 0;
    omp_lock_t locks[3];
    for (int i = 0; i < 3; i++)
        omp_init_lock(&locks[i]);
#pragma omp parallel num_threads(2) reduction(+ : done)
    {
        int held = omp_get_thread_num();
        uint64_t seed = held;
        omp_set_lock(&locks[held]);
#pragma omp barrier
        for (; done < releases / 2; done++, held = (held + 1) % 3) {
            omp_set_lock(&locks[(held + 1) % 3]);
            for (volatile int delay = random_below(&seed, 200); delay > 0; delay--)
                continue;
            omp_unset_lock(&locks[held]);
        }
        omp_unset_lock(&locks[held]);
    }
    CHECK_EQ(done, releases);
}

/* Whoever has the lock takes it again at once, until everybody has had it. A sleeper cannot win
 * that race, so it must be handed the lock. */
static void hog_until_all_have_had_it(void)
{
    int served = 0;
#pragma omp parallel
    for (bool counted = false, more = true; more; counted = true) {
#pragma omp critical
        {
            served += !counted;
            more = served < tap_threads;
            if (more)
                usleep(200);
        }
    }
    CHECK_EQ(served, tap_threads);
}

TEST_TEAMS(every_waiter_gets_a_hogged_lock)
{
    hog_until_all_have_had_it();
}

TEST_TEAMS_ALONE(every_sleeper_gets_a_hogged_lock, "OMP_WAIT_POLICY=passive")
{
    hog_until_all_have_had_it();
}

static omp_lock_t wanted;

static void *take_once(void *thread)
{
    __atomic_store_n((pid_t *)thread, gettid(), __ATOMIC_RELEASE);
    omp_set_lock(&wanted);
    __atomic_store_n((pid_t *)thread, 0, __ATOMIC_RELEASE);
    omp_unset_lock(&wanted);
    return NULL;
}

/* Each release finds the waiter asleep, and so far too slow to win a race. */
TEST_ALONE(a_waiter_is_passed_over_only_a_few_times, "")
{
    SKIP_IF(tap_emulated() || tap_sanitized(), "needs a native build");
    pthread_t thread;
    pid_t waiter = 0;
    int releases = 0;
    omp_init_lock(&wanted);
    omp_set_lock(&wanted);
    pthread_create(&thread, NULL, take_once, &waiter);
    AWAIT(PEEK(waiter));
    for (; PEEK(waiter) && releases < 10; releases++) {
        nap(2);
        AWAIT(is_asleep(waiter));
        omp_unset_lock(&wanted);
        omp_set_lock(&wanted);
        nap(2);
    }
    omp_unset_lock(&wanted);
    pthread_join(thread, NULL);
    CHECK(releases < 10);
}

TEST_ALONE(a_child_may_release_a_lock_that_had_waiters, "")
{
    SKIP_IF(tap_emulated() || tap_sanitized(), "needs a native build");
    pthread_t thread;
    pid_t waiter = 0;
    omp_init_lock(&wanted);
    omp_set_lock(&wanted);
    pthread_create(&thread, NULL, take_once, &waiter);
    AWAIT(PEEK(waiter) && is_asleep(waiter));
    pid_t child = fork();
    omp_unset_lock(&wanted);
    int count = 0, status;
#pragma omp parallel for num_threads(4)
    for (int i = 0; i < 40; i++) {
        omp_set_lock(&wanted);
        count++;
        usleep(500);
        omp_unset_lock(&wanted);
    }
    if (child == 0)
        _exit(count != 40);
    pthread_join(thread, NULL);
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static void *enter_section(void *entered)
{
#pragma omp critical(forked)
    RAISE(*(int *)entered);
    return NULL;
}

TEST_ALONE(the_forking_thread_stays_alone_in_its_critical_section, "")
{
    SKIP_IF(tap_emulated() || tap_sanitized(), "needs a native build");
    pthread_t thread;
    pid_t child;
    int entered = 0, too_early, status;
#pragma omp critical(forked)
    {
        child = fork();
        pthread_create(&thread, NULL, enter_section, &entered);
        nap(30);
        too_early = PEEK(entered);
    }
    pthread_join(thread, NULL);
    if (child == 0)
        _exit(too_early || !entered);
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

/* More locks than the runtime has lists of waiters, so some of them share one. */
TEST_TEAMS(waiters_for_many_locks_are_not_confused)
{
    enum { LOCKS = 1000, BUSY = 24 };
    static omp_lock_t locks[LOCKS];
    static int inside[LOCKS];
    for (int i = 0; i < LOCKS; i++)
        omp_init_lock(&locks[i]);
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < 2000; i++) {
        int which = (int)(mix(i / 200 * BUSY + mix(i) % BUSY) % LOCKS);
        omp_set_lock(&locks[which]);
        CHECK_EQ(BUMP(inside[which]), 0);
        usleep(1);
        __atomic_store_n(&inside[which], 0, __ATOMIC_RELAXED);
        omp_unset_lock(&locks[which]);
    }
}
