/* A host that loads and unloads the runtime. */
// test-ways: by-name preloaded
// test-flags: -Wl,--as-needed
#include "tests/harness/tap.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static void join_in(void *members)
{
    __atomic_fetch_add((int *)members, 1, __ATOMIC_RELAXED);
}

static void *load_use_unload(void *unused)
{
    void *library = dlopen("libgomp.so.1", RTLD_NOW);
    CHECK(library);
    if (!library)
        return unused;
    void (*parallel)(void (*)(void *), void *, unsigned, unsigned) =
        dlsym(library, "GOMP_parallel");
    CHECK(tap_is_runtime_under_test(parallel));
    int members = 0;
    parallel(join_in, &members, 2, 0);
    CHECK_EQ(members, 2);
    CHECK_EQ(dlclose(library), 0);
    usleep(5000); /* for a spinning worker to trip over unmapped code */
    return unused;
}

TEST_ALONE(workers_survive_dlclose, "OMP_WAIT_POLICY=active")
{
    for (int round = 0; round < 5; round++)
        load_use_unload(NULL);
}

TEST_ALONE(threads_end_after_dlclose, "")
{
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, load_use_unload, NULL);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
}

static void *runtime;
static int handlers_run;

static void use_the_runtime(void)
{
    int (*max_threads)(void) = dlsym(runtime, "omp_get_max_threads");
    int (*in_parallel)(void) = dlsym(runtime, "omp_in_parallel");
    handlers_run += max_threads() == 3 && !in_parallel();
}

/* Without a preload they are older than the runtime's own, and so run in the midst of those. */
TEST_ALONE(the_hosts_fork_handlers_may_make_the_first_calls, "OMP_NUM_THREADS=3")
{
    SKIP_IF(tap_emulated() || tap_sanitized(), "needs a native build");
    int status = -1;
    pthread_atfork(use_the_runtime, use_the_runtime, use_the_runtime);
    runtime = dlopen("libgomp.so.1", RTLD_NOW);
    pid_t child = fork();
    alarm(20);
    CHECK_EQ(handlers_run, 2);
    load_use_unload(NULL);
    CHECK(child == 0 || (waitpid(child, &status, 0) == child && status == 0));
}
