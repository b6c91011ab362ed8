// The serial twin of the native kernels.
#include "bench/native/kernels.h"

#include <algorithm>

static long run_fib(int n)
{
    return n < 2 ? n : run_fib(n - 1) + run_fib(n - 2);
}

static long run_sum_by_tens(const int *items, size_t count)
{
    return count <= LEAF ? add_up(items, count)
                         : run_sum_by_tens(items, count / 2) +
                               run_sum_by_tens(items + count / 2, count - count / 2);
}

static long queens(unsigned columns, unsigned rising, unsigned falling)
{
    board position = {columns, rising, falling};
    long total = is_full(position);
    for (unsigned squares = safe_squares(position); squares; squares &= squares - 1) {
        board next = place_queen(position, squares);
        total += queens(next.columns, next.rising, next.falling);
    }
    return total;
}

static long run_queens()
{
    return queens(0, 0, 0);
}

static void run_submissions(unsigned char *flags, size_t count)
{
    for (size_t i = 0; i < count; i++)
        flags[opaque(i)] = 1;
}

static void run_sort(int *items, size_t count)
{
    std::sort(items, items + count);
}

static long run_primes(size_t limit)
{
    return count_primes(0, limit);
}

static long run_sum(const int *items, size_t count)
{
    return add_up(items, count);
}

static long run_ten_way_tree(long first, long leaves)
{
    if (leaves == 1)
        return leaf_value(first);
    long total = 0, each = (leaves + WAYS - 1) / WAYS;
    for (long at = 0; at < leaves; at += each)
        total += run_ten_way_tree(first + at, std::min(each, leaves - at));
    return total;
}

static void run_multiply(product whole, int side)
{
    if (side == TILE)
        return multiply_tile(whole);
    for (int quadrant = 0; quadrant < 4; quadrant++)
        multiply_quadrant(whole, side, quadrant);
}

static void run_product(product whole)
{
    run_multiply(whole, SIDE);
}
