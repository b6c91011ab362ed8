/* Sleeping and waking. The protocol is in sleep.c. */
#ifndef FJ_SCHED_SLEEP_H
#define FJ_SCHED_SLEEP_H

#include "libfj/sched/worker.h"

/* Which tasks a waiter may start. */
enum fj_scope { FJ_NO_TASK = 1, FJ_DESCENDANTS, FJ_ANY_TASK };

/* Something that several workers may sleep on. Zeroed memory at first. */
struct fj_topic {
    _Atomic uint32_t sleepers;
};

/* Call after the change that a sleeper may be waiting for, and before looking for sleepers. */
static inline void fj_wake_barrier(void)
{
#ifdef FJ_CHECKED
    static _Atomic int full_fence; /* ThreadSanitizer refuses a plain fence */
    fj_jitter();
    fj_add(&full_fence, 0, seq_cst);
#else
    atomic_signal_fence(memory_order_seq_cst);
#endif
}

void fj_wake_for_task_slowly(const struct fj_worker *holder, const struct fj_frame *parent);
void fj_wake_topic_slowly(struct fj_arena *arena, const struct fj_topic *topic, unsigned first,
                          unsigned end);
void fj_wake_worker_slowly(struct fj_worker *worker);

/* After queueing a child of PARENT at HOLDER. As the task may end at any moment, and its parent
 * with it, PARENT is NULL unless the caller keeps it alive. Only HOLDER's own thread may pass NULL.
 */
static inline void fj_wake_for_task(const struct fj_worker *holder, const struct fj_frame *parent)
{
    fj_wake_barrier();
    if (FJ_UNLIKELY(fj_load(&holder->arena->notices, seq_cst) & ~FJ_NO_MAIL))
        fj_wake_for_task_slowly(holder, parent);
}

/* Wakes those of the workers FIRST to END - 1 that sleep on TOPIC. */
static inline void fj_wake_topic(struct fj_arena *arena, const struct fj_topic *topic,
                                 unsigned first, unsigned end)
{
    fj_wake_barrier();
    if (FJ_UNLIKELY(fj_load(&topic->sleepers, seq_cst)))
        fj_wake_topic_slowly(arena, topic, first, end);
}

/* Wakes WORKER, whatever it sleeps on. */
static inline void fj_wake_worker(struct fj_worker *worker)
{
    fj_wake_barrier();
    if (FJ_UNLIKELY(fj_load(&worker->bed.state, seq_cst)))
        fj_wake_worker_slowly(worker);
}

/* Wakes one sleeper that may start any task of PHASE. Returns whether there was one. */
bool fj_wake_idler(struct fj_arena *arena, uint64_t phase, unsigned from);

/* The sleeper's steps. TOPIC may be NULL. fj_sleep_nap returns whether it was woken, and
 * fj_sleep_end whether that was to run a task. NAPS counts the naps since fj_sleep_announce. */
void fj_sleep_announce(struct fj_worker *worker, enum fj_scope scope, struct fj_topic *topic);
bool fj_sleep_nap(struct fj_worker *worker, unsigned naps, uint64_t deadline);
bool fj_sleep_end(struct fj_worker *worker, struct fj_topic *topic);

#endif
