/* Sleeping and waking. The protocol is in sleep.c. */
#ifndef FJ_SCHED_SLEEP_H
#define FJ_SCHED_SLEEP_H

#include "libfj/sched/scope.h"

/* Something that several workers may sleep on. Zeroed memory at first. */
struct fj_topic {
    _Atomic uint32_t sleepers;
};

void fj_wake_topic_slowly(struct fj_arena *arena, const struct fj_topic *topic, unsigned first,
                          unsigned end);
void fj_wake_worker_slowly(struct fj_worker *worker);

/* Call the next two after a seq_cst change that a sleeper may be waiting for. */

/* Wakes those of the workers FIRST to END - 1 that sleep on TOPIC. */
static inline void fj_wake_topic(struct fj_arena *arena, const struct fj_topic *topic,
                                 unsigned first, unsigned end)
{
    fj_jitter();
    if (FJ_UNLIKELY(fj_load(&topic->sleepers, seq_cst)))
        fj_wake_topic_slowly(arena, topic, first, end);
}

/* Wakes WORKER, whatever it sleeps on. */
static inline void fj_wake_worker(struct fj_worker *worker)
{
    fj_jitter();
    if (FJ_UNLIKELY(fj_load(&worker->sleeper.state, seq_cst)))
        fj_wake_worker_slowly(worker);
}

/* After a fence that follows the queueing of a task at HOLDER. The task is a child of PARENT from
 * CONSTRUCT. As it may end at any moment, and its parent with it, PARENT is NULL unless the caller
 * keeps it alive. */
void fj_wake_for_task(const struct fj_worker *holder, const struct fj_frame *parent,
                      const void *construct);

/* After a push to the worker's own deque, with no fence: whether to call fj_announce_push. */
static inline bool fj_push_needs_announcing(const struct fj_worker *worker)
{
    atomic_signal_fence(memory_order_seq_cst);
    fj_jitter();
    return FJ_UNLIKELY(fj_load(&worker->arena->notices, relaxed) |
                       (uint64_t)fj_load(&worker->deque.split, relaxed) / FJ_SPLIT_REQUESTED);
}

/* Answers thieves' requests, and wakes sleepers. PARENT is as for fj_wake_for_task. */
void fj_announce_push(struct fj_worker *worker, const struct fj_frame *parent,
                      const void *construct);

/* Wakes one sleeper that may start any task of PHASE. Returns whether there was one. */
bool fj_wake_idler(struct fj_arena *arena, uint64_t phase, unsigned from);

/* Makes every task in the arena public, and every earlier push visible to the caller. */
void fj_publish_by_force(struct fj_arena *arena);

/* The sleeper's steps. TOPIC may be NULL, and DEADLINE 0. fj_sleep_end returns whether it was woken
 * to run a task. */
void fj_sleep_announce(struct fj_worker *worker, enum fj_scope scope, struct fj_topic *topic);
void fj_sleep(struct fj_worker *worker, uint64_t deadline);
bool fj_sleep_end(struct fj_worker *worker, struct fj_topic *topic);

#endif
