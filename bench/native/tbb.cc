// The native kernels on oneTBB. FJ_THREADS gives the parallelism.
#include "bench/native/kernels.h"

#include <functional>
#include <tbb/global_control.h>
#include <tbb/parallel_invoke.h>
#include <tbb/parallel_reduce.h>
#include <tbb/parallel_sort.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

using tbb::task_group;

template <typename... F> static void invoke(const F &...functions)
{
    tbb::parallel_invoke(functions...);
}

#include "bench/native/recursions.hh"

// An arena and a limit together allow more threads than CPUs, as the other contenders do.
static tbb::task_arena &arena()
{
    static const char *setting = getenv("FJ_THREADS");
    static const int threads =
        setting ? (int)strtol(setting, nullptr, 10) : tbb::this_task_arena::max_concurrency();
    static const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
    static tbb::task_arena arena(threads);
    return arena;
}

static inline long fib(int n)
{
    if (n < 2)
        return n;
    long left, right;
    tbb::parallel_invoke([&] { left = fib(n - 1); }, [&] { right = fib(n - 2); });
    return left + right;
}

static long run_fib(int n)
{
    return arena().execute([=] { return fib(n); });
}

static inline long sum_by_tens(const int *items, size_t count)
{
    if (count <= LEAF)
        return add_up(items, count);
    long left, right;
    tbb::parallel_invoke([&] { left = sum_by_tens(items, count / 2); },
                         [&] { right = sum_by_tens(items + count / 2, count - count / 2); });
    return left + right;
}

static long run_sum_by_tens(const int *items, size_t count)
{
    return arena().execute([=] { return sum_by_tens(items, count); });
}

// oneTBB is faster with a group for each row than with the pairs of calls that libfj_cxx.cc makes.
static inline long queens(unsigned columns, unsigned rising, unsigned falling)
{
    board position = {columns, rising, falling};
    unsigned squares = safe_squares(position);
    if (!squares)
        return is_full(position);
    long found[QUEENS], total = 0;
    int count = 0;
    task_group children;
    for (; squares; squares &= squares - 1)
        children.run([&result = found[count++], next = place_queen(position, squares)] {
            result = queens(next.columns, next.rising, next.falling);
        });
    children.wait();
    while (count > 0)
        total += found[--count];
    return total;
}

static long run_queens()
{
    return arena().execute([] { return queens(0, 0, 0); });
}

static void run_submissions(unsigned char *flags, size_t count)
{
    arena().execute([=] { set_flags(flags, count); });
}

static void run_sort(int *items, size_t count)
{
    arena().execute([=] { tbb::parallel_sort(items, items + count); });
}

template <typename Fold> static long reduce(size_t count, const Fold &fold)
{
    using range = tbb::blocked_range<size_t>;
    auto add = [&](const range &piece, long sum) { return sum + fold(piece.begin(), piece.end()); };
    return arena().execute(
        [&] { return tbb::parallel_reduce(range(0, count), 0L, add, std::plus<>()); });
}

static long run_primes(size_t limit)
{
    return reduce(limit, count_primes);
}

static long run_sum(const int *items, size_t count)
{
    return reduce(count,
                  [=](size_t first, size_t end) { return add_up(items + first, end - first); });
}

static long run_ten_way_tree(long first, long leaves)
{
    return arena().execute([=] { return ten_way_tree(first, leaves); });
}

static void run_product(product whole)
{
    arena().execute([=] { run_multiply(whole, SIDE); });
}
