/* The sum of an array: by a loop, by forks down to several thresholds, and by fj_reduce, which
   chooses its own grain. */
#include <fj.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { COUNT = 20000000 };

static long add_up(const int *items, size_t count)
{
    long total = 0;
    for (size_t i = 0; i < count; i++)
        total += items[i];
    return total;
}

FJ_TASK(long, sum, const int *, items, size_t, count, size_t, threshold)
{
    if (count <= threshold)
        return add_up(items, count);
    fj_handle(sum) left = fj_fork(sum, items, count / 2, threshold);
    long right = sum(items + count / 2, count - count / 2, threshold);
    return fj_join(sum, left) + right;
}

static void fold(void *part, size_t first, size_t end, void *items)
{
    *(long *)part += add_up((const int *)items + first, end - first);
}

static void combine(void *total, void *part, void *items)
{
    (void)items;
    *(long *)total += *(long *)part;
}

/* Prints the time since the last call. Returns whether TOTAL is wrong. */
static bool report(const char *method, long total)
{
    static struct timespec then;
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    bool wrong = total != (long)COUNT * (COUNT - 1) / 2;
    if (method)
        printf("%-20s %6.1f ms%s\n", method,
               (double)(now.tv_sec - then.tv_sec) * 1e3 +
                   (double)(now.tv_nsec - then.tv_nsec) / 1e6,
               wrong ? "  WRONG" : "");
    timespec_get(&then, TIME_UTC);
    return wrong;
}

int main(void)
{
    int *items = malloc(COUNT * sizeof *items);
    if (!items) {
        perror("sum");
        return 1;
    }
    for (int i = 0; i < COUNT; i++)
        items[i] = i;
    report(NULL, 0);

    bool wrong = report("serial", add_up(items, COUNT));
    for (size_t threshold = 10; threshold <= 1000000; threshold *= 10) {
        char method[32];
        snprintf(method, sizeof method, "threshold %zu", threshold);
        wrong |= report(method, sum(items, COUNT, threshold));
    }
    long total = 0;
    wrong |= fj_reduce(0, COUNT, &total, sizeof total, fold, combine, items) != 0;
    wrong |= report("automatic grain", total);
    free(items);
    return wrong;
}
