/* How long small submissions wait to start, while a long job keeps every thread of the pool busy.
 * FJ_THREADS gives the parallelism. */
#include "libfj/fj.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { SAMPLES = 200, PAUSE_US = 3000 };

static double microseconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return 1e6 * (double)time.tv_sec + 1e-3 * (double)time.tv_nsec;
}

FJ_TASK(long, fib, int, n)
{
    if (n < 2)
        return n;
    fj_handle(fib) left = fj_fork(fib, n - 1);
    long right = fib(n - 2);
    return fj_join(fib, left) + right;
}

static void *recurse(__attribute__((unused)) void *unused)
{
    return (void *)fib(80);
}

static void spin(__attribute__((unused)) size_t first, __attribute__((unused)) size_t end,
                 __attribute__((unused)) void *unused)
{
    while (!fj_cancelled())
        continue;
}

static void *loop(__attribute__((unused)) void *unused)
{
    fj_for(0, 1000000, spin, NULL);
    return NULL;
}

static void *note_wait(void *time)
{
    *(double *)time = microseconds() - *(double *)time;
    return NULL;
}

static fj_future *submit(void *(*function)(void *), void *argument)
{
    fj_future *future;
    if (fj_submit(fj_common_pool(), function, argument, &future) != 0)
        errx(1, "cannot submit");
    return future;
}

static void finish(fj_future *future)
{
    fj_future_get(future, NULL);
    fj_future_release(future);
}

static int by_length(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void measure(const char *name, void *(*job)(void *))
{
    double waits[SAMPLES];
    fj_future *running = submit(job, NULL);
    for (double *wait = waits; wait < waits + SAMPLES; wait++) {
        usleep(PAUSE_US);
        *wait = microseconds();
        finish(submit(note_wait, wait));
    }
    fj_future_cancel(running);
    finish(running);
    qsort(waits, SAMPLES, sizeof *waits, by_length);
    printf("behind %s: median %.0f us, 90%% within %.0f us, longest %.0f us\n", name,
           waits[SAMPLES / 2], waits[SAMPLES * 9 / 10], waits[SAMPLES - 1]);
}

int main(void)
{
    measure("a loop", loop);
    measure("a recursion", recurse);
}
