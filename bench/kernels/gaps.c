/* Short parallel phases between serial ones, which test when idle threads sleep and how fast they
   wake. The gaps are timed too, as a user would time them. */
#define GROUP "gaps"
#include "bench/kernels/openmp.h"

#include <unistd.h>

enum { PIECES = 64 };

/* Each region holds a quarter as much work as the gap before it. */
static void alternate(long rounds, long gap)
{
    for (long round = 0; round < rounds; round++) {
        work(gap, round);
#pragma omp parallel for
        for (int i = 0; i < PIECES; i++)
            work(gap / 4 / PIECES, round + i);
    }
}

#define GAP(name, steps)                                                 \
    KERNEL(serial_##name, 35000000 / (steps), "regions " #name " apart") \
    {                                                                    \
        alternate(size, steps);                                          \
    }

GAP(10us, 10000)
GAP(50us, 50000)
GAP(200us, 200000)
GAP(1ms, 1000000)
GAP(5ms, 5000000)

KERNEL(blocked, 30, "regions between which the program sleeps for 1 ms")
{
    for (long round = 0; round < size; round++) {
        usleep(1000);
#pragma omp parallel for
        for (int i = 0; i < PIECES; i++)
            work(3000, round + i);
    }
}

KERNEL(task_bursts, 150, "bursts of 16 tasks of 10 µs, 200 µs apart")
{
#pragma omp parallel
#pragma omp single
    for (long round = 0; round < size; round++) {
        work(200000, round);
        for (int i = 0; i < 16; i++) {
#pragma omp task
            work(10000, round + i);
        }
#pragma omp taskwait
    }
}

KERNEL(task_overlap, 200, "a lone task of 100 µs beside its busy parent, 100 µs apart")
{
#pragma omp parallel
#pragma omp single
    for (long round = 0; round < size; round++) {
        work(100000, round);
#pragma omp task
        work(100000, round + 1);
        work(100000, round + 2);
#pragma omp taskwait
    }
}
