/* The flags that GCC passes for task and taskloop. */
#ifndef GOMP_SHIM_TASK_FLAGS_H
#define GOMP_SHIM_TASK_FLAGS_H

#include "omp/task.h"

enum {
    GCC_TASK_UNTIED = 1 << 0,
    GCC_TASK_FINAL = 1 << 1,
    GCC_TASK_MERGEABLE = 1 << 2,
    GCC_TASK_DEPEND = 1 << 3,
    GCC_TASK_PRIORITY = 1 << 4,
    GCC_TASK_UP = 1 << 8,
    GCC_TASK_GRAINSIZE = 1 << 9,
    GCC_TASK_IF = 1 << 10,
    GCC_TASK_NOGROUP = 1 << 11,
    GCC_TASK_REDUCTION = 1 << 12,
    GCC_TASK_DETACH = 1 << 13,
    GCC_TASK_STRICT = 1 << 14,
};

static inline struct fjomp_task gcc_task(void (*fn)(void *), bool has_copy_function, long size,
                                         long alignment, unsigned flags)
{
    return (struct fjomp_task){.fn = fn,
                               .size = (size_t)size,
                               .alignment = (size_t)alignment,
                               .final = flags & GCC_TASK_FINAL,
                               .untied = flags & GCC_TASK_UNTIED,
                               .mergeable = flags & GCC_TASK_MERGEABLE,
                               .owns_objects = has_copy_function};
}

#endif
