/* The native kernels on libfj. FJ_THREADS gives the parallelism. */
#include "bench/native/kernels.h"
#include "libfj/fj.h"

#include <err.h>

static void require(int error)
{
    if (error)
        errx(1, "%s", strerror(error));
}

FJ_TASK(long, run_fib, int, n)
{
    if (n < 2)
        return n;
    fj_handle(run_fib) left = fj_fork(run_fib, n - 1);
    long right = run_fib(n - 2);
    return fj_join(run_fib, left) + right;
}

FJ_TASK(long, run_sum_by_tens, const int *, items, size_t, count)
{
    if (count <= LEAF)
        return add_up(items, count);
    fj_handle(run_sum_by_tens) left = fj_fork(run_sum_by_tens, items, count / 2);
    long right = run_sum_by_tens(items + count / 2, count - count / 2);
    return fj_join(run_sum_by_tens, left) + right;
}

FJ_TASK(long, queens, unsigned, columns, unsigned, rising, unsigned, falling)
{
    struct board position = {columns, rising, falling};
    unsigned squares = safe_squares(position);
    if (!squares)
        return is_full(position);
    fj_handle(queens) children[QUEENS];
    long total = 0;
    int count = 0;
    for (; squares; squares &= squares - 1) {
        struct board next = place_queen(position, squares);
        children[count++] = fj_fork(queens, next.columns, next.rising, next.falling);
    }
    while (count > 0)
        total += fj_join(queens, children[--count]);
    return total;
}

static long run_queens(void)
{
    return queens(0, 0, 0);
}

static void set_flag(void *flag)
{
    *(unsigned char *)flag = 1;
}

static void run_submissions(unsigned char *flags, size_t count)
{
    fj_pool *pool = fj_common_pool();
    for (size_t i = 0; i < count; i++)
        require(fj_execute(pool, set_flag, flags + i));
    require(fj_pool_await_quiescence(pool, FJ_UNTIMED));
}

static int compare(const void *a, const void *b, __attribute__((unused)) void *argument)
{
    int x = *(const int *)a, y = *(const int *)b;
    return (x > y) - (x < y);
}

static void run_sort(int *items, size_t count)
{
    require(fj_sort(items, count, sizeof *items, compare, NULL));
}

static void add(void *total, void *part, __attribute__((unused)) void *argument)
{
    *(long *)total += *(long *)part;
}

static long reduce(size_t count, void (*fold)(void *, size_t, size_t, void *), const void *argument)
{
    long total = 0;
    require(fj_reduce(0, count, &total, sizeof total, fold, add, (void *)argument));
    return total;
}

static void fold_primes(void *part, size_t first, size_t end,
                        __attribute__((unused)) void *argument)
{
    *(long *)part += count_primes(first, end);
}

static long run_primes(size_t limit)
{
    return reduce(limit, fold_primes, NULL);
}

static void fold_items(void *part, size_t first, size_t end, void *items)
{
    *(long *)part += add_up((const int *)items + first, end - first);
}

static long run_sum(const int *items, size_t count)
{
    return reduce(count, fold_items, items);
}

FJ_TASK(long, run_ten_way_tree, long, first, long, leaves)
{
    if (leaves == 1)
        return leaf_value(first);
    fj_handle(run_ten_way_tree) children[WAYS];
    long total = 0, each = (leaves + WAYS - 1) / WAYS;
    int count = 0;
    for (long at = 0; at < leaves; at += each)
        children[count++] =
            fj_fork(run_ten_way_tree, first + at, each < leaves - at ? each : leaves - at);
    while (count > 0)
        total += fj_join(run_ten_way_tree, children[--count]);
    return total;
}

FJ_ACTION(quadrant, struct product, whole, int, side, int, which)
{
    multiply_quadrant(whole, side, which);
}

static void run_multiply(struct product whole, int side)
{
    if (side == TILE) {
        multiply_tile(whole);
        return;
    }
    fj_handle(quadrant) others[3];
    for (int i = 0; i < 3; i++)
        others[i] = fj_fork(quadrant, whole, side, i);
    quadrant(whole, side, 3);
    for (int i = 3; i-- > 0;)
        fj_join(quadrant, others[i]);
}

static void run_product(struct product whole)
{
    run_multiply(whole, SIDE);
}
