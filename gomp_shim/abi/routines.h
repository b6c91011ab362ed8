/* The routines that take GCC's depend objects. Part of gomp_shim/abi.h. */
#ifndef GOMP_SHIM_ABI_ROUTINES_H
#define GOMP_SHIM_ABI_ROUTINES_H

#include "omp/routines.h"

typedef struct {
    void *address;
    uintptr_t kind;
} omp_depend_t;

void *omp_target_memset_async(void *pointer, int value, size_t size, int device, int depend_count,
                              omp_depend_t *depend);
int omp_target_memcpy_async(void *to, const void *from, size_t size, size_t to_offset,
                            size_t from_offset, int to_device, int from_device, int depend_count,
                            omp_depend_t *depend);
int omp_target_memcpy_rect_async(void *to, const void *from, size_t element_size, int rank,
                                 const size_t *volume, const size_t *to_offsets,
                                 const size_t *from_offsets, const size_t *to_extents,
                                 const size_t *from_extents, int to_device, int from_device,
                                 int depend_count, omp_depend_t *depend);

#endif
