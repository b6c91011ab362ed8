// The kernels for which oneTBB and libfj run the same source. The file that
// includes this defines task_group, and invoke for functions with no result.
#ifndef BENCH_NATIVE_RECURSIONS_HH
#define BENCH_NATIVE_RECURSIONS_HH

#include "bench/native/kernels.h"

#include <algorithm>

static inline long ten_way_tree(long first, long leaves)
{
    if (leaves == 1)
        return leaf_value(first);
    long found[WAYS], total = 0, each = (leaves + WAYS - 1) / WAYS;
    int count = 0;
    task_group children;
    for (long at = 0; at < leaves; at += each)
        children.run([&result = found[count++], from = first + at,
                      size = std::min(each, leaves - at)] { result = ten_way_tree(from, size); });
    children.wait();
    while (count > 0)
        total += found[--count];
    return total;
}

static void run_multiply(product whole, int side)
{
    if (side == TILE)
        return multiply_tile(whole);
    invoke([&] { multiply_quadrant(whole, side, 0); }, [&] { multiply_quadrant(whole, side, 1); },
           [&] { multiply_quadrant(whole, side, 2); }, [&] { multiply_quadrant(whole, side, 3); });
}

static inline void set_flags(unsigned char *flags, size_t count)
{
    task_group tasks;
    for (size_t i = 0; i < count; i++)
        tasks.run([flag = flags + i] { *flag = 1; });
    tasks.wait();
}

#endif
