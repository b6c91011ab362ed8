/* A four-byte lock on which no waiter starves. It allocates nothing and keeps errno. Zero is
 * unlocked. The protocol is in lock.c. */
#ifndef FJ_SYNC_LOCK_H
#define FJ_SYNC_LOCK_H

#include "libfj/base/check.h"
#include "libfj/base/thread.h"
#include "libfj/sync/membarrier.h"

typedef _Atomic uint32_t fj_lock;

enum { FJ_UNLOCKED, FJ_LOCKED, FJ_LOCKED_WITH_WAITERS };

void fj_lock_wait(fj_lock *lock);
void fj_lock_wake(fj_lock *lock, bool is_held);

/* For each list of waiters: whether the locks that hash to it need a CAS to be released. */
enum { FJ_LOCK_LIST_BITS = 7 };
extern FJ_HIDDEN _Atomic bool fj_lock_is_fenced[1 << FJ_LOCK_LIST_BITS];

static inline size_t fj_lock_hash(const fj_lock *lock)
{
    return fj_hash(lock) >> (64 - FJ_LOCK_LIST_BITS);
}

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
    const _Atomic bool *is_fenced = &fj_lock_is_fenced[fj_lock_hash(lock)];
    uint32_t locked = FJ_LOCKED;
    if (FJ_LIKELY(fj_load(&fj_membarrier_was_ready, seq_cst) && !fj_load(is_fenced, seq_cst))) {
        fj_jitter();
        fj_store(lock, FJ_UNLOCKED, release);
        atomic_signal_fence(memory_order_seq_cst);
        if (FJ_UNLIKELY(fj_load(is_fenced, relaxed)))
            fj_lock_wake(lock, false);
    } else if (FJ_UNLIKELY(!fj_cas(lock, &locked, FJ_UNLOCKED, release, relaxed))) {
        fj_lock_wake(lock, true);
    }
}

#endif
