/* A worker's list of the tasks that a deque cannot hold: those with a priority, and those that come
 * from threads outside the arena. The highest priority leaves first, and among equals the oldest.
 */
#ifndef FJ_SCHED_MAILBOX_H
#define FJ_SCHED_MAILBOX_H

#include "libfj/sched/scope.h"

/* Any thread may post, and then must not touch the arena again unless it belongs to it. */
void fj_mailbox_post(struct fj_worker *worker, struct fj_task *task);

/* The best task in HOLDER's mailbox that TAKER may start, or NULL. Unless
 * THOROUGH, it looks only where a waiter's descendants usually are. */
struct fj_task *fj_mailbox_take(struct fj_worker *holder, const struct fj_worker *taker,
                                enum fj_scope scope, bool thorough);

void fj_mailbox_destroy(struct fj_mailbox *box);

/* Zero when it is empty, and otherwise higher for a better task. */
static inline unsigned fj_mailbox_rank(const struct fj_mailbox *box)
{
    return fj_load(&box->rank, seq_cst);
}

#endif
