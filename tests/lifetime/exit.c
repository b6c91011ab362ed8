/* Teams before main() and after it, and exit() from inside the runtime. */
#include "tests/harness/helpers.h"

#include <pthread.h>

static pthread_key_t key;

static void announce(void *unused)
{
    (void)unused;
    puts("a worker was torn down");
}

static void use_team(const char *when)
{
    if (!getenv("TEAMS_AT_THE_EDGES"))
        return;
    check_runtime_works(3);
#pragma omp parallel num_threads(3)
    pthread_setspecific(key, &key);
    printf("%s ", when);
}

static void handler(void)
{
    use_team("atexit");
}

__attribute__((constructor)) static void before_main(void)
{
    pthread_key_create(&key, announce);
    atexit(handler);
    use_team("constructor");
}

__attribute__((destructor)) static void after_main(void)
{
    use_team("destructor");
}

static void in_main(void)
{
    use_team("main");
}

TEST(teams_work_from_constructor_to_destructor)
{
    struct tap_child child = tap_run_child(in_main, "TEAMS_AT_THE_EDGES=1");
    CHECK_EQ(child.status, 0);
    CHECK_HAS(child.out, "constructor main atexit destructor ");
    CHECK_EQ(strlen(child.out), strlen("constructor main atexit destructor "));
}

static void leave(void)
{
    printf("buffered");
    exit(42);
}

static void exit_from_first_thread(void)
{
#pragma omp parallel
    if (omp_get_thread_num() == 0)
        leave();
}

static void exit_from_last_thread(void)
{
#pragma omp parallel
    {
        if (omp_get_thread_num() == tap_threads - 1) {
#pragma omp critical
            leave();
        }
#pragma omp barrier
    }
}

static void exit_from_a_task(void)
{
    ON_ONE_THREAD_OF_A_TEAM
    for (int i = 0; i < 200; i++) {
#pragma omp task
        if (fibonacci(10) && i == 100)
            leave();
    }
}

TEST_TEAMS(exit_from_inside_a_region)
{
    void (*const bodies[])(void) = {exit_from_first_thread, exit_from_last_thread,
                                    exit_from_a_task};
    for (int i = 0; i < COUNT_OF(bodies); i++) {
        struct tap_child child = tap_run_child(bodies[i], "");
        CHECK_EQ(child.status, 42);
        CHECK_HAS(child.out, "buffered");
    }
}

static void *work_forever(void *started)
{
    for (;; RAISE(*(int *)started))
        check_runtime_works(3);
    return NULL;
}

TEST_ALONE(main_returns_while_another_thread_uses_teams, "")
{
    static int started;
    pthread_t thread;
    pthread_create(&thread, NULL, work_forever, &started);
    pthread_detach(thread);
    AWAIT(PEEK(started));
}

/* Workers that stayed would keep the process alive for ever. */
TEST_ALONE(the_main_thread_ends_with_pthread_exit, "")
{
    SKIP_IF(tap_sanitized(), "a sanitizer may have a thread of its own");
    CHECK_EQ(count_team(4), 4);
    pthread_exit(NULL);
}
