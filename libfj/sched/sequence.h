/* The queue of a worker that is alone in its arena. It gives libgomp's
 * order: a run on one thread is repeatable, so programs come to rely on that. The highest priority
 * always goes first. Among equals, a wait takes
 *
 *   at a barrier          the task that has been ready longest
 *   for its children      the child that became ready last
 *   for a taskgroup       the member that became ready last, or failing that, such a child
 *   for dependences       a child that conflicts with them, or failing that, the last as above */
#ifndef FJ_SCHED_SEQUENCE_H
#define FJ_SCHED_SEQUENCE_H

#include "libfj/sched/scope.h"

struct fj_wait;

/* Queues a task that has been counted as ready. */
void fj_sequence_push(struct fj_worker *worker, struct fj_task *task);

/* NODE is an unfinished child's, and conflicts with the dependences that the running task is about
 * to wait for. Of those that are ready, the first to be named runs first. */
void fj_sequence_await(struct fj_worker *worker, struct fj_node *node);

/* The next task in SCOPE, or NULL. */
struct fj_task *fj_sequence_take(struct fj_worker *worker, enum fj_scope scope);

/* The usual part of a wait for children: runs them while one is ready. */
void fj_sequence_run_children(struct fj_worker *worker);

/* Stands in for fj_wait. The deadline counts only while there is nothing to run. */
void fj_sequence_wait(struct fj_worker *worker, const struct fj_wait *wait);

#endif
