/* Lets submissions overtake long jobs that fork. */
#ifndef FJ_NATIVE_OVERTAKE_H
#define FJ_NATIVE_OVERTAKE_H

#include "libfj/native/pool.h"

/* The bits of fj_slot.activity, which is 0 while a pool's thread is free. */
enum {
    FJ_IN_SUBMISSION = 1,
    FJ_IN_FORKING_JOB = 2, /* its submission has forked, or it runs a task of another's */
};

/* The bits of fj_pool.contention. The first two may be stale. */
enum {
    FJ_HAS_SUBMISSIONS = 1,
    FJ_HAS_FORKING_JOBS = 2,
    FJ_OVERTAKER_CALLED = 4, /* and has not yet found a submission */
    FJ_MAY_NOT_OVERTAKE = 8, /* until a thread is done with its submission */
};

void fj_overtake_notice(struct fj_slot *slot, unsigned bit);

/* After SLOT, of any role, has counted a submission as queued, with seq_cst. */
static inline void fj_note_submission(struct fj_slot *slot)
{
    unsigned contention = fj_load(&slot->pool->contention, seq_cst);
    if (FJ_UNLIKELY(contention != FJ_HAS_SUBMISSIONS))
        fj_overtake_notice(slot, FJ_HAS_SUBMISSIONS);
}

void fj_change_activity(struct fj_slot *slot, unsigned activity);

/* The rest are for a pool's own threads. */

static inline void fj_set_activity(struct fj_slot *slot, unsigned activity)
{
    if (fj_load(&slot->activity, relaxed) != activity)
        fj_change_activity(slot, activity);
}

/* Runs one submission, if there is any, on a thread that was called for that. */
void fj_overtake(struct fj_slot *slot);

/* After a change that may have brought the need for another, such as a thread's parking. */
void fj_overtake_again(struct fj_slot *slot);

#endif
