/* Task reductions, on each construct that can start one. */
#include "tests/harness/helpers.h"

static long total;

static void add_leaves(int depth)
{
    for (int i = 0; i < 2; i++) {
#pragma omp task in_reduction(+ : total)
        if (depth)
            add_leaves(depth - 1);
        else
            total++;
    }
}

static long take_total(void)
{
    long taken = total;
    total = 0;
    return taken;
}

TEST_TEAMS(on_a_taskgroup)
{
    ON_ONE_THREAD_OF_A_TEAM
#pragma omp taskgroup task_reduction(+ : total)
    add_leaves(12);
    CHECK_EQ(take_total(), 8192);
}

TEST(outside_any_region)
{
#pragma omp taskgroup task_reduction(+ : total)
    add_leaves(3);
    CHECK_EQ(take_total(), 16);
}

TEST_TEAMS(nested_groups_with_several_variables)
{
    SKIP_IF(BY_CLANG, "clang gives an array section the size of one element");
    long product = 1, bins[40] = {0};
    int highest = -1;
    ON_ONE_THREAD_OF_A_TEAM
#pragma omp taskgroup task_reduction(* : product) task_reduction(+ : bins [4:32])
    for (int i = 0; i < 32; i++) {
#pragma omp task in_reduction(* : product) in_reduction(+ : bins [4:32])
        {
            int own = 0;
            product *= 2;
#pragma omp taskgroup task_reduction(+ : own)
            for (int j = 0; j < 10; j++) {
#pragma omp task in_reduction(+ : own, bins [4:32])
                own += j, bins[4 + i]++;
            }
            CHECK_EQ(own, 45);
        }
    }
    CHECK_EQ(product, 1L << 32);
    for (int i = 0; i < COUNT_OF(bins); i++)
        CHECK_EQ(bins[i], i >= 4 && i < 36 ? 10 : 0);
#pragma omp parallel master taskloop reduction(max : highest) grainsize(3)
    for (int i = 0; i < 1000; i++)
        highest = i > highest ? i : highest;
    CHECK_EQ(highest, 999);
}

struct tally {
    _Alignas(256) long count;
    const struct tally *original;
};

static void start_tally(struct tally *copy, const struct tally *original)
{
    const struct tally *volatile address = copy;
    CHECK_EQ((uintptr_t)address % _Alignof(struct tally), 0);
    *copy = (struct tally){0, original};
}

#pragma omp declare reduction(merge                            \
                              : struct tally                   \
                              : omp_out.count += omp_in.count) \
    initializer(start_tally(&omp_priv, &omp_orig))

TEST_TEAMS(declared_reductions_see_the_original)
{
    SKIP_IF(BY_CLANG && tap_threads == 1, "libomp's team of one makes no copies");
    struct tally tally = {5, NULL};
    const struct tally *original = &tally;
    ON_ONE_THREAD_OF_A_TEAM
#pragma omp taskgroup task_reduction(merge : tally)
    for (int i = 0; i < 100; i++) {
#pragma omp task in_reduction(merge : tally)
#pragma omp task in_reduction(merge : tally)
        CHECK(tally.original == original), tally.count++;
    }
    CHECK_EQ(tally.count, 105);
}

typedef struct {
    _Alignas(512) long value;
} aligned_long;

#pragma omp declare reduction(+ : aligned_long : omp_out.value += omp_in.value)

TEST_TEAMS(copies_are_aligned_and_start_afresh)
{
    ON_ONE_THREAD_OF_A_TEAM
    for (int round = 0; round < 20; round++) {
        aligned_long sum = {0};
        char count = 0;
#pragma omp taskgroup task_reduction(+ : count, sum)
        for (int i = 1; i <= 100; i++) {
#pragma omp task in_reduction(+ : count, sum)
            {
                volatile uintptr_t address = (uintptr_t)&sum;
                CHECK_EQ(address % 512, 0);
                sum.value += i;
                count++;
            }
        }
        CHECK(sum.value == 5050 && count == 100);
    }
}

TEST_TEAMS(on_a_region)
{
#pragma omp parallel reduction(task, + : total)
    total++, add_leaves(2);
    CHECK_EQ(take_total(), 9 * tap_threads);
}

#define ADD_IN_LOOP(type, ...)                             \
    PRAGMA(omp for reduction(task, + : total) __VA_ARGS__) \
    for (type i = 0; i < count; i++)                       \
        add_leaves(0);

static void add_in_each_construct(unsigned long long count)
{
    ADD_IN_LOOP(unsigned, schedule(static))
    ADD_IN_LOOP(unsigned, schedule(dynamic, 3))
    ADD_IN_LOOP(unsigned, schedule(runtime))
    ADD_IN_LOOP(unsigned, schedule(guided) ordered)
    ADD_IN_LOOP(unsigned, schedule(dynamic) ordered(1))
    ADD_IN_LOOP(unsigned long long, schedule(guided))
    ADD_IN_LOOP(unsigned long long, schedule(static, 2) ordered)
    ADD_IN_LOOP(unsigned long long, schedule(runtime) ordered(1))
#pragma omp sections reduction(task, + : total)
    {
        add_leaves(0);
#pragma omp section
        add_leaves(1);
    }
#ifdef __clang__ /* which refuses the task modifier on a scope */
#pragma omp for reduction(task, + : total)
    for (int i = 0; i < omp_get_num_threads(); i++)
#else
#pragma omp scope reduction(task, + : total)
#endif
        add_leaves(0);
    CHECK_EQ(total, 8 * count * 2 + 6 + 2L * omp_get_num_threads());
}

TEST_TEAMS(on_worksharing_constructs)
{
    for (volatile int count = 0; count <= 50; count += 25) {
#pragma omp parallel
        add_in_each_construct(count);
        take_total();
    }
}

TEST(on_worksharing_constructs_outside_any_region)
{
    add_in_each_construct(10);
    take_total();
}

#ifndef __clang__
TEST_TEAMS(on_a_scope_that_holds_many_loops)
{
#pragma omp parallel
#pragma omp scope reduction(task, + : total)
    for (int round = 0; round < 100; round++) {
#pragma omp for schedule(dynamic)
        for (int i = 0; i < 10; i++)
            add_leaves(0);
    }
    CHECK_EQ(take_total(), 2000);
}
#endif
