/* Tasks with dependences, all made by one thread. */
#include "bench/scaling/kernel.h"

enum { MOST_COLUMNS = 4096 };

static char cells[2][MOST_COLUMNS][64];

static int columns(int a_core)
{
    return a_core * cores < MOST_COLUMNS ? a_core * cores : MOST_COLUMNS;
}

/* Gauss-Seidel: sweep after sweep over a square of tiles, each after its four neighbours. */
static void sweeps(void)
{
    int side = 3;
    while (side * side < columns(3))
        side++;
    ON_ONE_THREAD_OF_A_TEAM
    for (;;)
        for (int i = side; i < side * (side - 1); i++) {
#pragma omp task depend(inout                                                     \
                        : cells[0][i]) depend(in                                  \
                                              : cells[0][i - 1], cells[0][i + 1]) \
    depend(in                                                                     \
           : cells[0][i - side], cells[0][i + side])
            work(30000);
        }
}

/* The exchanges of a fast Fourier transform. */
static void butterfly(void)
{
    int width = 1 << (31 - __builtin_clz(columns(2)));
    ON_ONE_THREAD_OF_A_TEAM
    for (int step = 0;; step++)
        for (int i = 0, bit = 1 << step % __builtin_ctz(width); i < width; i++) {
#pragma omp task depend(in                                              \
                        : cells[step % 2][i], cells[step % 2][i ^ bit]) \
    depend(out                                                          \
           : cells[1 - step % 2][i])
            work(40000);
        }
}

/* Items are read in order, processed independently and written in order. */
static void pipeline(void)
{
    ON_ONE_THREAD_OF_A_TEAM
    for (int item = 0;; item++) {
        char *buffer = cells[0][item % columns(4)];
#pragma omp task depend(inout : cells[1][0]) depend(out : *buffer)
        work(200);
#pragma omp task depend(inout : *buffer)
        work(150000);
#pragma omp task depend(inout : cells[1][1]) depend(in : *buffer)
        work(200);
    }
}

/* One task writes what two for each core then read. */
static void broadcast(void)
{
    ON_ONE_THREAD_OF_A_TEAM
    for (;;) {
#pragma omp task depend(out : cells[0][0])
        work(2000);
        for (int i = 0; i < 2 * cores; i++) {
#pragma omp task depend(in : cells[0][0])
            work(25000);
        }
    }
}

const struct kernel kernels[] = {
    {"sweeps-30us", sweeps, 2000, ENDLESS},
    {"butterfly-40us", butterfly, 1500, ENDLESS},
    {"pipeline-150us", pipeline, 1500, ENDLESS},
    {"broadcast-25us", broadcast, 1500, ENDLESS},
    {0},
};
