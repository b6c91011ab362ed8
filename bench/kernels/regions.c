/* The cost of starting and ending a region. */
#define GROUP "regions"
#include "bench/kernels/openmp.h"

KERNEL(parallel, 50000, "empty regions")
{
    for (long i = 0; i < size; i++) {
#pragma omp parallel
        tally_once(i);
    }
}

KERNEL(if0, 200000, "regions with if(0)")
{
    for (long i = 0; i < size; i++) {
#pragma omp parallel if (0)
        tally(i);
    }
}

KERNEL(if0_dynamic, 200000, "dynamic loops of 8 iterations with if(0)")
{
    for (long i = 0; i < size; i++) {
#pragma omp parallel for schedule(dynamic) if (0)
        for (int j = 0; j < 8; j++)
            tally(i ^ j);
    }
}

KERNEL(for_static, 50000, "parallel for over 64 iterations")
{
    for (long i = 0; i < size; i++) {
#pragma omp parallel for schedule(static)
        for (int j = 0; j < 64; j++)
            tally(i ^ j);
    }
}

KERNEL(for_dynamic, 30000, "parallel for over 16 dynamic chunks")
{
    for (long i = 0; i < size; i++) {
#pragma omp parallel for schedule(dynamic, 4)
        for (int j = 0; j < 64; j++)
            tally(i ^ j);
    }
}

KERNEL(reduction, 30000, "parallel for with two reductions, which GCC merges under a lock")
{
    for (long i = 0; i < size; i++) {
        uint64_t sum = 0, largest = 0;
#pragma omp parallel for reduction(+ : sum) reduction(max : largest)
        for (int j = 0; j < 16; j++) {
            uint64_t value = mix(i + j);
            sum += value;
            largest = value > largest ? value : largest;
        }
        tally(sum ^ largest);
    }
}

KERNEL(sections, 40000, "parallel sections")
{
    for (long i = 0; i < size; i++) {
#pragma omp parallel sections
        {
#pragma omp section
            tally(i);
#pragma omp section
            tally(mix(i));
        }
    }
}

static long copied;
#pragma omp threadprivate(copied)

KERNEL(copyin, 30000, "regions that copy in a threadprivate variable")
{
    for (long i = 0; i < size; i++) {
        copied = i;
#pragma omp parallel copyin(copied)
        tally_once(copied);
    }
}

KERNEL(resized, 40000, "regions that alternate between the whole team and half of it")
{
    for (long i = 0; i < size; i++) {
#pragma omp parallel num_threads(i % 2 ? omp_get_max_threads() : (omp_get_max_threads() + 1) / 2)
        tally_once(i);
    }
}

KERNEL(few_tasks, 10000, "regions that each run four tasks")
{
    for (long i = 0; i < size; i++) {
#pragma omp parallel
#pragma omp single nowait
        for (int j = 0; j < 4; j++) {
#pragma omp task
            work(100, i + j);
        }
    }
}

KERNEL(teams, 15000, "teams distribute parallel for, on the host")
{
    for (long i = 0; i < size; i++) {
#pragma omp teams distribute parallel for num_teams(2)
        for (int j = 0; j < 64; j++)
            tally(i ^ j);
    }
}

KERNEL(target, 2000000, "target regions that fall back to the host")
{
    uint64_t state = 0;
    for (long i = 0; i < size; i++) {
#pragma omp target map(tofrom : state) if (0)
        state = state * 3 + i;
    }
    tally(state);
}

KERNEL(queries, 10000000, "omp_get_level, omp_get_max_threads and omp_in_final")
{
#pragma omp parallel for
    for (long i = 0; i < size; i++)
        tally(omp_get_level() + (omp_get_max_threads() > 0) + omp_in_final());
}
