/* Runs the chunks of a range as tasks, making descriptors only for the halves that it gives away.
 */
#ifndef FJ_SCHED_RANGE_H
#define FJ_SCHED_RANGE_H

#include "libfj/base/thread.h"
#include "libfj/sched/worker.h"

struct fj_range {
    void (*run)(const struct fj_range *range, uint64_t chunk);
    const void *site; /* as for fj_is_surplus */
    void *context;    /* that each chunk inherits */
    int priority;
    enum fj_face face; /* whose worker runs it */
    /* Whether fj_range_run returns only when every chunk has ended. If not, the caller must wait
     * for a group around it, which leaves the other workers freer. */
    bool joined;
};

/* Runs chunks FIRST to END - 1, each as a descendant of the running task. */
void fj_range_run(struct fj_worker *worker, const struct fj_range *range, uint64_t first,
                  uint64_t end);

#endif
