/* Lets threads that have no seat in an arena sleep until a condition holds. Zeroed memory at first.
 */
#ifndef FJ_SYNC_EVENTCOUNT_H
#define FJ_SYNC_EVENTCOUNT_H

#include "libfj/base/base.h"

struct fj_eventcount {
    _Atomic uint32_t word; /* odd while somebody may be asleep */
};

static inline bool fj_eventcount_has_sleepers(const struct fj_eventcount *bell)
{
    return fj_load(&bell->word, seq_cst) % 2;
}

/* Call after a seq_cst change that may have made a waiter's condition true. */
void fj_eventcount_notify(struct fj_eventcount *bell);

/* DONE reads with seq_cst. Returns 0, ETIMEDOUT, or EINVAL if SECONDS is not a number. */
int fj_eventcount_wait(struct fj_eventcount *bell, bool (*done)(const void *), const void *subject,
                       double seconds);

#endif
