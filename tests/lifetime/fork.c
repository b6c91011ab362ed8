/* OpenMP goes on working in both processes after fork(). */
#include "tests/harness/helpers.h"

#include <pthread.h>
#include <sys/wait.h>

/* qemu-user and the sanitizers do not themselves survive new threads after a threaded fork. */
#define SKIP_UNDER_TOOLS() SKIP_IF(tap_emulated() || tap_sanitized(), "needs a native build")

static void expect_success(pid_t child)
{
    int status = -1;
    CHECK_EQ(waitpid(child, &status, 0), child);
    CHECK_EQ(status, 0);
}

static void in_forked_child(void (*body)(void))
{
    pid_t child = fork();
    if (child == 0) {
        alarm(20);
        body();
        exit(tap_failed());
    }
    expect_success(child);
}

static void use_teams(void)
{
    check_runtime_works(3);
    check_runtime_works(1);
    check_runtime_works(9);
}

static void use_team_and_fork_again(void)
{
    CHECK_EQ(live_threads(), 1); /* a child that only execs pays for no thread */
    CHECK_EQ(omp_get_max_threads(), tap_threads);
    check_runtime_works(tap_threads);
    in_forked_child(use_teams);
    check_runtime_works(tap_threads);
}

TEST_TEAMS(child_and_grandchild_get_teams)
{
    SKIP_UNDER_TOOLS();
    check_runtime_works(tap_threads);
    in_forked_child(use_team_and_fork_again);
    check_runtime_works(tap_threads);
}

TEST_ALONE(before_the_first_call, "")
{
    in_forked_child(use_teams);
    use_teams();
}

static void use_nested_teams(void)
{
#pragma omp parallel num_threads(2)
    check_runtime_works(3);
}

TEST_ALONE(after_nested_teams_at_the_thread_limit, "OMP_MAX_ACTIVE_LEVELS=2;OMP_THREAD_LIMIT=6")
{
    SKIP_UNDER_TOOLS();
    use_nested_teams();
    in_forked_child(use_nested_teams);
}

static int stop;

static void *keep_busy(void *unused)
{
    while (!PEEK(stop))
        check_runtime_works(2);
    return unused;
}

static void *keep_starting_threads(void *unused)
{
    while (!PEEK(stop)) {
        check_runtime_works(4);
        omp_pause_resource_all(omp_pause_soft);
    }
    return unused;
}

TEST_ALONE(while_other_threads_are_in_regions, "")
{
    SKIP_UNDER_TOOLS();
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, keep_busy, NULL);
    pthread_create(&threads[1], NULL, keep_starting_threads, NULL);
    for (int round = 0; round < tap_size(30, 1000) && !tap_failed(); round++)
        in_forked_child(use_teams);
    RAISE(stop);
    for (int i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
}

static void *sit_in_critical(void *inside)
{
#pragma omp parallel num_threads(2)
#pragma omp critical
    RAISE(*(int *)inside), AWAIT(PEEK(stop));
    return NULL;
}

TEST_ALONE(while_another_thread_is_in_a_critical_section, "")
{
    SKIP_UNDER_TOOLS();
    int inside = 0;
    pthread_t thread;
    pthread_create(&thread, NULL, sit_in_critical, &inside);
    AWAIT(PEEK(inside));
    in_forked_child(use_teams);
    RAISE(stop);
    pthread_join(thread, NULL);
}

TEST_ALONE(a_child_leaves_the_region_that_it_was_forked_in, "")
{
    SKIP_UNDER_TOOLS();
    pid_t child = -1;
#pragma omp parallel num_threads(3)
#pragma omp master
    child = fork();
    alarm(20);
    use_teams();
    if (child)
        expect_success(child);
}

TEST_ALONE(from_inside_a_region, "OMP_MAX_ACTIVE_LEVELS=2")
{
    SKIP_UNDER_TOOLS();
#pragma omp parallel num_threads(3)
    {
        check_runtime_works(2);
        in_forked_child(use_teams);
#pragma omp task
        in_forked_child(use_teams);
    }
}
