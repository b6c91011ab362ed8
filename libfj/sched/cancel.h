/* Cancellation of nested sets of tasks. The arena counts those that are cancelled and have not yet
 * ended, so that the usual check is one load. All the steps are seq_cst. */
#ifndef FJ_SCHED_CANCEL_H
#define FJ_SCHED_CANCEL_H

#include "libfj/sched/worker.h"

struct fj_cancellation {
    const struct fj_cancellation *outer; /* whose cancellation applies here too, or NULL */
    _Atomic bool is_set;
};

static inline void fj_cancellation_begin(struct fj_cancellation *cancellation,
                                         const struct fj_cancellation *outer)
{
    cancellation->outer = outer;
    atomic_init(&cancellation->is_set, false);
}

static inline void fj_cancellation_end(struct fj_arena *arena, struct fj_cancellation *cancellation)
{
    if (FJ_UNLIKELY(fj_load(&cancellation->is_set, relaxed)))
        fj_sub(&arena->cancellations, 1, seq_cst);
}

/* Any thread may call it until the end. The count rises first, so it has taken effect when any one
 * of several callers returns. */
static inline void fj_cancellation_set(struct fj_arena *arena, struct fj_cancellation *cancellation)
{
    if (fj_load(&cancellation->is_set, seq_cst))
        return;
    fj_add(&arena->cancellations, 1, seq_cst);
    if (fj_swap(&cancellation->is_set, true, seq_cst))
        fj_sub(&arena->cancellations, 1, seq_cst);
}

/* CANCELLATION may be NULL. */
static inline bool fj_cancellation_applies(const struct fj_arena *arena,
                                           const struct fj_cancellation *cancellation)
{
    if (FJ_LIKELY(!fj_load(&arena->cancellations, seq_cst)))
        return false;
    while (cancellation && !fj_load(&cancellation->is_set, seq_cst))
        cancellation = cancellation->outer;
    return cancellation != NULL;
}

#endif
