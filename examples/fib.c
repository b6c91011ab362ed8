/* Fibonacci numbers with a task for every call, which measures little but the cost of a task.
   Usage: fib [N] */
#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_N = 30, LARGEST_N = 92 /* that fits in 64 bits */ };

static long fib(int n)
{
    if (n < 2)
        return n;
    long a, b;
#pragma omp task shared(a)
    a = fib(n - 1);
#pragma omp task shared(b)
    b = fib(n - 2);
#pragma omp taskwait
    return a + b;
}

static long fib_by_loop(int n)
{
    long previous = 1, current = 0;
    for (int i = 0; i < n; i++) {
        current += previous;
        previous = current - previous;
    }
    return current;
}

int main(int argc, char **argv)
{
    char *end = NULL;
    long n = argc > 1 ? strtol(argv[1], &end, 10) : DEFAULT_N;
    if (argc > 2 || (end && (end == argv[1] || *end)) || n < 0 || n > LARGEST_N) {
        fprintf(stderr, "usage: %s [N], where N is from 0 to %d\n", argv[0], LARGEST_N);
        return 2;
    }
    long result = 0;
#pragma omp parallel
#pragma omp single
    result = fib((int)n);

    int wrong = result != fib_by_loop((int)n);
    printf("fib(%ld) = %ld%s\n", n, result, wrong ? ", which is WRONG" : "");
    return wrong;
}
