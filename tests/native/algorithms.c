/* fj_for, fj_reduce and fj_sort. */
#include "tests/native/native.h"

#include <fj.h>

#define UNUSED __attribute__((unused))

enum { MOST = 40009 };

static const size_t counts[] = {0, 1, 2, 3, 17, 255, 257, 1000, 8193, MOST};

struct visits {
    size_t first;
    char seen[MOST];
};

static void visit(size_t first, size_t end, void *argument)
{
    struct visits *visits = argument;
    CHECK(first < end);
    for (size_t i = first; i < end; i++)
        visits->seen[i - visits->first]++;
}

TEST_IN_POOLS(a_loop_visits_each_index_once)
{
    for (int i = 0; i < 2 * COUNT_OF(counts); i++) {
        size_t count = counts[i / 2], wrong = 0;
        struct visits visits = {.first = i % 2 ? SIZE_MAX - count : 5};
        CHECK_EQ(fj_for(visits.first, visits.first + count, visit, &visits), 0);
        for (size_t at = 0; at < MOST; at++)
            wrong += visits.seen[at] != (at < count);
        CHECK_EQ(wrong, 0);
    }
    CHECK_EQ(fj_for(9, 3, visit, NULL), 0);
}

static void meet_in_loop(UNUSED size_t first, UNUSED size_t end, void *arrived)
{
    meet(arrived, tap_threads);
}

TEST_IN_POOLS(a_short_loop_reaches_every_thread)
{
    int arrived = 0;
    CHECK_EQ(fj_for(0, tap_threads, meet_in_loop, &arrived), 0);
}

static void fail_or_await_it(UNUSED size_t first, UNUSED size_t end, void *pieces)
{
    if (RAISE(*(int *)pieces) == 1)
        fj_fail(SOME_ERROR);
    else
        AWAIT(fj_cancelled());
}

static void meet_at_the_end(size_t first, size_t end, void *arrived)
{
    for (size_t i = first; i < end; i++)
        if (i >= 14)
            meet(arrived, 2);
}

TEST_IN_POOLS(slow_indices_after_quick_ones_are_shared)
{
    SKIP_IF(tap_threads == 1, "needs two threads");
    for (int round = 0; round < 200; round++) {
        int arrived = 0;
        CHECK_EQ(fj_for(0, 16, meet_at_the_end, &arrived), 0);
        CHECK_EQ(arrived, 2);
    }
}

TEST_IN_POOLS(a_failure_ends_a_loop)
{
    int pieces = 0;
    CHECK_EQ(fj_for(0, SIZE_MAX, fail_or_await_it, &pieces), SOME_ERROR);
    CHECK(pieces <= tap_threads);
}

/* Composing x -> scale * x + offset does not commute. */
struct affine {
    uint64_t scale, offset;
};

static void compose(void *total, void *part, UNUSED void *argument)
{
    struct affine *f = total, *g = part;
    *f = (struct affine){g->scale * f->scale, g->scale * f->offset + g->offset};
}

static void fold_affine(void *part, size_t first, size_t end, UNUSED void *argument)
{
    for (size_t i = first; i < end; i++)
        compose(part, &(struct affine){mix(i) | 1, i}, NULL);
}

static void check_reduction(size_t first, size_t end, UNUSED void *argument)
{
    for (size_t i = first; i < end; i++) {
        struct affine got = {1, 0}, expected = got;
        fold_affine(&expected, 7, 7 + counts[i], NULL);
        CHECK_EQ(fj_reduce(7, 7 + counts[i], &got, sizeof got, fold_affine, compose, NULL), 0);
        CHECK(got.scale == expected.scale && got.offset == expected.offset);
    }
}

TEST_IN_POOLS(nested_reductions_keep_their_order)
{
    CHECK_EQ(fj_for(0, COUNT_OF(counts), check_reduction, NULL), 0);
}

enum { BINS = 50000 };

static void fold_bins(void *part, size_t first, size_t end, UNUSED void *argument)
{
    for (size_t i = first; i < end; i++)
        ((float *)part)[i % 3 * (BINS / 3)] += 1 / (float)(i + 1);
}

static void add_bins(void *total, void *part, UNUSED void *argument)
{
    for (int i = 0; i < BINS; i += BINS / 3)
        ((float *)total)[i] += ((float *)part)[i];
}

TEST_IN_POOLS(a_large_inexact_total_is_the_same_each_time)
{
    static float totals[2][BINS];
    memset(totals, 0, sizeof totals);
    for (int i = 0; i < 2; i++)
        CHECK_EQ(fj_reduce(0, 100000, totals[i], sizeof totals[i], fold_bins, add_bins, NULL), 0);
    CHECK(totals[0][0] > 4 && totals[0][0] < 5);
    for (int i = 0; i < BINS; i += BINS / 3)
        CHECK(totals[0][i] == totals[1][i]);
}

/* An item is a key byte, a number in three more, and padding that depends on the number. */
enum shape { RANDOM, RISING, FALLING, EQUAL, SHAPES };
enum manner { HONEST, ERRATIC, CANCELLING };

static size_t number_of(const unsigned char *item)
{
    return item[1] | item[2] << 8 | item[3] << 16;
}

static int compare_keys(const void *a, const void *b, void *manner)
{
    static __thread uint64_t dice;
    if (*(enum manner *)manner == ERRATIC)
        return random_below(&dice, 3) - 1;
    if (*(enum manner *)manner == CANCELLING && number_of(a) == MOST / 2)
        fj_cancel();
    return *(const unsigned char *)a - *(const unsigned char *)b;
}

static void check_sort(size_t count, size_t size, enum shape shape, enum manner manner)
{
    unsigned char *items = malloc(count * size + 1), *seen = calloc(count + 1, 1);
    for (size_t i = 0; i < count; i++) {
        const size_t keys[] = {mix(i), i * 256 / count, ~(i * 256 / count), 7};
        memset(items + i * size, (int)i, size);
        memcpy(items + i * size, (unsigned char[]){keys[shape], i, i >> 8, i >> 16}, 4);
    }
    CHECK_EQ(fj_sort(items, count, size, compare_keys, &manner),
             manner == CANCELLING ? ECANCELED : 0);
    size_t wrong = 0;
    for (unsigned char *item = items; item < items + count * size; item += size) {
        wrong += seen[number_of(item)]++ || (size > 4 && item[size - 1] != item[1]);
        if (item > items && manner != ERRATIC)
            wrong += item[-size] > item[0] ||
                     (item[-size] == item[0] && number_of(item - size) > number_of(item));
    }
    CHECK_EQ(wrong, 0);
    free(items);
    free(seen);
}

TEST_IN_POOLS(sorting_is_stable_for_any_size_and_shape)
{
    const size_t sizes[] = {4, 8, 16, 5, 100};
    for (int i = 0; i < COUNT_OF(counts); i++)
        for (int s = 0; s < COUNT_OF(sizes); s++) {
            check_sort(counts[i], sizes[s], RANDOM, HONEST);
            check_sort(counts[i], sizes[s], 1 + (i + s) % (SHAPES - 1), HONEST);
        }
}

TEST_IN_POOLS(no_item_is_lost_to_a_bad_comparison_or_to_cancellation)
{
    check_sort(MOST, 8, RANDOM, ERRATIC);
    check_sort(MOST, 8, RANDOM, CANCELLING);
}

TEST(bad_arguments_are_errors)
{
    char total[16];
    CHECK_EQ(fj_for(0, 1, NULL, NULL), EINVAL);
    CHECK_EQ(fj_reduce(0, 1, NULL, 1, fold_affine, compose, NULL), EINVAL);
    CHECK_EQ(fj_reduce(0, 1, total, 0, fold_affine, compose, NULL), EINVAL);
    CHECK_EQ(fj_reduce(0, 9, total, PTRDIFF_MAX, fold_affine, compose, NULL), ENOMEM);
    CHECK_EQ(fj_sort(NULL, 2, 1, compare_keys, NULL), EINVAL);
    CHECK_EQ(fj_sort(total, SIZE_MAX, 2, compare_keys, NULL), EINVAL);
    CHECK_EQ(fj_sort(NULL, 0, 1, compare_keys, NULL), 0);
}
