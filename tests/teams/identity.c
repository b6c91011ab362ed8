/* A team's members are lasting OS threads, with their own state and stacks. */
// test-flags: -Wl,--as-needed
#include "tests/harness/helpers.h"

#include <fenv.h>
#include <pthread.h>

static int stamp;
#pragma omp threadprivate(stamp)

TEST_ALONE(a_number_keeps_its_thread_and_its_state, "")
{
    static const int sizes[] = {8, 8, 2, 1, 8, 3, 64, 2, 64, 8};
    static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    pid_t threads[MAX_TEAM] = {0};
    for (int round = 0; round < COUNT_OF(sizes); round++) {
#pragma omp parallel num_threads(sizes[round])
        {
            int me = omp_get_thread_num();
            if (!threads[me]) {
                threads[me] = gettid();
                stamp = 1000 + me;
                fesetround(modes[me % 3]);
            }
            CHECK_EQ(gettid(), threads[me]);
            CHECK_EQ(stamp, 1000 + me);
            CHECK(fegetround() == modes[me % 3] || BY_CLANG); /* libomp copies the primary's */
        }
        if (round % 4 == 3)
            AWAIT(is_asleep(threads[7]));
    }
    CHECK_EQ(threads[0], gettid());
}

TEST_TEAMS(copyin_reaches_every_thread)
{
    for (int round = 0; round < 5; round++) {
        stamp = round;
#pragma omp parallel copyin(stamp)
        CHECK_EQ(stamp--, round);
    }
}

TEST_ALONE(inner_teams_reuse_their_threads, "OMP_MAX_ACTIVE_LEVELS=2")
{
    int threads = 0;
    for (int round = 0; round < 200; round++) {
#pragma omp parallel num_threads(3) if (round % 2)
#pragma omp parallel num_threads(2)
        if (!stamp++)
            BUMP(threads);
    }
    CHECK(threads >= 4 && threads <= 6);
}

static void *measure_stack(void *size)
{
    pthread_attr_t attributes;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstacksize(&attributes, size);
    pthread_attr_destroy(&attributes);
    return NULL;
}

static void check_worker_stacks(size_t least)
{
#pragma omp parallel num_threads(3)
    if (omp_get_thread_num()) {
        size_t size;
        measure_stack(&size);
        CHECK(size >= least && (size < least + (1 << 20) || tap_sanitized()));
        volatile char frame[least / 4 * 3];
        for (size_t i = sizeof frame; i >= 4096; i -= 4096)
            frame[i - 1] = 1;
    }
}

TEST_ALONE(stacks_have_the_size_of_any_pthread, "")
{
    pthread_attr_t attributes;
    size_t usual;
    pthread_attr_init(&attributes);
    pthread_attr_getstacksize(&attributes, &usual);
    check_worker_stacks(usual);
}

TEST_ALONE(stacks_follow_omp_stacksize, "OMP_STACKSIZE=20M")
{
    check_worker_stacks(20 << 20);
}

TEST_ALONE(small_stacks_run_tasks, "OMP_STACKSIZE=128K")
{
    check_runtime_works(3);
}

TEST_ALONE(binding_starts_at_the_first_region, "OMP_PROC_BIND=true;OMP_PLACES=threads")
{
    cpu_set_t parent, own;
    sched_getaffinity(getppid(), sizeof parent, &parent);
    sched_getaffinity(0, sizeof own, &own);
    CHECK(CPU_EQUAL(&parent, &own));
#pragma omp parallel num_threads(2) private(own)
    {
        sched_getaffinity(0, sizeof own, &own);
        CHECK_EQ(CPU_COUNT(&own), 1);
    }
}
