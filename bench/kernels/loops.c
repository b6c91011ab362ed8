/* The cost of each loop schedule, with next to no work in the iterations. */
#define GROUP "loops"
#include "bench/kernels/openmp.h"

KERNEL(static, 100000, "short static loops")
{
#pragma omp parallel
    for (long i = 0; i < size; i++) {
#pragma omp for schedule(static)
        for (int j = 0; j < 32; j++)
            tally(i ^ j);
    }
}

KERNEL(dynamic, 3000000, "one long loop, dynamic,1")
{
#pragma omp parallel for schedule(dynamic)
    for (long i = 0; i < size; i++)
        tally(i);
}

KERNEL(dynamic_16, 40000000, "one long loop, dynamic,16")
{
#pragma omp parallel for schedule(dynamic, 16)
    for (long i = 0; i < size; i++)
        tally(i);
}

KERNEL(monotonic, 3000000, "one long loop, monotonic:dynamic over unsigned long long")
{
#pragma omp parallel for schedule(monotonic : dynamic)
    for (unsigned long long i = 0; i < (unsigned long long)size; i++)
        tally(i);
}

KERNEL(runtime, 12000000, "one long loop, schedule(runtime) set to static,1")
{
    require_setting("OMP_SCHEDULE", "static,1");
#pragma omp parallel for schedule(runtime)
    for (long i = 0; i < size; i++)
        tally(i);
}

KERNEL(dynamic_short, 40000, "dynamic loops of 32 iterations")
{
#pragma omp parallel
    for (long i = 0; i < size; i++) {
#pragma omp for schedule(dynamic)
        for (int j = 0; j < 32; j++)
            tally(i ^ j);
    }
}

KERNEL(guided, 40000, "guided loops of 256 iterations")
{
#pragma omp parallel
    for (long i = 0; i < size; i++) {
#pragma omp for schedule(guided)
        for (int j = 0; j < 256; j++)
            tally(i ^ j);
    }
}

/* The checksum covers who ran each iteration: a runtime that dealt them out in blocks would skip
   the hand-overs that are being timed. */
void take_turns(long count, __attribute__((unused)) int threads)
{
    uint64_t state = 0;
#pragma omp parallel for ordered schedule(static, 1) num_threads(threads)
    for (long i = 0; i < count; i++) {
        int misplaced = i % omp_get_num_threads() != omp_get_thread_num();
#pragma omp ordered
        state = mix(state + i + misplaced);
    }
    tally(state);
}

KERNEL(ordered_static, 200000, "ordered, static,1")
{
    take_turns(size, omp_get_max_threads());
}

KERNEL(ordered_dynamic, 120000, "ordered, dynamic,1, after 300 ns of work")
{
    uint64_t state = 0;
#pragma omp parallel for ordered schedule(dynamic)
    for (long i = 0; i < size; i++) {
        uint64_t value = spin(300, i);
#pragma omp ordered
        state = mix(state + value);
    }
    tally(state);
}

KERNEL(doacross_chain, 250000, "doacross in which each iteration needs the last, dynamic,1")
{
    uint64_t state = 0;
#pragma omp parallel for ordered(1) schedule(dynamic)
    for (long i = 0; i < size; i++) {
#pragma omp ordered depend(sink : i - 1)
        state = mix(state + i);
#pragma omp ordered depend(source)
    }
    tally(state);
}

KERNEL(doacross_grid, 2000, "doacross wavefront over rows of 512 cells")
{
    enum { WIDTH = 512 };
    uint64_t(*grid)[WIDTH + 1] = allocate(size + 1, sizeof *grid);
    start_clock();
#pragma omp parallel for ordered(2) schedule(static, 1)
    for (long i = 1; i <= size; i++) {
        for (long j = 1; j <= WIDTH; j++) {
#pragma omp ordered depend(sink : i - 1, j) depend(sink : i, j - 1)
            grid[i][j] = mix(grid[i - 1][j] + 3 * grid[i][j - 1]);
#pragma omp ordered depend(source)
        }
    }
    tally(grid[size][WIDTH]);
    stop_clock();
    free(grid);
}

KERNEL(scan, 20000, "prefix sums of 256 numbers with the scan directive")
{
    uint64_t sums[256];
    for (long i = 0; i < size; i++) {
        uint64_t sum = 0;
#pragma omp parallel for reduction(inscan, + : sum)
        for (int j = 0; j < 256; j++) {
            sum += i ^ j;
#pragma omp scan inclusive(sum)
            sums[j] = sum;
        }
        tally(sums[i % 256]);
    }
}
