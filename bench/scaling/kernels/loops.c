/* Worksharing loops. */
#include "bench/scaling/kernel.h"

/* The rows of a triangular matrix, longest first. */
static void triangle(void)
{
    int rows = 150 * cores;
#pragma omp parallel
    for (;;) {
#pragma omp for schedule(dynamic)
        for (int i = 0; i < rows; i++)
            work(20 + 2000.0 * (rows - i) / rows);
    }
}

/* The vertices of a graph, of which one in a hundred is a hub. */
static void hubs(void)
{
    for (;;) {
#pragma omp parallel for schedule(dynamic, 4)
        for (int i = 0; i < 800 * cores; i++)
            work(mix(i) % 100 == 0 ? 10000 : 100);
    }
}

static void nowait_chain(void)
{
#pragma omp parallel
    for (;;) {
        for (int loop = 0; loop < 6; loop++) {
#pragma omp for schedule(dynamic) nowait
            for (int i = 0; i < 8 * cores; i++)
                work(2000);
        }
#pragma omp barrier
    }
}

static void guided_rising(void)
{
    int count = 100 * cores;
#pragma omp parallel
    for (;;) {
#pragma omp for schedule(guided, 2)
        for (int i = 0; i < count; i++)
            work(200 + 800.0 * i / count);
    }
}

/* Blocks are compressed in parallel and written in order. */
static void ordered_output(void)
{
#pragma omp parallel for schedule(dynamic) ordered
    for (int i = 0; i < 1 << 30; i++) {
        work(40000 + (double)(mix(i) % 4000));
#pragma omp ordered
        work(50);
    }
}

static void wavefront(void)
{
#pragma omp parallel
    for (;;) {
#pragma omp for schedule(static, 1) ordered(2)
        for (int i = 0; i < 2 * cores; i++)
            for (int j = 0; j < 2 * cores; j++) {
#pragma omp ordered depend(sink : i - 1, j)
                work(1500);
#pragma omp ordered depend(source)
            }
    }
}

const struct kernel kernels[] = {
    {"triangle-1us", triangle, 600, ENDLESS},
    {"hubs", hubs, 600, ENDLESS},
    {"nowait-chain-2us", nowait_chain, 500, ENDLESS},
    {"guided-rising", guided_rising, 400, ENDLESS},
    {"ordered-40us", ordered_output, 500, ENDLESS},
    {"wavefront", wavefront, 700, ENDLESS},
    {0},
};
