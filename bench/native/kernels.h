/* The kernels that the C and C++ contenders share: their inputs, leaves and timing. The file that
 * includes this defines the parallel parts. Native.java does the same work. */
#ifndef BENCH_NATIVE_KERNELS_H
#define BENCH_NATIVE_KERNELS_H

#include "bench/harness.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define GROUP "native"

enum { SMALL_FIB = 18, SMALL_SUM = 10000, SMALL_SORT = 5000, LEAF = 10, QUEENS = 12 };
enum { WAYS = 10, SIDE = 512, TILE = 16 };

struct board {
    unsigned columns, rising, falling;
};

/* Square parts of SIDE x SIDE matrices, of which the product of the last two is added to the first.
 */
struct product {
    double *to;
    const double *left, *right;
};

static long run_fib(int n);
static long run_ten_way_tree(long first, long leaves); /* adds up leaf_value of each */
static void run_product(struct product whole);
static void run_multiply(struct product whole, int side);
static long run_sum_by_tens(const int *items, size_t count);
static long run_queens(void);
static void run_submissions(unsigned char *flags, size_t count); /* each sets its own flag to 1 */
static void run_sort(int *items, size_t count);
static long run_primes(size_t limit);
static long run_sum(const int *items, size_t count);

static inline long add_up(const int *items, size_t count)
{
    long total = 0;
    for (size_t i = 0; i < count; i++)
        total += items[i];
    return total;
}

static inline long count_primes(size_t first, size_t end)
{
    long found = 0;
    for (int n = (int)first; n < (int)end; n++) {
        int divisor = 2;
        while (divisor * divisor <= n && n % divisor != 0)
            divisor += divisor > 2 ? 2 : 1;
        found += n > 1 && divisor * divisor > n;
    }
    return found;
}

static inline bool is_full(struct board board)
{
    return board.columns == (1U << QUEENS) - 1;
}

static inline unsigned safe_squares(struct board board)
{
    return ~(board.columns | board.rising | board.falling) & ((1U << QUEENS) - 1);
}

/* Puts a queen on the lowest of SQUARES. */
static inline struct board place_queen(struct board board, unsigned squares)
{
    unsigned queen = squares & -squares;
    struct board next = {board.columns | queen, (board.rising | queen) << 1,
                         (board.falling | queen) >> 1};
    return next;
}

static inline long leaf_value(long number)
{
    return number ^ number >> 3;
}

static __attribute__((noinline, aligned(64))) void multiply_tile(struct product product)
{
    for (int i = 0; i < TILE; i++) {
        double row[TILE];
        memcpy(row, product.to + i * SIDE, sizeof row);
        for (int k = 0; k < TILE; k++)
            for (int j = 0; j < TILE; j++)
                row[j] += product.left[i * SIDE + k] * product.right[k * SIDE + j];
        memcpy(product.to + i * SIDE, row, sizeof row);
    }
}

/* One of the two terms of one of the result's four quadrants. */
static inline struct product term_of(struct product whole, int half, int quadrant, int term)
{
    int row = quadrant / 2 * half, column = quadrant % 2 * half, k = term * half;
    struct product part = {whole.to + row * SIDE + column, whole.left + row * SIDE + k,
                           whole.right + k * SIDE + column};
    return part;
}

static inline void multiply_quadrant(struct product whole, int side, int quadrant)
{
    for (int term = 0; term < 2; term++)
        run_multiply(term_of(whole, side / 2, quadrant, term), side / 2);
}

static int *random_items(long count)
{
    int *items = (int *)allocate(count, sizeof *items);
    for (long i = 0; i < count; i++)
        items[i] = (int)(mix(i) >> 33);
    return items;
}

/* Runs the next statement twice, and times the second: Java too is timed warm. */
#define WARM_THEN_TIMED \
    for (int round = 0; round < 2 ? (start_clock(), true) : (stop_clock(), false); round++)

/* Keeps the compiler from working a result out once for all repeats. */
static inline long opaque(long value)
{
    __asm__ volatile("" : "+r"(value) : : "memory");
    return value;
}

static void repeat_fib(int n, long repeats)
{
    long total = 0;
    WARM_THEN_TIMED
    for (long i = total = 0; i < repeats; i++)
        total += run_fib((int)opaque(n));
    tally(total);
}

static void repeat_sum(long (*sum)(const int *, size_t), long count, long repeats)
{
    int *items = random_items(count);
    long total = 0;
    WARM_THEN_TIMED
    for (long i = total = 0; i < repeats; i++)
        total += sum(items, opaque(count));
    tally(total);
    free(items);
}

static void repeat_sort(long count, long repeats)
{
    int *input = random_items(count * repeats), *items = random_items(count * repeats);
    WARM_THEN_TIMED
    for (long at = 0; at < count * repeats; at += count)
        run_sort((int *)memcpy(items + at, input + at, count * sizeof *items), count);
    for (long i = 0; i < count * repeats; i++)
        tally((uint64_t)items[i] * (i + 1));
    free(input);
    free(items);
}

KERNEL(fib, 1, "Fibonacci(35), with a fork for each call")
{
    repeat_fib(35, size);
}

KERNEL(large_fib, 1, "Fibonacci(42), with a fork for each call")
{
    repeat_fib(42, size);
}

KERNEL(ten_way_tree, 100000000, "a tree with ten forks at each node, down to single leaves")
{
    long total = 0;
    WARM_THEN_TIMED
    total = run_ten_way_tree(0, opaque(size));
    tally(total);
}

KERNEL(multiply, 4, "products of 512 x 512 matrices, by quadrants down to 16 x 16")
{
    const int cells = SIDE * SIDE;
    double *all = (double *)allocate(3 * cells, sizeof *all);
    struct product product = {all, all + cells, all + 2 * cells};
    for (int i = cells; i < 3 * cells; i++)
        all[i] = i % 7;
    WARM_THEN_TIMED
    {
        memset(all, 0, cells * sizeof *all);
        for (long i = 0; i < size; i++)
            run_product(product);
    }
    for (int i = 0; i < cells; i++)
        tally((uint64_t)all[i] * (i + 1));
    free(all);
}

KERNEL(sum_by_tens, 10000000, "a sum, forking down to leaves of ten")
{
    repeat_sum(run_sum_by_tens, size, 1);
}

KERNEL(queens, 1, "twelve queens, with a fork for each placement")
{
    long total = 0;
    WARM_THEN_TIMED
    for (long i = total = 0; i < size; i++)
        total += run_queens();
    tally(total);
}

KERNEL(submissions, 1000000, "tiny tasks from a thread outside the pool")
{
    unsigned char *flags = (unsigned char *)allocate(size, 1);
    WARM_THEN_TIMED
    run_submissions((unsigned char *)memset(flags, 0, size), size);
    for (long i = 0; i < size; i++)
        tally(flags[i]);
    free(flags);
}

KERNEL(sort, 4000000, "the library's sort, on random ints")
{
    repeat_sort(size, 1);
}

KERNEL(primes, 2000000, "the library's reduction, counting primes by division")
{
    long total = 0;
    WARM_THEN_TIMED
    total = run_primes(opaque(size));
    tally(total);
}

KERNEL(sum, 100000000, "the library's reduction, adding ints")
{
    repeat_sum(run_sum, size, 1);
}

KERNEL(small_fib, 500, "Fibonacci(18), repeated")
{
    repeat_fib(SMALL_FIB, size);
}

KERNEL(small_sum, 5000, "the library's reduction on 10,000 ints, repeated")
{
    repeat_sum(run_sum, SMALL_SUM, size);
}

KERNEL(small_sort, 200, "the library's sort on 5,000 ints, repeated")
{
    repeat_sort(SMALL_SORT, size);
}

#endif
