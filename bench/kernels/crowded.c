/* Nested teams, and teams with four times as many threads as the run is meant to use. */
#define GROUP "crowded"
#include "bench/kernels/openmp.h"

#include <err.h>
#include <pthread.h>

#define CROWD (4 * omp_get_max_threads())

static void nest_loops(long size, int levels, long steps)
{
    omp_set_max_active_levels(levels);
#pragma omp parallel for
    for (long i = 0; i < size; i++) {
#pragma omp parallel for num_threads(2)
        for (int j = 0; j < 8; j++)
            work(steps, i + j);
    }
}

KERNEL(nested_inactive, 200000, "inner regions that get one thread")
{
    nest_loops(size, 1, 10);
}

KERNEL(nested, 400, "inner regions of two threads")
{
    nest_loops(size, 2, 1000);
}

KERNEL(nested_in_tasks, 400, "tasks that each open a region of two threads")
{
    omp_set_max_active_levels(2);
#pragma omp parallel
#pragma omp single
    for (long i = 0; i < size; i++) {
#pragma omp task
#pragma omp parallel for num_threads(2)
        for (int j = 0; j < 8; j++)
            work(1000, i + j);
    }
}

KERNEL(regions, 1500, "short regions of a crowd")
{
    for (long i = 0; i < size; i++) {
#pragma omp parallel for num_threads(CROWD)
        for (int j = 0; j < 64; j++)
            work(100, i + j);
    }
}

KERNEL(dynamic, 2000, "dynamic loops and their barriers in a crowd")
{
#pragma omp parallel num_threads(CROWD)
    for (long i = 0; i < size; i++) {
#pragma omp for schedule(dynamic)
        for (int j = 0; j < 64; j++)
            work(200, i + j);
    }
}

KERNEL(critical, 150000, "a critical section in a crowd")
{
    uint64_t sum = 0;
#pragma omp parallel for num_threads(CROWD)
    for (long i = 0; i < size; i++) {
        uint64_t value = spin(100, i);
#pragma omp critical
        sum += spin(50, value);
    }
    tally(sum);
}

KERNEL(ordered, 5000, "an ordered loop in a crowd")
{
    take_turns(size, CROWD);
}

KERNEL(fib, 2, "fib(22) with a task for every call, in a crowd")
{
#pragma omp parallel num_threads(CROWD)
#pragma omp single
    for (long i = 0; i < size; i++)
        tally(fib(22));
}

static void *open_regions(void *size)
{
    for (long i = 0; i < *(long *)size; i++) {
#pragma omp parallel for
        for (int j = 0; j < 64; j++)
            work(300, i + j);
    }
    return NULL;
}

KERNEL(application_threads, 500, "four application threads, each with a whole team")
{
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) {
        if (pthread_create(&threads[i], NULL, open_regions, &size))
            errx(1, "cannot create a thread");
    }
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
}
