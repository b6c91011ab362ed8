/* Lines up the threads that spin for a busy lock, so that only one of them touches it. */
#ifndef FJ_SYNC_COHORT_H
#define FJ_SYNC_COHORT_H

#include "libfj/sync/backoff.h"
#include "libfj/sync/lock.h"

/* Whether threads are probably queueing for LOCK. */
bool fj_cohort_is_waiting(const fj_lock *lock);

/* Takes LOCK in the caller's turn. Returns false if spinning for it does not pay. */
bool fj_cohort_take(fj_lock *lock, struct fj_backoff *backoff);

#endif
