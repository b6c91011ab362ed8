/* Copying and filling device memory. Each returns what its omp_target_ routine does. */
#ifndef FJOMP_DEVICE_MEMORY_H
#define FJOMP_DEVICE_MEMORY_H

#include "libfj/base/base.h"

/* Where one is given, the operation becomes a task. Only the caller can read its compiler's depend
 * objects, so SUBMIT makes the task, which calls FN on a copy of DATA, aligned as a pointer is. */
struct fjomp_deferral {
    void (*submit)(const struct fjomp_deferral *later, void (*fn)(void *), void *data, size_t size);
    int depend_count;
    void *depend_objects;
};

/* An array, and where in it a rectangle starts. */
struct fjomp_array {
    const void *base;
    const size_t *offsets, *extents;
    int device;
};

int fjomp_copy_bytes(void *to, const void *from, size_t size, int to_device, int from_device,
                     const struct fjomp_deferral *later);
int fjomp_copy_rectangle(struct fjomp_array to, struct fjomp_array from, size_t element_size,
                         int rank, const size_t *volume, const struct fjomp_deferral *later);
void *fjomp_fill_bytes(void *to, int value, size_t size, int device,
                       const struct fjomp_deferral *later);

#endif
