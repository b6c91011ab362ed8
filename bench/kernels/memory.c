/* OpenMP's allocators. */
#define GROUP "memory"
#include "bench/kernels/openmp.h"

static void churn(long size, omp_allocator_handle_t allocator)
{
    enum { BATCH = 16 };
#pragma omp parallel for
    for (long i = 0; i < size; i++) {
        uint64_t *blocks[BATCH];
        for (int j = 0; j < BATCH; j++) {
            blocks[j] = omp_alloc(16 + 24 * (size_t)j, allocator);
            *blocks[j] = i ^ j;
        }
        for (int j = 0; j < BATCH; j++) {
            tally(*blocks[j]);
            omp_free(blocks[j], allocator);
        }
    }
}

static void churn_with_trait(long size, omp_alloctrait_key_t key, omp_uintptr_t value)
{
    omp_alloctrait_t trait = {key, value};
    omp_allocator_handle_t allocator = omp_init_allocator(omp_default_mem_space, 1, &trait);
    churn(size, allocator);
    omp_destroy_allocator(allocator);
}

KERNEL(default, 300000, "omp_alloc and omp_free of small blocks")
{
    churn(size, omp_default_mem_alloc);
}

KERNEL(aligned, 300000, "an allocator with an alignment of 128")
{
    churn_with_trait(size, omp_atk_alignment, 128);
}

KERNEL(pool, 30000, "an allocator with a pool size, shared by the team")
{
    churn_with_trait(size, omp_atk_pool_size, 1 << 28);
}

KERNEL(clause, 5000000, "if(0) tasks with an allocate clause")
{
#pragma omp parallel for
    for (long i = 0; i < size; i++) {
        uint64_t value = i;
#pragma omp task if (0) firstprivate(value) allocate(omp_default_mem_alloc : value)
        tally(value);
    }
}
