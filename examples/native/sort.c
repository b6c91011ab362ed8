/* A merge sort written with forks, checked against the library's own fj_sort. */
#include <fj.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 1000000 };

static unsigned items[COUNT], scratch[COUNT], copy[COUNT];

FJ_ACTION(merge_sort, size_t, first, size_t, end)
{
    if (end - first < 2)
        return;
    size_t middle = first + (end - first) / 2;
    fj_handle(merge_sort) left = fj_fork(merge_sort, first, middle);
    merge_sort(middle, end);
    fj_join(merge_sort, left);

    memcpy(scratch + first, items + first, (middle - first) * sizeof *items);
    for (size_t a = first, b = middle, to = first; a < middle; to++)
        items[to] = b < end && items[b] < scratch[a] ? items[b++] : scratch[a++];
}

static int compare(const void *a, const void *b, void *unused)
{
    (void)unused;
    unsigned x = *(const unsigned *)a, y = *(const unsigned *)b;
    return (x > y) - (x < y);
}

int main(void)
{
    unsigned state = 1;
    for (size_t i = 0; i < COUNT; i++)
        items[i] = copy[i] = state = state * 1664525 + 1013904223;

    merge_sort(0, COUNT);
    bool wrong = fj_sort(copy, COUNT, sizeof *copy, compare, NULL) != 0;
    for (size_t i = 0; i < COUNT; i++)
        wrong |= items[i] != copy[i] || (i > 0 && items[i - 1] > items[i]);
    printf("%d numbers are %s\n", COUNT, wrong ? "NOT in order" : "in order");
    return wrong;
}
