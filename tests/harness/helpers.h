/* What many tests need: flags between threads, seeded numbers, and facts about the process. */
#ifndef TESTS_HELPERS_H
#define TESTS_HELPERS_H

#include "tests/harness/tap.h"

#include <omp.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))
/* One thread of a new team runs the next statement, and the others take its tasks. */
#define ON_ONE_THREAD_OF_A_TEAM PRAGMA(omp parallel) PRAGMA(omp single)

enum { MAX_TEAM = 64 };

/* Code from clang gets libomp's behaviour, where that differs from libgomp's. */
#ifdef __clang__
enum { BY_CLANG = true };
#else
enum { BY_CLANG = false };
#endif

/* Counts without ordering anything, and returns the old value. */
#define BUMP(counter) __atomic_fetch_add(&(counter), 1, __ATOMIC_RELAXED)
#define PEEK(flag) __atomic_load_n(&(flag), __ATOMIC_ACQUIRE)
#define RAISE(flag) __atomic_add_fetch(&(flag), 1, __ATOMIC_ACQ_REL)

static inline double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* Gives a wrong ordering time to show itself. Signals do not shorten it. */
static inline void nap(int milliseconds)
{
    struct timespec left = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    while (nanosleep(&left, &left))
        continue;
}

static inline void compute_for(double seconds)
{
    for (double end = now() + seconds; now() < end;)
        continue;
}

/* Waits, out of the runtime's sight, for what must happen. The limit turns a hang into a failure.
 */
#define AWAIT(condition)                                                    \
    ({                                                                      \
        bool met;                                                           \
        for (double end = now() + 20; !(met = (condition)) && now() < end;) \
            usleep(50);                                                     \
        tap_check(met, "waited for " #condition, __FILE__, __LINE__);       \
    })

static inline uint64_t mix(uint64_t x)
{
    for (int round = 0; round < 2; round++)
        x = (x ^ (x >> 32) ^ 0x5bd1e995U) * 0xd6e8feb86659fd93U;
    return x ^ (x >> 32);
}

static inline int random_below(uint64_t *state, int bound)
{
    return (int)(mix(++*state) % (unsigned)bound);
}

/* The text after a field's name in a thread's status file. It lasts until the next call. */
static inline const char *status_text(pid_t thread, const char *field)
{
    static __thread char line[256];
    snprintf(line, sizeof line, "/proc/self/task/%d/status", thread);
    FILE *file = fopen(line, "r");
    while (file && fgets(line, sizeof line, file))
        if (!strncmp(line, field, strlen(field))) {
            fclose(file);
            return line + strlen(field) + strlen(":\t");
        }
    abort();
}

static inline long status_number(pid_t thread, const char *field)
{
    return strtol(status_text(thread, field), NULL, 10);
}

/* How many processors the calling thread may run on. */
static inline int own_cpus(void)
{
    cpu_set_t cpus;
    return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : -1;
}

static inline long live_threads(void)
{
    return status_number(getpid(), "Threads");
}

static inline bool is_asleep(pid_t thread)
{
    return *status_text(thread, "State") == 'S';
}

static inline int count_team(int size)
{
    int members = 0;
#pragma omp parallel num_threads(size)
    BUMP(members);
    return members;
}

static inline long fibonacci(int n)
{
    if (n < 2)
        return n;
    long a, b;
#pragma omp task shared(a)
    a = fibonacci(n - 1);
#pragma omp task shared(b)
    b = fibonacci(n - 2);
#pragma omp taskwait
    return a + b;
}

/* Uses each part of the runtime once, on a team of this size. */
static inline void check_runtime_works(int size)
{
    int members = 0, sum = 0, chain = 0;
    long double wide = 0;
#pragma omp parallel num_threads(size)
    {
#pragma omp critical
        members++;
#pragma omp atomic
        wide += 1;
#pragma omp for schedule(dynamic) reduction(+ : sum)
        for (int i = 0; i < 100; i++)
            sum += i;
#pragma omp single
        {
            for (int i = 0; i < 20; i++) {
#pragma omp task depend(inout : chain)
                CHECK_EQ(chain++, i);
            }
            CHECK_EQ(fibonacci(10), 55);
        }
    }
    CHECK_EQ(members, size);
    CHECK_EQ(wide, size);
    CHECK_EQ(sum, 4950);
    CHECK_EQ(chain, 20);
}

#endif
