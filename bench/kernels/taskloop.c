/* taskloop with each way to cut it up. */
#define GROUP "taskloop"
#include "bench/kernels/openmp.h"

KERNEL(default, 20000, "short loops with no clause")
{
#pragma omp parallel
#pragma omp single
    for (long i = 0; i < size; i++) {
#pragma omp taskloop
        for (int j = 0; j < 64; j++)
            work(20, i + j);
    }
}

KERNEL(grainsize_1, 1500, "loops of 100 tasks of one tiny iteration")
{
#pragma omp parallel
#pragma omp single
    for (long i = 0; i < size; i++) {
#pragma omp taskloop grainsize(1)
        for (int j = 0; j < 100; j++)
            work(20, i + j);
    }
}

KERNEL(long, 2000000, "one long loop with grainsize(32), over unsigned long long")
{
#pragma omp parallel
#pragma omp single
#pragma omp taskloop grainsize(32)
    for (unsigned long long i = 0; i < (unsigned long long)size; i++)
        work(20, i);
}

KERNEL(num_tasks, 4000, "collapsed loops with num_tasks(16) and lastprivate")
{
#pragma omp parallel
#pragma omp single
    for (long i = 0; i < size; i++) {
        uint64_t last = 0;
#pragma omp taskloop num_tasks(16) collapse(2) lastprivate(last)
        for (int row = 0; row < 16; row++) {
            for (int column = 0; column < 16; column++) {
                last = spin(20, i + 16L * row + column);
                tally(last);
            }
        }
        tally(mix(last));
    }
}

KERNEL(nogroup, 3000, "pairs of nogroup loops, then taskwait")
{
#pragma omp parallel
#pragma omp single
    for (long i = 0; i < size; i++) {
        for (int half = 0; half < 2; half++) {
#pragma omp taskloop nogroup grainsize(4)
            for (int j = 0; j < 64; j++)
                work(50, i + j + half);
        }
#pragma omp taskwait
    }
}

KERNEL(reduction, 4000, "loops of 16 tasks with a reduction")
{
#pragma omp parallel
#pragma omp single
    for (long i = 0; i < size; i++) {
        uint64_t sum = 0;
#pragma omp taskloop num_tasks(16) reduction(+ : sum)
        for (int j = 0; j < 256; j++)
            sum += spin(20, i + j);
        tally(mix(sum));
    }
}

KERNEL(nested, 150, "a taskloop in each iteration of another")
{
#pragma omp parallel
#pragma omp single
    for (long i = 0; i < size; i++) {
#pragma omp taskloop grainsize(1)
        for (int row = 0; row < 32; row++) {
#pragma omp taskloop grainsize(2)
            for (int column = 0; column < 64; column++)
                work(50, i + 64L * row + column);
        }
    }
}

KERNEL(falling, 60, "100 tasks falling from 20 µs to 0")
{
#pragma omp parallel
#pragma omp single
    for (long i = 0; i < size; i++) {
#pragma omp taskloop grainsize(1)
        for (long j = 0; j < 100; j++)
            work(200 * (100 - j), i);
    }
}

KERNEL(all_threads, 10000, "every thread runs loops of its own")
{
#pragma omp parallel for
    for (long i = 0; i < size; i++) {
#pragma omp taskloop num_tasks(16)
        for (int j = 0; j < 64; j++)
            work(20, i + j);
    }
}
