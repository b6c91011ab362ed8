/* Cancellation. */
#ifndef FJOMP_CANCEL_H
#define FJOMP_CANCEL_H

#include <stdbool.h>

/* The constructs that GCC names when it cancels. */
enum {
    FJOMP_CANCEL_PARALLEL = 1,
    FJOMP_CANCEL_LOOP = 2,
    FJOMP_CANCEL_SECTIONS = 4,
    FJOMP_CANCEL_TASKGROUP = 8
};

/* Whether the running task's region or taskgroup has been cancelled. */
bool fjomp_task_cancelled(void);

#endif
