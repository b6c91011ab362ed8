/* A host that loads and unloads the runtime. */
// test-ways: by-name preloaded
// test-flags: -Wl,--as-needed
#include "tests/harness/tap.h"

#include <dlfcn.h>
#include <pthread.h>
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
