/* Tasks without dependences. */
#include "bench/scaling/kernels/shapes.h"

/* Fibonacci's lopsided tree, in which the parent makes the second call itself. */
static void lopsided(int n, double leaf_ns)
{
    if (n < 2) {
        work(leaf_ns);
        return;
    }
#pragma omp task
    lopsided(n - 1, leaf_ns);
    lopsided(n - 2, leaf_ns);
#pragma omp taskwait
}

static void fibonacci_300ns(void)
{
    ON_ONE_THREAD_OF_A_TEAM
    for (;;)
        lopsided(fibonacci_with_leaves(600L * cores), 300);
}

/* Quicksort's shape: a serial pass, an uneven split, and no wait but the group's. */
static void split(uint64_t seed, long size)
{
    long left = work_on_part(seed, size);
    if (!left)
        return;
#pragma omp task
    split(2 * seed, left);
#pragma omp task
    split(2 * seed + 1, size - left);
}

static void uneven_split(void)
{
    ON_ONE_THREAD_OF_A_TEAM
    for (uint64_t round = 1;; round++) {
#pragma omp taskgroup
        split(round << 32, 400L * cores);
    }
}

/* A search in which each node tries up to seven moves. */
static void search(uint64_t seed, int depth)
{
    work(1500);
    for (int move = 0; depth > 0 && move < MOST_MOVES; move++)
        if (is_legal_move(seed, move)) {
#pragma omp task
            search(mix(seed) + 8 * move, depth - 1);
        }
#pragma omp taskwait
}

static void bushy_search(void)
{
    ON_ONE_THREAD_OF_A_TEAM
    for (uint64_t round = 0;; round++)
        search(round, 7);
}

/* One thread walks a list, and makes a task for each element. */
static void list_walk(void)
{
    ON_ONE_THREAD_OF_A_TEAM
    for (uint64_t i = 0;; i++) {
        work(30);
#pragma omp task
        work_on_element(i);
    }
}

/* An eighth of the team makes tasks for all of it. */
static void few_producers(void)
{
#pragma omp parallel
    for (;;) {
        for (int i = 0; omp_get_thread_num() % 8 == 0 && i < 200; i++) {
#pragma omp task
            work(3000);
        }
#pragma omp barrier
    }
}

static void nested_taskloops(void)
{
    ON_ONE_THREAD_OF_A_TEAM
    for (;;) {
#pragma omp taskloop num_tasks(12)
        for (int i = 0; i < 12; i++) {
#pragma omp taskloop grainsize(4)
            for (int j = 0; j < 8 * cores; j++)
                work(1000);
        }
    }
}

const struct kernel kernels[] = {
    {"fibonacci-300ns", fibonacci_300ns, 700, ENDLESS},
    {"uneven-split", uneven_split, 1000, ENDLESS},
    {"bushy-search", bushy_search, 1000, ENDLESS},
    {"list-walk-15us", list_walk, 1000, ENDLESS},
    {"few-producers-3us", few_producers, 700, ENDLESS},
    {"nested-taskloops", nested_taskloops, 700, ENDLESS},
    {0},
};
