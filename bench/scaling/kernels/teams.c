/* Regions, barriers and the constructs that one thread runs for all. */
#include "bench/scaling/kernel.h"

/* A solver's step: short regions with a little serial work between them. */
static void solver_steps(void)
{
    for (long sum = 0;;) {
#pragma omp parallel for schedule(static)
        for (int i = 0; i < cores; i++)
            work(6000);
        work(300);
#pragma omp parallel for schedule(static) reduction(+ : sum)
        for (int i = 0; i < cores; i++) {
            work(3000);
            sum += i;
        }
    }
}

static void uneven_barriers(void)
{
#pragma omp parallel
    for (uint64_t dice = (uint64_t)omp_get_thread_num() << 32;;) {
        work(2000 + random_below(&dice, 1000));
#pragma omp barrier
    }
}

static void copyprivate(void)
{
#pragma omp parallel
    for (;;) {
        int length;
#pragma omp single copyprivate(length)
        length = 4000;
        work(length);
    }
}

static void singles_nowait(void)
{
#pragma omp parallel
    for (;;) {
        for (int i = 0; i < 8; i++) {
            work(1000);
#pragma omp single nowait
            work(200);
        }
#pragma omp barrier
    }
}

const struct kernel kernels[] = {
    {"solver-steps", solver_steps, 300, ENDLESS},
    {"uneven-barriers", uneven_barriers, 200, ENDLESS},
    {"copyprivate", copyprivate, 300, ENDLESS},
    {"singles-nowait", singles_nowait, 300, ENDLESS},
    {0},
};
