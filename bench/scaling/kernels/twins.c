/* OpenMP's forms of the native kernels that tasks.c lacks, under the same names. */
#include "bench/scaling/kernel.h"

static void spawned_producers(void)
{
    ON_ONE_THREAD_OF_A_TEAM
    for (;;) {
#pragma omp taskgroup
        for (int producer = 0; producer < (cores + 7) / 8; producer++) {
#pragma omp task
            for (int i = 0; i < 200; i++) {
#pragma omp task
                work(3000);
            }
        }
    }
}

static void loop_2us(void)
{
    ON_ONE_THREAD_OF_A_TEAM
    for (;;) {
#pragma omp taskloop grainsize(1)
        for (int i = 0; i < 16 * cores; i++)
            work(2000);
    }
}

static void tree(long leaves, double leaf_ns)
{
    if (leaves == 1) {
        work(leaf_ns);
        return;
    }
#pragma omp task
    tree(leaves / 2, leaf_ns);
    tree(leaves - leaves / 2, leaf_ns);
#pragma omp taskwait
}

static void tree_1us(void)
{
    ON_ONE_THREAD_OF_A_TEAM
    for (;;)
        tree(128L * cores, 1000);
}

static void shallow_trees_5us(void)
{
    ON_ONE_THREAD_OF_A_TEAM
    for (;;)
        tree(4L * cores, 5000);
}

static void producer_2us(void)
{
    ON_ONE_THREAD_OF_A_TEAM
    for (;;) {
#pragma omp task
        work(2000);
    }
}

const struct kernel kernels[] = {
    {"spawned-producers-3us", spawned_producers, 700, ENDLESS},
    {"loop-2us", loop_2us, 1000, ENDLESS},
    {"tree-1us", tree_1us, 1000, ENDLESS},
    {"shallow-trees-5us", shallow_trees_5us, 1000, ENDLESS},
    {"producer-2us", producer_2us, 1000, ENDLESS},
    {0},
};
