/* The shapes of the trees that OpenMP and the native API both run. */
#ifndef BENCH_SCALING_SHAPES_H
#define BENCH_SCALING_SHAPES_H

#include "bench/scaling/kernel.h"

/* The N for which Fibonacci's tree has about this many leaves. */
static inline int fibonacci_with_leaves(long leaves)
{
    int n = 1;
    for (long last = 1, next = 1; next < leaves; n++)
        next += last, last = next - last;
    return n;
}

/* A step of quicksort. Returns the size of the left part, or 0 if this one is now done. */
static inline long work_on_part(uint64_t seed, long size)
{
    enum { CUTOFF = 8, PASS_NS = 2, LEAF_NS = 400 };
    work((double)size * (size <= CUTOFF ? LEAF_NS : PASS_NS));
    return size <= CUTOFF ? 0 : size / 4 + (long)(mix(seed) % (size / 2));
}

enum { MOST_MOVES = 7 };

static inline bool is_legal_move(uint64_t seed, int move)
{
    return mix(seed + move) % 7 < 5 || move == 0;
}

static inline void work_on_element(uint64_t number)
{
    work(5000 + (double)(mix(number) % 20000));
}

#endif
