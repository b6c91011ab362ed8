/* Tasks that make tasks, in each of the usual ways to wait for them. */
#define GROUP "recursive"
#include "bench/kernels/openmp.h"

uint64_t fib(int n)
{
    if (n < 2)
        return n;
    uint64_t left = 0, right = 0;
#pragma omp task shared(left)
    left = fib(n - 1);
#pragma omp task shared(right)
    right = fib(n - 2);
#pragma omp taskwait
    return left + right;
}

static uint64_t fib_if(int n)
{
    if (n < 2)
        return n;
    uint64_t left = 0, right = 0;
#pragma omp task shared(left) if (n > 16)
    left = fib_if(n - 1);
#pragma omp task shared(right) if (n > 16)
    right = fib_if(n - 2);
#pragma omp taskwait
    return left + right;
}

static uint64_t fib_final(int n)
{
    if (n < 2)
        return n;
    uint64_t left = 0, right = 0;
#pragma omp task shared(left) final(n <= 16)
    left = fib_final(n - 1);
#pragma omp task shared(right) final(n <= 16)
    right = fib_final(n - 2);
#pragma omp taskwait
    return left + right;
}

static uint64_t fib_taskgroup(int n)
{
    if (n < 2)
        return n;
    uint64_t left = 0, right = 0;
#pragma omp taskgroup
    {
#pragma omp task shared(left)
        left = fib_taskgroup(n - 1);
        right = fib_taskgroup(n - 2);
    }
    return left + right;
}

static uint64_t fib_depend(int n)
{
    if (n < 2)
        return n;
    uint64_t left = 0, right = 0, sum = 0;
#pragma omp task shared(left) depend(out : left)
    left = fib_depend(n - 1);
#pragma omp task shared(right) depend(out : right)
    right = fib_depend(n - 2);
#pragma omp task shared(left, right, sum) depend(in : left, right)
    sum = left + right;
#pragma omp taskwait
    return sum;
}

static uint64_t fib_reduction(int n)
{
    if (n < 2)
        return n;
    uint64_t sum = 0;
#pragma omp taskgroup task_reduction(+ : sum)
    for (int less = 1; less <= 2; less++) {
#pragma omp task in_reduction(+ : sum)
        sum += fib_reduction(n - less);
    }
    return sum;
}

/* Parents end before their children. */
static void scatter(int depth, uint64_t path)
{
    tally(mix(path));
    for (int i = 0; depth > 0 && i < 4; i++) {
#pragma omp task
        scatter(depth - 1, 4 * path + i);
    }
}

static uint64_t scatter_in_group(int depth)
{
#pragma omp taskgroup
    scatter(depth, 1);
    return 0;
}

/* A long spine with a leaf on each joint, so that the work lies deep. */
static uint64_t comb(int depth)
{
    if (depth == 0)
        return 0;
    uint64_t leaf = 0, rest = 0;
#pragma omp task shared(leaf)
    leaf = spin(2000, depth);
#pragma omp task shared(rest)
    rest = comb(depth - 1);
#pragma omp taskwait
    return leaf + rest;
}

/* Each task starts the next and then does its own work. */
static void relay(int remaining)
{
    if (remaining > 0) {
#pragma omp task
        relay(remaining - 1);
    }
    work(500, remaining);
}

static uint64_t relay_in_group(int length)
{
#pragma omp taskgroup
    relay(length);
    return 0;
}

static void repeat(long times, uint64_t (*compute)(int), int argument)
{
#pragma omp parallel
#pragma omp single
    for (long i = 0; i < times; i++)
        tally(compute(argument));
}

KERNEL(fib, 1, "fib(25) with a task for every call")
{
    repeat(size, fib, 25);
}

KERNEL(fib_if, 2, "fib(30), cut off by if")
{
    repeat(size, fib_if, 30);
}

KERNEL(fib_final, 1, "fib(30), cut off by final")
{
    repeat(size, fib_final, 30);
}

KERNEL(fib_taskgroup, 1, "fib(26) with a taskgroup in every call")
{
    repeat(size, fib_taskgroup, 26);
}

KERNEL(fib_depend, 1, "fib(23) with a dependent task for every sum")
{
    repeat(size, fib_depend, 23);
}

KERNEL(fib_reduction, 1, "fib(23) with a task reduction in every call")
{
    repeat(size, fib_reduction, 23);
}

KERNEL(scatter, 2, "a four-way tree whose parents do not wait")
{
    repeat(size, scatter_in_group, 9);
}

KERNEL(comb, 50, "a spine 500 deep with a leaf of 2 µs on each joint")
{
    repeat(size, comb, 500);
}

KERNEL(relay, 50, "chains of 1000 tasks that each start the next")
{
    repeat(size, relay_in_group, 1000);
}
