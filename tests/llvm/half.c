/* Built by GCC and by clang, for halves.c. */
#include "tests/llvm/half.h"

static void region(int threads, void (*body)(void))
{
#pragma omp parallel num_threads(threads)
    body();
}

static void share(long *sum)
{
#pragma omp for schedule(dynamic) reduction(+ : sum[:1])
    for (int i = 0; i < 100; i++)
        sum[0] += i;
#pragma omp for schedule(static) ordered
    for (int i = 0; i < 10; i++) {
#pragma omp ordered
        sum[0] = 2 * sum[0] + i;
    }
#pragma omp single
    sum[0]++;
}

static void append(long *chain, int value)
{
#pragma omp task depend(inout : *chain)
    *chain = 3 * *chain + value;
}

static long fibonacci_with(int n, const struct half *next)
{
    if (n < 2)
        return n;
    long a, b;
#pragma omp task shared(a)
    a = next->fibonacci(n - 1, &half);
#pragma omp task shared(b)
    b = next->fibonacci(n - 2, &half);
#pragma omp taskwait
    return a + b;
}

static void init_lock(void *lock)
{
    omp_init_nest_lock(lock);
}

static void locked(void *lock, void (*body)(void))
{
    omp_set_nest_lock(lock);
    body();
    omp_unset_nest_lock(lock);
}

static void set_threads(int threads)
{
    omp_set_num_threads(threads);
}

static int threads(void)
{
    return omp_get_max_threads();
}

const struct half half = {region,    share,  append,      fibonacci_with,
                          init_lock, locked, set_threads, threads};
