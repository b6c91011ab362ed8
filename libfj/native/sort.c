/* A merge sort, with parallel merges, that moves the items to and fro between the array and one
 * scratch copy. Whatever the comparison answers, each item ends up in the array exactly once. */
#include "libfj/native/call.h"

#include <stdlib.h>

enum {
    SERIAL_MERGE = 8192,
    SERIAL_SORT = 256,
    SCRATCH_ALIGNMENT = 64,
};

struct run {
    char *first, *end;
};

struct sort {
    int (*compare)(const void *, const void *, void *);
    void *argument;
    size_t size;
    const struct kernels *kernels;
};

struct kernels {
    void (*merge)(const struct sort *sort, struct run a, struct run b, char *to);
    void (*sort)(const struct sort *sort, char *items, char *other, size_t count, bool to_other);
};

static size_t bytes_of(struct run run)
{
    return (size_t)(run.end - run.first);
}

static bool is_after(const struct sort *sort, const char *a, const char *b)
{
    return sort->compare(a, b, sort->argument) > 0;
}

/* These two choose by arithmetic, as a branch would be mispredicted half the time. */
FJ_INLINE void take_least(const struct sort *sort, size_t size, struct run *a, struct run *b,
                          char *to)
{
    size_t from_b = -(size_t)is_after(sort, a->first, b->first);
    memcpy(to, a->first + ((size_t)(b->first - a->first) & from_b), size);
    a->first += size & ~from_b;
    b->first += size & from_b;
}

FJ_INLINE void take_greatest(const struct sort *sort, size_t size, struct run *a, struct run *b,
                             char *to)
{
    size_t from_a = -(size_t)is_after(sort, a->end - size, b->end - size);
    memcpy(to, b->end - size + ((size_t)(a->end - b->end) & from_a), size);
    a->end -= size & from_a;
    b->end -= size & ~from_a;
}

/* Works from both ends at once, so that the processor overlaps two chains of comparisons. With as
 * many steps as the shorter run has items, neither end can pass the far end of a run. */
FJ_INLINE void merge_items(const struct sort *sort, size_t size, struct run a, struct run b,
                           char *to)
{
    for (size_t bytes; (bytes = FJ_MIN(bytes_of(a), bytes_of(b))) > 0; to += bytes) {
        struct run rest_a = a, rest_b = b;
        char *last = to + bytes_of(a) + bytes_of(b) - size;
        for (size_t at = 0; at < bytes; at += size) {
            take_least(sort, size, &rest_a, &rest_b, to + at);
            take_greatest(sort, size, &rest_a, &rest_b, last - at);
        }
        /* Only a comparison that contradicts itself makes the ends cross. */
        if (FJ_UNLIKELY(rest_a.first > rest_a.end || rest_b.first > rest_b.end))
            break;
        a = rest_a;
        b = rest_b;
    }
    for (; a.first < a.end; a.first += size, to += size)
        memcpy(to, a.first, size);
    for (; b.first < b.end; b.first += size, to += size)
        memcpy(to, b.first, size);
}

/* Sorts the COUNT items at ITEMS. They end up there, or at OTHER. */
FJ_INLINE void sort_items(const struct sort *sort, size_t size, char *items, char *other,
                          size_t count, bool to_other)
{
    if (count > 2) {
        size_t half = count / 2;
        sort->kernels->sort(sort, items, other, half, !to_other);
        sort->kernels->sort(sort, items + half * size, other + half * size, count - half,
                            !to_other);
        char *from = to_other ? items : other, *middle = from + half * size;
        struct run a = {from, middle}, b = {middle, from + count * size};
        if (count > 16 && !is_after(sort, middle - size, middle))
            memcpy(to_other ? other : items, from, count * size);
        else
            merge_items(sort, size, a, b, to_other ? other : items);
    } else if (count == 2) {
        size_t least = size & -(size_t)is_after(sort, items, items + size);
        memcpy(other, items + least, size);
        memcpy(other + size, items + size - least, size);
        if (!to_other) {
            memcpy(items, other, size);
            memcpy(items + size, other + size, size);
        }
    } else if (to_other) {
        memcpy(other, items, size);
    }
}

/* With a constant size, each memcpy is one move. */
#define KERNELS(name, size)                                                                  \
    static void merge_##name(const struct sort *sort, struct run a, struct run b, char *to)  \
    {                                                                                        \
        merge_items(sort, size, a, b, to);                                                   \
    }                                                                                        \
    static void sort_##name(const struct sort *sort, char *items, char *other, size_t count, \
                            bool to_other)                                                   \
    {                                                                                        \
        sort_items(sort, size, items, other, count, to_other);                               \
    }                                                                                        \
    static const struct kernels name = {merge_##name, sort_##name}

KERNELS(of_4, 4);
KERNELS(of_8, 8);
KERNELS(of_16, 16);
KERNELS(of_any, sort->size);

/* The first item of RUN that goes after KEY, which comes from the other run. */
static char *cut(const struct sort *sort, struct run run, const char *key, bool key_is_from_a)
{
    for (size_t count = bytes_of(run) / sort->size; count > 0;) {
        char *middle = run.first + count / 2 * sort->size;
        bool before = key_is_from_a ? is_after(sort, key, middle) : !is_after(sort, middle, key);
        run.first = before ? middle + sort->size : run.first;
        count = before ? (count - 1) / 2 : count / 2;
    }
    return run.first;
}

/* A cancelled fork gives false. Items would be lost without its work, so its joiner does that. */
FJ_TASK(bool, merge, const struct sort *, sort, struct run, a, struct run, b, char *, to)
{
    size_t size = sort->size;
    if (bytes_of(a) + bytes_of(b) <= SERIAL_MERGE * size) {
        sort->kernels->merge(sort, a, b, to);
        return true;
    }
    struct run low_a = a, low_b = b;
    if (bytes_of(a) >= bytes_of(b)) {
        a.first = low_a.end = a.first + bytes_of(a) / size / 2 * size;
        b.first = low_b.end = cut(sort, b, a.first, true);
    } else {
        b.first = low_b.end = b.first + bytes_of(b) / size / 2 * size;
        a.first = low_a.end = cut(sort, a, b.first, false);
    }
    fj_handle(merge) low = fj_fork(merge, sort, low_a, low_b, to);
    merge(sort, a, b, to + bytes_of(low_a) + bytes_of(low_b));
    return fj_join(merge, low) || merge(sort, low_a, low_b, to);
}

FJ_TASK(bool, sort_part, const struct sort *, sort, char *, items, char *, other, size_t, count,
        bool, to_other)
{
    if (count <= SERIAL_SORT) {
        sort->kernels->sort(sort, items, other, count, to_other);
        return true;
    }
    size_t half = count / 2, size = sort->size;
    fj_handle(sort_part) low = fj_fork(sort_part, sort, items, other, half, !to_other);
    sort_part(sort, items + half * size, other + half * size, count - half, !to_other);
    if (!fj_join(sort_part, low))
        sort_part(sort, items, other, half, !to_other);
    char *from = to_other ? items : other, *to = to_other ? other : items;
    char *middle = from + half * size;
    if (is_after(sort, middle - size, middle))
        return merge(sort, (struct run){from, middle}, (struct run){middle, from + count * size},
                     to);
    memcpy(to, from, count * size);
    return true;
}

int fj_sort(void *base, size_t count, size_t size,
            int (*compare)(const void *, const void *, void *), void *argument)
{
    size_t bytes;
    void *scratch;
    if (!compare || size == 0 || (!base && count > 0) ||
        __builtin_mul_overflow(count, size, &bytes))
        return EINVAL;
    if (count < 2)
        return 0;
    if (posix_memalign(&scratch, SCRATCH_ALIGNMENT, bytes))
        return ENOMEM;
    const struct kernels *kernels = size == 4    ? &of_4
                                    : size == 8  ? &of_8
                                    : size == 16 ? &of_16
                                                 : &of_any;
    fj_group_begin(FJ_RUN_ALL);
    sort_part(&(struct sort){compare, argument, size, kernels}, base, scratch, count, false);
    free(scratch);
    return fj_group_end();
}
