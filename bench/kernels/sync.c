/* Barriers, and the constructs that give a block to one thread. */
#define GROUP "sync"
#include "bench/kernels/openmp.h"

KERNEL(barrier, 150000, "bare barriers")
{
#pragma omp parallel
    for (long i = 0; i < size; i++) {
#pragma omp barrier
        tally_once(i);
    }
}

KERNEL(barrier_baton, 100000, "barriers between which the threads take turns to update a value")
{
    uint64_t baton = 0;
#pragma omp parallel
    for (long i = 0; i < size; i++) {
        if (i % omp_get_num_threads() == omp_get_thread_num())
            baton = mix(baton + i);
#pragma omp barrier
    }
    tally(baton);
}

KERNEL(barrier_uneven, 2000, "barriers at which one thread arrives 20 µs late")
{
#pragma omp parallel
    for (long i = 0; i < size; i++) {
        if (i % omp_get_num_threads() == omp_get_thread_num())
            work(20000, i);
#pragma omp barrier
    }
}

KERNEL(single, 100000, "single")
{
#pragma omp parallel
    for (long i = 0; i < size; i++) {
#pragma omp single
        tally(i);
    }
}

KERNEL(single_nowait, 3000000, "single nowait")
{
#pragma omp parallel
    for (long i = 0; i < size; i++) {
#pragma omp single nowait
        tally(i);
    }
}

KERNEL(copyprivate, 40000, "single copyprivate")
{
#pragma omp parallel
    for (long i = 0; i < size; i++) {
        uint64_t value = 0;
#pragma omp single copyprivate(value)
        value = mix(i);
        tally_once(value);
    }
}

KERNEL(sections, 50000, "three sections")
{
#pragma omp parallel
    for (long i = 0; i < size; i++) {
#pragma omp sections
        {
#pragma omp section
            tally(i);
#pragma omp section
            tally(mix(i));
#pragma omp section
            tally(mix(~i));
        }
    }
}

KERNEL(cancel, 20000, "searches that cancel their loop")
{
    require_setting("OMP_CANCELLATION", "true");
    for (long i = 0; i < size; i++) {
#pragma omp parallel
#pragma omp for schedule(static)
        for (long j = 0; j < 256; j++) {
            if (j == i % 256) {
                tally(mix(i));
#pragma omp cancel for
            }
#pragma omp cancellation point for
        }
    }
}
