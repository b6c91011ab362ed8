/* Merge sort, in which both the halves and the merges are tasks. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 500000, SMALL_MERGE = 2048 };

static int values[COUNT], scratch[COUNT], expected[COUNT];

static size_t count_below(const int *sorted, size_t count, int limit)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (sorted[middle] < limit)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static void merge(const int *a, size_t a_count, const int *b, size_t b_count, int *out)
{
    if (a_count < b_count) {
        merge(b, b_count, a, a_count, out);
    } else if (a_count <= SMALL_MERGE) {
        const int *a_end = a + a_count, *b_end = b + b_count;
        while (a < a_end || b < b_end)
            *out++ = b == b_end || (a < a_end && *a <= *b) ? *a++ : *b++;
    } else {
        /* The longer run's median splits both runs into two independent merges. */
        size_t i = a_count / 2, j = count_below(b, b_count, a[i]);
#pragma omp task
        merge(a, i, b, j, out);
        merge(a + i, a_count - i, b + j, b_count - j, out + i + j);
#pragma omp taskwait
    }
}

/* Sorts into `out`. Both arrays start with the same values, and swap roles at each level. */
static void sort(int *spare, int *out, size_t count)
{
    if (count < 2)
        return;
    size_t half = count / 2;
#pragma omp task
    sort(out, spare, half);
    sort(out + half, spare + half, count - half);
#pragma omp taskwait
    merge(spare, half, spare + half, count - half, out);
}

static int compare(const void *a, const void *b)
{
    return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);
}

int main(void)
{
    for (size_t i = 0; i < COUNT; i++)
        values[i] = scratch[i] = expected[i] = (int)random();
#pragma omp parallel
#pragma omp single
    sort(scratch, values, COUNT);

    qsort(expected, COUNT, sizeof *expected, compare);
    int wrong = memcmp(values, expected, sizeof values) != 0;
    printf("%d numbers sorted%s\n", COUNT, wrong ? " WRONGLY" : "");
    return wrong;
}
