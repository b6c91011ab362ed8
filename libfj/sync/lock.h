/* A four-byte lock on which no waiter starves. It allocates nothing and keeps errno. Zero is
 * unlocked. The protocol is in lock.c. */
#ifndef FJ_SYNC_LOCK_H
#define FJ_SYNC_LOCK_H

#include "libfj/base/thread.h"

typedef _Atomic uint32_t fj_lock;

enum { FJ_UNLOCKED, FJ_LOCKED, FJ_LOCKED_WITH_WAITERS };

void fj_lock_wait(fj_lock *lock);
void fj_lock_release_and_wake(fj_lock *lock);

static inline bool fj_lock_try(fj_lock *lock)
{
    uint32_t unlocked = FJ_UNLOCKED;
    return fj_cas(lock, &unlocked, FJ_LOCKED, acquire, relaxed);
}

static inline void fj_lock_take(fj_lock *lock)
{
    if (FJ_UNLIKELY(fj_self->cohort.lock == lock || !fj_lock_try(lock)))
        fj_lock_wait(lock);
}

static inline void fj_lock_release(fj_lock *lock)
{
    uint32_t locked = FJ_LOCKED;
    if (FJ_UNLIKELY(!fj_cas(lock, &locked, FJ_UNLOCKED, release, relaxed)))
        fj_lock_release_and_wake(lock);
}

#endif
