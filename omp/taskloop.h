/* The taskloop construct. */
#ifndef FJOMP_TASKLOOP_H
#define FJOMP_TASKLOOP_H

#include "omp/task.h"

/* libomp's number of tasks, where no clause gives one. */
enum { FJOMP_LIBOMP_TASKS_PER_MEMBER = 10 };

enum fjomp_division { FJOMP_NUM_TASKS, FJOMP_GRAINSIZE, FJOMP_STRICT_GRAINSIZE };

struct fjomp_taskloop {
    struct fjomp_task task; /* what its tasks have in common */
    uint64_t iterations;    /* at least one */
    enum fjomp_division division;
    uint64_t amount; /* the clause's value, or 0 */
    bool ends_group; /* the caller has just begun a group, and will end it next */

    /* Makes a task's data. It constructs objects only if task.owns_objects. */
    void (*copy)(const struct fjomp_taskloop *taskloop, void *data);
    /* Gives that data iterations FIRST to END - 1, counted from 0. */
    void (*set_bounds)(const struct fjomp_taskloop *taskloop, void *data, uint64_t first,
                       uint64_t end);
    /* Data that tasks may use one after another, as they do not change it; or NULL. */
    void *reusable;
    /* Copies a taskloop, and all that it refers to, into `kept_size` bytes; or NULL. */
    void (*keep)(void *to, void *taskloop);
    size_t kept_size;
};

void fjomp_taskloop_run(struct fjomp_member *member, const struct fjomp_taskloop *taskloop);

#endif
