/* Mutual exclusion, from no contention to nothing else. */
#define GROUP "locks"
#include "bench/kernels/openmp.h"

KERNEL(critical, 700000, "one critical section, fully contended")
{
    uint64_t sum = 0;
#pragma omp parallel for
    for (long i = 0; i < size; i++) {
#pragma omp critical
        sum += i;
    }
    tally(sum);
}

KERNEL(critical_named, 500000, "two named critical sections in turn")
{
    uint64_t sum = 0, parity = 0;
#pragma omp parallel for
    for (long i = 0; i < size; i++) {
#pragma omp critical(sum)
        sum += i;
#pragma omp critical(parity)
        parity ^= mix(i);
    }
    tally(sum + parity);
}

static void guard_some_work(long size, long outside, long inside)
{
    uint64_t sum = 0;
#pragma omp parallel for
    for (long i = 0; i < size; i++) {
        uint64_t value = spin(outside, i);
#pragma omp critical
        sum += spin(inside, value);
    }
    tally(sum);
}

KERNEL(critical_brief, 100000, "500 ns of work, then 50 ns in a critical section")
{
    guard_some_work(size, 500, 50);
}

KERNEL(critical_long, 1500, "20 µs of work, then 20 µs in a critical section")
{
    guard_some_work(size, 20000, 20000);
}

KERNEL(atomic, 700000, "atomic updates of a long double, for which GCC calls the runtime")
{
    long double sum = 0;
#pragma omp parallel for
    for (long i = 0; i < size; i++) {
#pragma omp atomic
        sum += (long double)(i % 8);
    }
    tally((uint64_t)sum);
}

KERNEL(uncontended, 5000000, "a lock for each thread")
{
#pragma omp parallel
    {
        omp_lock_t lock;
        omp_init_lock(&lock);
#pragma omp for
        for (long i = 0; i < size; i++) {
            omp_set_lock(&lock);
            tally(i);
            omp_unset_lock(&lock);
        }
        omp_destroy_lock(&lock);
    }
}

struct bucket {
    omp_lock_t lock;
    uint64_t sum;
};

static void fill_buckets(long size, uint64_t count, int polling)
{
    struct bucket *buckets = allocate(count, sizeof *buckets);
    start_clock();
    for (uint64_t i = 0; i < count; i++)
        omp_init_lock(&buckets[i].lock);
#pragma omp parallel for
    for (long i = 0; i < size; i++) {
        struct bucket *bucket = &buckets[mix(i) % count];
        if (polling) {
            while (!omp_test_lock(&bucket->lock))
                spin(20, i);
        } else {
            omp_set_lock(&bucket->lock);
        }
        bucket->sum += i;
        omp_unset_lock(&bucket->lock);
    }
    for (uint64_t i = 0; i < count; i++) {
        tally(mix(buckets[i].sum));
        omp_destroy_lock(&buckets[i].lock);
    }
    free(buckets);
}

KERNEL(contended, 1000000, "one lock for all threads")
{
    fill_buckets(size, 1, 0);
}

KERNEL(polled, 1000000, "four locks taken with omp_test_lock")
{
    fill_buckets(size, 4, 1);
}

KERNEL(striped, 1500000, "a table with 64 locks")
{
    fill_buckets(size, 64, 0);
}

KERNEL(many, 4000000, "a table with 100,000 locks, made and destroyed")
{
    fill_buckets(size, 100000, 0);
}

KERNEL(nest, 700000, "one nest lock, taken twice over")
{
    uint64_t sum = 0;
    omp_nest_lock_t lock;
    omp_init_nest_lock(&lock);
#pragma omp parallel for
    for (long i = 0; i < size; i++) {
        omp_set_nest_lock(&lock);
        omp_set_nest_lock(&lock);
        sum += i;
        omp_unset_nest_lock(&lock);
        omp_unset_nest_lock(&lock);
    }
    omp_destroy_nest_lock(&lock);
    tally(sum);
}
