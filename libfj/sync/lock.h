/* A four-byte lock that spins, yields, then sleeps. Zero is unlocked. */
#ifndef FJ_SYNC_LOCK_H
#define FJ_SYNC_LOCK_H

#include "libfj/base/base.h"

typedef _Atomic uint32_t fj_lock;

enum { FJ_UNLOCKED, FJ_LOCKED, FJ_LOCKED_WITH_SLEEPERS };

void fj_lock_wait(fj_lock *lock);
void fj_lock_release_and_wake(fj_lock *lock);

static inline bool fj_lock_try(fj_lock *lock)
{
    uint32_t unlocked = FJ_UNLOCKED;
    return fj_cas(lock, &unlocked, FJ_LOCKED, acquire, relaxed);
}

static inline void fj_lock_take(fj_lock *lock)
{
    if (FJ_UNLIKELY(!fj_lock_try(lock)))
        fj_lock_wait(lock);
}

static inline void fj_lock_release(fj_lock *lock)
{
    if (FJ_LIKELY(fj_load(lock, relaxed) == FJ_LOCKED))
        fj_store(lock, FJ_UNLOCKED, release);
    else
        fj_lock_release_and_wake(lock);
}

#endif
