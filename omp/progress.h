/* Waiting for a word that only rises, so that a store wakes just those whom it satisfies. */
#ifndef FJOMP_PROGRESS_H
#define FJOMP_PROGRESS_H

#include "libfj/base/check.h"
#include "libfj/sync/lock.h"
#include "libfj/sync/membarrier.h"

/* The members that sleep on a word, or on any of several. Zeroed at first. */
struct fjomp_sleepers {
    _Atomic uint64_t least; /* the least value that one awaits, or 0 */
    _Atomic bool unfenced;  /* stores skip their fence, and sleepers make up for it */
    fj_lock lock;
    struct fjomp_sleeper *first;
};

struct fjomp_member;

/* Waits, starting no task, until *WORD is at least VALUE or the loop is abandoned. */
void fjomp_progress_await(struct fjomp_member *member, struct fjomp_sleepers *sleepers,
                          const _Atomic uint64_t *word, uint64_t value);

void fjomp_progress_wake(struct fjomp_sleepers *sleepers);

static inline void fjomp_progress_store(struct fjomp_sleepers *sleepers, _Atomic uint64_t *word,
                                        uint64_t value)
{
    fj_store(word, value, release);
    atomic_signal_fence(memory_order_seq_cst);
    if (!fj_load(&sleepers->unfenced, relaxed))
        fj_fence();
    fj_jitter();
    if (FJ_UNLIKELY(fj_load(&sleepers->least, relaxed) - 1 < value))
        fjomp_progress_wake(sleepers);
}

#endif
