/* Fibonacci numbers with a fork for every call, and no threshold. */
#include <fj.h>
#include <stdio.h>

FJ_TASK(long, fib, int, n)
{
    if (n < 2)
        return n;
    fj_handle(fib) left = fj_fork(fib, n - 1);
    long right = fib(n - 2);
    return fj_join(fib, left) + right;
}

int main(void)
{
    long result = fib(35);
    printf("fib(35) = %ld\n", result);
    return result != 9227465;
}
