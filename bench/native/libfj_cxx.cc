// The native kernels on fj.hpp. FJ_THREADS gives the parallelism.
#include "libfj/fj.hpp"

using fj::invoke, fj::task_group;

#include "bench/native/recursions.hh"

static inline long run_fib(int n)
{
    if (n < 2)
        return n;
    auto [a, b] = fj::invoke([=] { return run_fib(n - 1); }, [=] { return run_fib(n - 2); });
    return a + b;
}

static inline long run_sum_by_tens(const int *items, size_t count)
{
    if (count <= LEAF)
        return add_up(items, count);
    auto left = fj::fork([=] { return run_sum_by_tens(items, count / 2); });
    long right = run_sum_by_tens(items + count / 2, count - count / 2);
    return left.join() + right;
}

// Tries the first of SQUARES, beside the others.
static inline long queens(unsigned columns, unsigned rising, unsigned falling, unsigned squares)
{
    if (!squares)
        return is_full({columns, rising, falling});
    auto [first, others] = fj::invoke(
        [=] {
            board next = place_queen({columns, rising, falling}, squares);
            return queens(next.columns, next.rising, next.falling, safe_squares(next));
        },
        [=] {
            unsigned rest = squares & (squares - 1);
            return rest ? queens(columns, rising, falling, rest) : 0;
        });
    return first + others;
}

static long run_queens()
{
    return queens(0, 0, 0, safe_squares({0, 0, 0}));
}

static long run_ten_way_tree(long first, long leaves)
{
    return ten_way_tree(first, leaves);
}

static void run_product(product whole)
{
    run_multiply(whole, SIDE);
}

static void run_submissions(unsigned char *flags, size_t count)
{
    set_flags(flags, count);
}

static void run_sort(int *items, size_t count)
{
    fj::sort(items, items + count);
}

static long run_primes(size_t limit)
{
    return fj::transform_reduce(size_t{0}, limit, 0L, std::plus<>(),
                                [](size_t n) { return count_primes(n, n + 1); });
}

static long run_sum(const int *items, size_t count)
{
    return fj::reduce(items, items + count, 0L);
}
