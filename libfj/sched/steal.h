/* Finding a task to run. Each function returns NULL or a task in SCOPE. */
#ifndef FJ_SCHED_STEAL_H
#define FJ_SCHED_STEAL_H

#include "libfj/sched/scope.h"

/* Oldest first is libgomp's order at a barrier, but in a longer queue than this, it is unfolding a
 * tree that the mark could not stop. */
enum { FJ_LONGEST_FIFO = 1 << 16 };

/* The slots of its own deque in which a waiter has found nothing. Start with zeroes. */
struct fj_searched {
    int64_t first, end;
};

/* From the worker's own queues: the oldest for FJ_ANY_TASK, and otherwise the newest. */
struct fj_task *fj_take_own(struct fj_worker *worker, enum fj_scope scope,
                            struct fj_searched *searched);

/* Makes one attempt on one victim, unless the thief is backing off after useless steals. */
struct fj_task *fj_steal(struct fj_worker *worker, enum fj_scope scope);

/* Looks at every public task in the arena, oldest first, and asks for the private ones. After
 * fj_publish_by_force, NULL means that there was none. */
struct fj_task *fj_search(struct fj_worker *worker, enum fj_scope scope);

typedef bool fj_task_filter(const struct fj_task *task, const void *subject);

/* The oldest task in HOLDER's deque for which MATCHES holds: a public one, unless it is its own. */
struct fj_task *fj_take_matching_from(struct fj_worker *worker, struct fj_worker *holder,
                                      fj_task_filter *matches, const void *subject);

/* The same, from any deque. */
struct fj_task *fj_take_matching(struct fj_worker *worker, fj_task_filter *matches,
                                 const void *subject);

static inline bool fj_thief_is_backing_off(const struct fj_worker *worker)
{
    return worker->thief.resume_at != 0;
}

/* The owner's pop. It passes over holes. */
struct fj_task *fj_pop(struct fj_worker *worker);

/* The same, after fj_deque_pop_private has failed. It may return a hole. */
static inline struct fj_task *fj_pop_public(struct fj_worker *worker)
{
    return fj_deque_pop_public(&worker->deque,
                               !(fj_load(&worker->arena->notices, relaxed) & FJ_FENCED));
}

#endif
