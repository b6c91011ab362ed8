/* Turns the accesses that sibling tasks declare into edges. The table belongs to their parent,
 * which alone makes them, so it needs no lock. */
#ifndef FJ_SCHED_DEPEND_H
#define FJ_SCHED_DEPEND_H

#include "libfj/sched/graph.h"

/* Two accesses to one address conflict unless both are reads, or both are set writes. */
enum fj_access_kind { FJ_READ = 1, FJ_SET_WRITE, FJ_WRITE, FJ_WRITE_ALL /* to every address */ };

/* The running task's table, with room to declare COUNT accesses. */
struct fj_accesses *fj_accesses_reserve(struct fj_worker *worker, size_t count);

/* NODE is the newest child of the running task, and not yet committed. */
void fj_access_declare(struct fj_worker *worker, struct fj_accesses *table, struct fj_node *node,
                       const void *address, enum fj_access_kind kind);

/* Whether such an access would have to wait for a child of the task that has TASK_FRAME. */
bool fj_access_is_blocked(const struct fj_frame *task_frame, const void *address,
                          enum fj_access_kind kind);

/* When no further child can be made, or no child is unfinished. */
void fj_accesses_forget(struct fj_worker *worker, struct fj_frame *task_frame);

#endif
