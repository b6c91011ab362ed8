/* The allocate clause and directive. */
#include "gomp_shim/abi.h"
#include "omp/memory/blocks.h"

void *GOMP_alloc(size_t alignment, size_t size, uintptr_t allocator)
{
    return fjomp_allocate_or_fail(alignment, size, allocator);
}

void GOMP_free(void *memory, uintptr_t allocator)
{
    omp_free(memory, allocator);
}
