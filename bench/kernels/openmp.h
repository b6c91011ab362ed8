/* The harness and OpenMP's routines. Without -fopenmp the same sources make the serial twin, for
   which the routines act as they would in a lone thread. */
#ifndef BENCH_KERNELS_OPENMP_H
#define BENCH_KERNELS_OPENMP_H

#include "bench/harness.h"

#include <omp.h>
#include <stdlib.h>

#ifndef _OPENMP
#define omp_get_thread_num() 0
#define omp_get_num_threads() 1
#define omp_get_max_threads() 1
#define omp_get_level() 1
#define omp_in_final() 0
#define omp_set_max_active_levels(levels) ((void)(levels))
#define omp_init_lock(lock) ((void)(lock))
#define omp_set_lock(lock) ((void)(lock))
#define omp_test_lock(lock) ((void)(lock), 1)
#define omp_unset_lock(lock) ((void)(lock))
#define omp_destroy_lock(lock) ((void)(lock))
#define omp_init_nest_lock(lock) ((void)(lock))
#define omp_set_nest_lock(lock) ((void)(lock))
#define omp_unset_nest_lock(lock) ((void)(lock))
#define omp_destroy_nest_lock(lock) ((void)(lock))
#define omp_fulfill_event(event) ((void)(event))
#define omp_init_allocator(space, count, traits) ((void)(traits), omp_default_mem_alloc)
#define omp_destroy_allocator(allocator) ((void)(allocator))
#define omp_alloc(size, allocator) ((void)(allocator), malloc(size))
#define omp_free(memory, allocator) free(memory)
#endif

/* Called by every thread of a team, counts `value` once. */
static inline void tally_once(uint64_t value)
{
    if (omp_get_thread_num() == omp_get_num_threads() - 1)
        tally(value);
}

/* Fibonacci numbers with a task for every call. */
uint64_t fib(int n);

/* An ordered loop that passes from thread to thread at every iteration. */
void take_turns(long count, int threads);

#endif
