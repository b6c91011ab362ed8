/* Whole algorithms that explore trees of unknown shape. */
#define GROUP "algorithms"
#include "bench/kernels/openmp.h"

#include <limits.h>
#include <stdatomic.h>

enum { CITIES = 13 };

static int distance[CITIES][CITIES], nearest[CITIES];
static atomic_int shortest;

/* `bound` is the length so far plus the cheapest way into each city still to enter. */
static void extend_tour(int city, unsigned visited, int bound)
{
    int best = atomic_load_explicit(&shortest, memory_order_relaxed);
    if (visited == (1U << CITIES) - 1) {
        int length = bound - nearest[0] + distance[city][0];
        while (length < best && !atomic_compare_exchange_weak(&shortest, &best, length))
            ;
        return;
    }
    for (int next = 1; next < CITIES; next++) {
        int raised = bound - nearest[next] + distance[city][next];
        if (!(visited >> next & 1) && raised < best) {
#pragma omp task
            extend_tour(next, visited | 1U << next, raised);
        }
    }
#pragma omp taskwait
}

KERNEL(branch_and_bound, 10, "shortest tours of 13 cities, with a task for every branch")
{
    for (long map = 0; map < size; map++) {
        int bound = 0;
        for (int to = 0; to < CITIES; to++) {
            nearest[to] = INT_MAX;
            for (int from = 0; from < CITIES; from++) {
                distance[from][to] = 1 + (int)(mix((map * CITIES + from) * CITIES + to) % 1000);
                if (from != to && distance[from][to] < nearest[to])
                    nearest[to] = distance[from][to];
            }
            bound += nearest[to];
        }
        shortest = INT_MAX;
#pragma omp parallel
#pragma omp single
        extend_tour(0, 1, bound);
        tally(mix(shortest));
    }
}

enum { QUEENS = 10 };

static long place_queens(unsigned columns, unsigned rising, unsigned falling)
{
    if (columns == (1U << QUEENS) - 1)
        return 1;
    long counts[QUEENS] = {0}, total = 0;
    for (int i = 0; i < QUEENS; i++) {
        unsigned queen = 1U << i;
        if (!((columns | rising | falling) & queen)) {
#pragma omp task shared(counts)
            counts[i] =
                place_queens(columns | queen, (rising | queen) << 1, (falling | queen) >> 1);
        }
    }
#pragma omp taskwait
    for (int i = 0; i < QUEENS; i++)
        total += counts[i];
    return total;
}

KERNEL(queens, 6, "ten queens, with a task for every placement")
{
#pragma omp parallel
#pragma omp single
    for (long i = 0; i < size; i++)
        tally(place_queens(0, 0, 0));
}

/* A node has four children with a chance just under a quarter, so most subtrees are tiny and a few
   are huge. */
static void grow(uint64_t node)
{
    node = mix(spin(100, node));
    tally(node);
    if (node % 1000 >= 248)
        return;
    for (int i = 0; i < 4; i++) {
#pragma omp task
        grow(node + i);
    }
#pragma omp taskwait
}

KERNEL(unbalanced_tree, 2500, "a random tree with a few huge subtrees, 100 ns a node")
{
#pragma omp parallel
#pragma omp single
    for (long i = 0; i < size; i++) {
#pragma omp task
        grow(i);
    }
}
