/* Counts primes with tasks that are never joined, and prints how many steals that takes at each
   granularity, in a LIFO pool and in a FIFO pool. */
#include <fj.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum { LIMIT = 1000000, PRIMES_BELOW_LIMIT = 78498 };

static atomic_int primes;

static bool is_prime(int n)
{
    for (int divisor = 2; divisor * divisor <= n; divisor += 1 + (divisor > 2))
        if (n % divisor == 0)
            return false;
    return n > 1;
}

FJ_ACTION(count, int, first, int, end, int, granularity)
{
    if (end - first > granularity) {
        int middle = first + (end - first) / 2;
        fj_spawn(count, first, middle, granularity);
        fj_spawn(count, middle, end, granularity);
        return;
    }
    int found = 0;
    for (int n = first; n < end; n++)
        found += is_prime(n);
    if (found)
        primes += found;
}

static void start(void *granularity)
{
    count(0, LIMIT, *(int *)granularity);
}

/* Prints the steals. Returns whether anything went wrong. */
static bool run(int granularity, bool fifo)
{
    fj_pool *pool;
    struct fj_pool_stats stats = {0};
    primes = 0;
    int error = fj_pool_create(&pool, &(struct fj_pool_options){.fifo = fifo, .name = "primes"});
    if (error) {
        fprintf(stderr, "cannot create a pool: %s\n", strerror(error));
        return true;
    }
    bool wrong = fj_execute(pool, start, &granularity) ||
                 fj_pool_await_quiescence(pool, FJ_UNTIMED) || fj_pool_get_stats(pool, &stats) ||
                 primes != PRIMES_BELOW_LIMIT;
    printf("%13llu%s", (unsigned long long)stats.steals, wrong ? " WRONG" : "");
    return fj_pool_destroy(pool) || wrong;
}

int main(void)
{
    bool wrong = false;
    printf("granularity  LIFO steals  FIFO steals\n");
    for (int granularity = 1; granularity <= 10000; granularity *= 10) {
        printf("%11d", granularity);
        wrong |= run(granularity, false);
        wrong |= run(granularity, true);
        printf("\n");
    }
    return wrong;
}
