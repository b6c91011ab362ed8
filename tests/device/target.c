/* Target regions and data directives, as GCC 12 compiles them. */
#include "tests/harness/tap.h"

#include <limits.h>
#include <omp.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

TEST(the_host_is_the_only_device)
{
    int number = -1;
    int initial = 0;
    CHECK_EQ(omp_get_num_devices(), 0);
    CHECK_EQ(omp_get_initial_device(), 0);
#pragma omp target device(7) map(from : number, initial)
    {
        number = omp_get_device_num();
        initial = omp_is_initial_device();
    }
    CHECK_EQ(number, 0);
    CHECK_EQ(initial, 1);
}

TEST(mapped_data_is_shared_with_the_host)
{
    int values[4] = {1, 2, 3, 4};
    int *pointer = values;
    int *on_device = NULL;
#pragma omp target enter data map(to : values)
#pragma omp target data map(alloc : pointer [0:4]) use_device_ptr(pointer)
    on_device = pointer;
#pragma omp target map(to : values)
    values[2] = 30;
#pragma omp target update from(values)
#pragma omp target exit data map(delete : values)
    CHECK(on_device == values);
    CHECK_EQ(values[2], 30);
}

TEST_TEAMS(a_region_starts_outside_any_team)
{
    int initial_threads = 0;
#pragma omp target map(from : initial_threads)
    initial_threads = omp_get_max_threads();
#pragma omp parallel
    {
        int member = omp_get_thread_num();
        int inner = 0;
        omp_set_num_threads(initial_threads + 5);
#pragma omp target map(tofrom : inner)
        {
            CHECK_EQ(omp_get_level(), 0);
            CHECK_EQ(omp_get_thread_num(), 0);
            CHECK_EQ(omp_get_num_threads(), 1);
            CHECK_EQ(omp_get_max_threads(), initial_threads);
            omp_set_num_threads(2);
#pragma omp parallel reduction(+ : inner)
            inner++;
        }
        CHECK_EQ(inner, 2);
        CHECK_EQ(omp_get_thread_num(), member);
        CHECK_EQ(omp_get_max_threads(), initial_threads + 5);
    }
}

TEST(thread_limit_bounds_the_region_alone)
{
    const int limits[] = {1, 3, 100000};
    for (int i = 0; i < 3; i++) {
        int limit = limits[i];
#pragma omp target thread_limit(limit)
        {
            CHECK_EQ(omp_get_thread_limit(), limit);
#pragma omp parallel num_threads(8)
            CHECK_EQ(omp_get_num_threads(), limit < 8 ? limit : 8);
        }
    }
#pragma omp target thread_limit(2)
    CHECK_EQ(omp_get_thread_limit(), 2);
    CHECK_EQ(omp_get_thread_limit(), INT_MAX);
}

/* Hides an address from the compiler, which would otherwise assume that it is aligned. */
static __attribute__((noipa)) uintptr_t address_of(const void *pointer)
{
    return (uintptr_t)pointer;
}

TEST_TEAMS(firstprivate_copies_are_aligned_and_private)
{
    char odd[3] = {1, 2, 3};
    struct {
        _Alignas(4096) int value;
    } page = {4};
#pragma omp parallel
#pragma omp single
    {
#pragma omp target firstprivate(odd, page)
        CHECK(address_of(&page) % 4096 == 0 && odd[2]++ == 3 && page.value++ == 4);
#pragma omp target firstprivate(odd, page) nowait
        CHECK(address_of(&page) % 4096 == 0 && odd[2]++ == 3 && page.value++ == 4);
    }
    CHECK(odd[2] == 3 && page.value == 4);
}

TEST_TEAMS(a_deferred_region_keeps_the_values_of_its_creation)
{
    enum { REGIONS = 500 };
    int seen[REGIONS] = {0};
#pragma omp parallel
#pragma omp single
    for (int i = 0; i < REGIONS; i++) {
        int pair[2] = {i, 2 * i};
#pragma omp target nowait firstprivate(pair) map(tofrom : seen) thread_limit(i + 1)
        seen[i] = pair[0] + pair[1] + omp_get_thread_limit();
    }
    for (int i = 0; i < REGIONS; i++)
        CHECK_EQ(seen[i], 4 * i + 1);
}

TEST_TEAMS(nowait_lets_the_creator_go_on)
{
    _Atomic int released = 0;
    _Atomic int *flag = &released;
    int done = 0;
#pragma omp parallel
#pragma omp single
    {
#pragma omp target nowait is_device_ptr(flag) map(tofrom : done)
        {
            while (!*flag)
                usleep(100);
            done = 1;
        }
        released = 1;
    }
    CHECK_EQ(done, 1);
}

TEST_TEAMS(dependences_order_regions_tasks_and_data_directives)
{
    int digits = 0;
    char first = 0;
    char second = 0;
#pragma omp parallel
#pragma omp single
    {
#pragma omp task depend(out : first)
        {
            usleep(2000);
            digits = 1;
        }
#pragma omp target nowait depend(inout : first) map(tofrom : digits)
        digits = digits * 10 + 2;
#pragma omp target update to(digits) nowait depend(in : first) depend(out : second)
#pragma omp task depend(inout : second)
        digits = digits * 10 + 3;
#pragma omp target depend(in : second) map(tofrom : digits)
        digits = digits * 10 + 4;
#pragma omp task depend(out : first)
        digits = digits * 10 + 5;
#pragma omp target exit data map(release : digits) depend(in : first)
        CHECK_EQ(digits, 12345);
    }
    CHECK(!first && !second);
}

TEST(firstprivate_is_copied_before_the_wait_for_dependences)
{
    int values[2] = {1, 2};
#pragma omp parallel num_threads(1)
    {
#pragma omp task depend(out : values) shared(values)
        values[1] = 20;
#pragma omp target depend(in : values) firstprivate(values)
        CHECK_EQ(values[1], 2);
        CHECK_EQ(values[1], 20);
    }
}

/* Each region would see a flag that is set after its construct, whatever their number. */
static void check_deferred(int count, bool by_barrier)
{
    int released = 0, seen = 0, *flag = &released;
    for (int i = 0; i < count; i++) {
#pragma omp target nowait is_device_ptr(flag) map(tofrom : seen)
        seen += *flag;
    }
    int members = 0;
#pragma omp parallel num_threads(2) reduction(+ : members)
    members++;
    released = members - 1;
    if (by_barrier) {
#pragma omp barrier
    } else {
#pragma omp taskwait
    }
    CHECK_EQ(seen, count);
}

TEST_ALONE(nowait_is_deferred_outside_a_team, "")
{
    check_deferred(1, false);
    check_deferred(1000, false);
    check_deferred(3, true);
}

TEST(nowait_works_outside_a_team)
{
    int digits = 0;
    for (int i = 1; i <= 3; i++) {
#pragma omp target nowait depend(inout : digits) map(tofrom : digits)
        digits = digits * 10 + i;
    }
#pragma omp taskwait
    CHECK_EQ(digits, 123);
}

TEST_TEAMS(a_region_takes_part_in_a_task_reduction)
{
    int sum = 0;
#pragma omp parallel
#pragma omp single
#pragma omp taskgroup task_reduction(+ : sum)
    for (int i = 1; i <= 100; i++) {
#pragma omp target in_reduction(+ : sum)
        sum += i;
    }
    CHECK_EQ(sum, 5050);
}

TEST(a_copy_may_be_larger_than_the_stack)
{
    static char large[40 << 20];
    large[sizeof large - 1] = 5;
#pragma omp target firstprivate(large)
    CHECK_EQ(large[sizeof large - 1]++, 5);
#pragma omp target firstprivate(large) nowait
    CHECK_EQ(large[sizeof large - 1]++, 5);
#pragma omp taskwait
    CHECK_EQ(large[sizeof large - 1], 5);
}
