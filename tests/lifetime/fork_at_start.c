/* A fork() while another thread is in the middle of the process's first OpenMP call. */
// test-flags: -rdynamic
// test-needs: native
#include "tests/harness/helpers.h"

#include <pthread.h>
#include <sys/wait.h>

static int is_starting, has_forked;

/* The runtime calls this as it starts, which makes it a place to hold that thread. */
void *ompt_start_tool(unsigned version, const char *runtime)
{
    (void)version, (void)runtime;
    RAISE(is_starting);
    AWAIT(PEEK(has_forked));
    return NULL;
}

static void *use_team(void *unused)
{
    check_runtime_works(2);
    return unused;
}

TEST_ALONE(the_child_starts_the_runtime_itself, "")
{
    int status = -1;
    pthread_t thread;
    pthread_create(&thread, NULL, use_team, NULL);
    CHECK(AWAIT(PEEK(is_starting)));
    pid_t child = fork();
    RAISE(has_forked);
    if (child == 0) {
        alarm(20);
        use_team(NULL);
        _exit(tap_failed());
    }
    pthread_join(thread, NULL);
    CHECK_EQ(waitpid(child, &status, 0), child);
    CHECK_EQ(status, 0);
}
