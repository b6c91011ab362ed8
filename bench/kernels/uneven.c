/* Loops whose iterations differ in length, where a cheaper schedule can cost balance. */
#define GROUP "uneven"
#include "bench/kernels/openmp.h"

typedef long profile(long i, long count);

static long rising(long i, long count)
{
    return 4000 * i / count;
}

static long falling(long i, long count)
{
    return rising(count - i, count);
}

static long spikes(long i, long count)
{
    return mix(i) % count < 8 ? 500000 : 20;
}

static long heavy_tail(long i, long count)
{
    return i >= count - 16 ? 500000 : 10;
}

static long heavy_middle(long i, long count)
{
    return i >= count / 2 && i < count / 2 + 16 ? 500000 : 10;
}

static void run_dynamic(long rounds, long count, profile *steps)
{
    for (long round = 0; round < rounds; round++) {
#pragma omp parallel for schedule(dynamic)
        for (long i = 0; i < count; i++)
            work(steps(i, count), i + round);
    }
}

static void run_guided(long rounds, long count, profile *steps)
{
    for (long round = 0; round < rounds; round++) {
#pragma omp parallel for schedule(guided)
        for (long i = 0; i < count; i++)
            work(steps(i, count), i + round);
    }
}

KERNEL(dynamic_rising, 30, "dynamic, iterations rising from 0 to 4 µs")
{
    run_dynamic(size, 1000, rising);
}

KERNEL(dynamic_spikes, 10, "dynamic, tiny iterations with rare ones of 500 µs")
{
    run_dynamic(size, 50000, spikes);
}

KERNEL(dynamic_tail, 6, "dynamic, tiny iterations and then 16 of 500 µs")
{
    run_dynamic(size, 50000, heavy_tail);
}

KERNEL(dynamic_middle, 6, "dynamic, tiny iterations around 16 of 500 µs")
{
    run_dynamic(size, 50000, heavy_middle);
}

KERNEL(guided_rising, 30, "guided, iterations rising from 0 to 4 µs")
{
    run_guided(size, 1000, rising);
}

KERNEL(guided_falling, 25, "guided, iterations falling from 4 µs to 0")
{
    run_guided(size, 1000, falling);
}

KERNEL(guided_spikes, 10, "guided, tiny iterations with rare ones of 500 µs")
{
    run_guided(size, 50000, spikes);
}

KERNEL(nowait_chain, 5000, "static, dynamic and guided loops in turn, all nowait")
{
#pragma omp parallel
    for (long i = 0; i < size; i++) {
#pragma omp for schedule(static) nowait
        for (int j = 0; j < 16; j++)
            work(20L * j, i);
#pragma omp for schedule(dynamic) nowait
        for (int j = 0; j < 16; j++)
            work(20L * j, i + 1);
#pragma omp for schedule(guided) nowait
        for (int j = 0; j < 16; j++)
            work(20L * j, i + 2);
    }
}

KERNEL(nowait_straggler, 50, "one thread pauses while the rest run 1000 nowait loops ahead")
{
#pragma omp parallel
    for (long i = 0; i < size; i++) {
#pragma omp single nowait
        work(500000, i);
        for (int loop = 0; loop < 1000; loop++) {
#pragma omp for schedule(dynamic) nowait
            for (int j = 0; j < 4; j++)
                work(100, loop + j);
        }
#pragma omp barrier
    }
}
