/* Lets threads sleep until a condition holds. Zeroed memory at first.
 */
#ifndef FJ_SYNC_EVENTCOUNT_H
#define FJ_SYNC_EVENTCOUNT_H

#include "libfj/base/base.h"

struct fj_eventcount {
    _Atomic uint32_t word; /* odd while somebody may be asleep */
};

static inline bool fj_eventcount_has_sleepers(const struct fj_eventcount *count)
{
    return fj_load(&count->word, seq_cst) % 2;
}

/* Call after a seq_cst change that may have made a waiter's condition true. */
void fj_eventcount_notify(struct fj_eventcount *count);

/* Sleeps until DONE holds, which reads with seq_cst. Returns false at DEADLINE, unless that is 0.
 */
bool fj_eventcount_sleep(struct fj_eventcount *count, bool (*done)(const void *),
                         const void *subject, uint64_t deadline);

/* DONE reads with seq_cst. Returns 0, ETIMEDOUT, or EINVAL if SECONDS is not a number. */
int fj_eventcount_wait(struct fj_eventcount *count, bool (*done)(const void *), const void *subject,
                       double seconds);

#endif
