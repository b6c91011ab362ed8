/* Memory from OpenMP's allocators. omp_free releases it. */
#ifndef FJOMP_MEMORY_BLOCKS_H
#define FJOMP_MEMORY_BLOCKS_H

#include "libfj/base/base.h"

/* For the allocate clause and directive, whose code cannot handle a failure. */
void *fjomp_allocate_or_fail(size_t alignment, size_t size, uintptr_t allocator);

#endif
