/* Cancellation. */
#ifndef SHIM_CANCEL_H
#define SHIM_CANCEL_H

#include <stdbool.h>

/* The constructs that GCC names when it cancels. */
enum {
    SHIM_CANCEL_PARALLEL = 1,
    SHIM_CANCEL_LOOP = 2,
    SHIM_CANCEL_SECTIONS = 4,
    SHIM_CANCEL_TASKGROUP = 8
};

/* Whether the running task's region or taskgroup has been cancelled. */
bool shim_task_cancelled(void);

#endif
