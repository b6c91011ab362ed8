/* The device memory routines that take GCC's depend objects. */
#include "gomp_shim/abi.h"
#include "gomp_shim/task_flags.h"
#include "libfj/base/fail.h"
#include "omp/device/memory.h"

#include <stdlib.h>

static void submit(const struct fjomp_deferral *later, void (*fn)(void *), void *data, size_t size)
{
    /* The long form of the array: 0, the total, three counts of addresses, then the objects. */
    enum { TOTAL = 1, HEADER = 5 };
    omp_depend_t *objects = later->depend_objects;
    size_t count = objects ? (size_t)FJ_MAX(later->depend_count, 0) : 0;
    void **depend = fj_allocate_zeroed(HEADER + count, sizeof *depend);
    depend[TOTAL] = (void *)count;
    for (size_t i = 0; i < count; i++)
        depend[HEADER + i] = &objects[i];
    GOMP_task(fn, data, NULL, (long)size, _Alignof(void *), true, count ? GCC_TASK_DEPEND : 0,
              count ? depend : NULL, 0, NULL);
    free(depend);
}

int omp_target_memcpy_async(void *to, const void *from, size_t size, size_t to_offset,
                            size_t from_offset, int to_device, int from_device, int depend_count,
                            omp_depend_t *depend)
{
    return fjomp_copy_bytes((char *)to + to_offset, (const char *)from + from_offset, size,
                            to_device, from_device,
                            &(struct fjomp_deferral){submit, depend_count, depend});
}

int omp_target_memcpy_rect_async(void *to, const void *from, size_t element_size, int rank,
                                 const size_t *volume, const size_t *to_offsets,
                                 const size_t *from_offsets, const size_t *to_extents,
                                 const size_t *from_extents, int to_device, int from_device,
                                 int depend_count, omp_depend_t *depend)
{
    return fjomp_copy_rectangle((struct fjomp_array){to, to_offsets, to_extents, to_device},
                                (struct fjomp_array){from, from_offsets, from_extents, from_device},
                                element_size, rank, volume,
                                &(struct fjomp_deferral){submit, depend_count, depend});
}

void *omp_target_memset_async(void *pointer, int value, size_t size, int device, int depend_count,
                              omp_depend_t *depend)
{
    return fjomp_fill_bytes(pointer, value, size, device,
                            &(struct fjomp_deferral){submit, depend_count, depend});
}
