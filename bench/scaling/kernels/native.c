/* The native API. Each kernel has the shape of one in tasks.c or twins.c, so compare them. */
#include "bench/scaling/kernels/shapes.h"

#include <fj.h>

#define UNUSED __attribute__((unused))

FJ_ACTION(work_for, double, ns)
{
    work(ns);
}

FJ_ACTION(lopsided, int, n)
{
    if (n < 2) {
        work(300);
        return;
    }
    fj_handle(lopsided) left = fj_fork(lopsided, n - 1);
    lopsided(n - 2);
    fj_join(lopsided, left);
}

static void fibonacci_300ns(void)
{
    for (;;)
        lopsided(fibonacci_with_leaves(600L * cores));
}

FJ_ACTION(split, uint64_t, seed, long, size)
{
    long left = work_on_part(seed, size);
    if (left) {
        fj_spawn(split, 2 * seed, left);
        fj_spawn(split, 2 * seed + 1, size - left);
    }
}

static void uneven_split(void)
{
    for (uint64_t round = 1;; round++) {
        fj_group_begin(FJ_RUN_ALL);
        split(round << 32, 400L * cores);
        fj_group_end();
    }
}

FJ_ACTION(search, uint64_t, seed, int, depth)
{
    fj_handle(search) moves[MOST_MOVES];
    int count = 0;
    work(1500);
    for (int move = 0; depth > 0 && move < MOST_MOVES; move++)
        if (is_legal_move(seed, move))
            moves[count++] = fj_fork(search, mix(seed) + 8 * move, depth - 1);
    while (count > 0)
        fj_join(search, moves[--count]);
}

static void bushy_search(void)
{
    for (uint64_t round = 0;; round++)
        search(round, 7);
}

FJ_ACTION(element, uint64_t, number)
{
    work_on_element(number);
}

static void list_walk(void)
{
    fj_group_begin(FJ_RUN_ALL);
    for (uint64_t i = 0;; i++) {
        work(30);
        fj_spawn(element, i);
    }
}

FJ_ACTION(produce)
{
    for (int i = 0; i < 200; i++)
        fj_spawn(work_for, 3000);
}

static void spawned_producers(void)
{
    for (;;) {
        fj_group_begin(FJ_RUN_ALL);
        for (int i = 0; i < (cores + 7) / 8; i++)
            fj_spawn(produce);
        fj_group_end();
    }
}

static void work_on_each(size_t first, size_t end, void *ns)
{
    for (; first < end; first++)
        work(*(double *)ns);
}

static void run_inner_loops(size_t first, size_t end, UNUSED void *unused)
{
    for (; first < end; first++)
        fj_for(0, 2 * cores, work_on_each, &(double){4000}); /* as with grainsize(4) */
}

static void nested_loops(void)
{
    for (;;)
        fj_for(0, 12, run_inner_loops, NULL);
}

static void loop_2us(void)
{
    for (;;)
        fj_for(0, 16 * cores, work_on_each, &(double){2000});
}

FJ_ACTION(tree, long, leaves, double, leaf_ns)
{
    if (leaves == 1) {
        work(leaf_ns);
        return;
    }
    fj_handle(tree) left = fj_fork(tree, leaves / 2, leaf_ns);
    tree(leaves - leaves / 2, leaf_ns);
    fj_join(tree, left);
}

static void tree_1us(void)
{
    for (;;)
        tree(128L * cores, 1000);
}

static void shallow_trees_5us(void)
{
    for (;;)
        tree(4L * cores, 5000);
}

void warm_up(void)
{
    for (int i = 0; i < 3; i++)
        fj_for(0, 16 * cores, work_on_each, &(double){5000});
}

const struct kernel kernels[] = {
    {"fibonacci-300ns", fibonacci_300ns, 700, ENDLESS},
    {"uneven-split", uneven_split, 1000, ENDLESS},
    {"bushy-search", bushy_search, 1000, ENDLESS},
    {"list-walk-15us", list_walk, 1000, ENDLESS},
    {"spawned-producers-3us", spawned_producers, 700, ENDLESS},
    {"nested-loops", nested_loops, 700, ENDLESS},
    {"loop-2us", loop_2us, 1000, ENDLESS},
    {"tree-1us", tree_1us, 1000, ENDLESS},
    {"shallow-trees-5us", shallow_trees_5us, 1000, ENDLESS},
    {0},
};
