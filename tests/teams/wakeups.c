/* No sleep has a timer, so a lost wake-up hangs these cases. */
// test-deadline: 900
#include "tests/harness/helpers.h"

#include <dlfcn.h>

#define PASSIVE "OMP_WAIT_POLICY=passive"

/* Varies where in its steps a sleeper is when the wake-up comes. */
static void dawdle(uint64_t seed)
{
    for (volatile uint64_t left = mix(seed) % 512; left > 0; left--)
        continue;
}

TEST_ALONE(every_region_starts_and_ends, PASSIVE)
{
    long regions = tap_size(50000, 2000000), members = 0;
    for (long i = 0; i < regions; i++) {
        dawdle((uint64_t)i);
#pragma omp parallel num_threads(2)
        BUMP(members);
    }
    CHECK_EQ(members, 2 * regions);
}

TEST_TEAMS_ALONE(teams_that_grow_and_shrink_wake_whole, PASSIVE)
{
    uint64_t state = 0;
    for (long i = tap_size(10000, 400000) / tap_threads; i > 0; i--) {
        int size = 1 + random_below(&state, tap_threads);
        CHECK_EQ(count_team(size), size);
    }
}

TEST_TEAMS_ALONE(every_barrier_releases_everybody, PASSIVE)
{
    long rounds = tap_size(20000, 800000) / tap_threads, arrivals = 0;
#pragma omp parallel
    for (long round = 1; round <= rounds; round++) {
        dawdle((uint64_t)BUMP(arrivals));
#pragma omp barrier
        CHECK(PEEK(arrivals) >= round * tap_threads);
    }
}

static bool clock_stands_still;

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int clock_gettime(clockid_t clock, struct timespec *time)
{
    static __typeof__(clock_gettime) *real;
    if (PEEK(clock_stands_still) && gettid() != getpid()) {
        *time = (struct timespec){1000, 0};
        return 0;
    }
    if (!PEEK(real))
        __atomic_store_n(&real, dlsym(RTLD_NEXT, "clock_gettime"), __ATOMIC_RELEASE);
    return PEEK(real)(clock, time);
}

TEST_TEAMS_ALONE(waiters_sleep_though_their_clock_stands_still, "")
{
    SKIP_IF(tap_emulated() || tap_sanitized(), "replaces the clock");
    pid_t threads[MAX_TEAM] = {0};
    clock_stands_still = true;
#pragma omp parallel
    threads[omp_get_thread_num()] = gettid();
    CHECK_EQ(threads[0], getpid());
    for (int i = 1; i < tap_threads; i++)
        AWAIT(is_asleep(threads[i]));
}
