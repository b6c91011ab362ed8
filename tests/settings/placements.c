/* Prints each thread's place and partition in nested teams of given sizes, under the policies that
 * OMP_PROC_BIND lists, for comparison between runtimes. Fails if a thread is not in its place. */
#include <omp.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

static void report(int outer_size, int inner_size)
{
    int numbers[CPU_SETSIZE];
    cpu_set_t mask;
    cpu_set_t place;
    CPU_ZERO(&place);
    omp_get_place_proc_ids(omp_get_place_num(), numbers);
    for (int i = 0; i < omp_get_place_num_procs(omp_get_place_num()); i++)
        CPU_SET(numbers[i], &place);
    if (sched_getaffinity(0, sizeof mask, &mask) != 0 || !CPU_EQUAL(&mask, &place))
        abort();
    omp_get_partition_place_nums(numbers);
    printf("%d/%d %d/%d: place %d in %d:%d\n", omp_get_ancestor_thread_num(1), outer_size,
           omp_get_thread_num(), inner_size, omp_get_place_num(), numbers[0],
           omp_get_partition_num_places());
}

/* Each argument is OUTER,INNER. */
int main(int count, char **arguments)
{
    for (int i = 1; i < count; i++) {
        char *comma;
        int outer_size = (int)strtol(arguments[i], &comma, 10);
        int inner_size = (int)strtol(comma + 1, NULL, 10);
#pragma omp parallel num_threads(outer_size)
        {
#pragma omp parallel num_threads(inner_size)
            report(outer_size, inner_size);
#pragma omp parallel num_threads(inner_size) proc_bind(spread)
            report(outer_size, -inner_size);
        }
    }
    return 0;
}
