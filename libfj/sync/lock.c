/* The three-state futex lock of Drepper's "Futexes Are Tricky". Taking it (acquire) pairs with the
 * store that releases it. A thread that has slept takes it as LOCKED_WITH_SLEEPERS, since it cannot
 * know that it was the last sleeper.
 *
 * Unlike there, a release that sees no sleeper is a plain store, which halves the cost of a lock.
 * It can erase a mark that was set just after its look. The marker's futex call then finds the word
 * changed and returns, unless the releaser was preempted between its two instructions. For that
 * case a sleeper looks again after each nap, as in sleep.c.
 *
 * Each look at a held lock takes its cache line from the holder, so a waiter looks ever more
 * rarely. The holder then often retakes the lock with the guarded data still in its cache. */
#include "libfj/sync/lock.h"

#include "libfj/base/check.h"
#include "libfj/os/os.h"
#include "libfj/sync/backoff.h"

enum { FIRST_GAP = 4, LONGEST_GAP = 128 };

static bool take_awake(fj_lock *lock)
{
    struct fj_backoff backoff = {0};
    for (unsigned gap = FIRST_GAP;; gap = FJ_MIN(2 * gap, LONGEST_GAP)) {
        for (unsigned step = 0; step < gap; step++)
            if (!fj_backoff_step(&backoff))
                return false;
        uint32_t seen = fj_load(lock, relaxed);
        if (seen == FJ_UNLOCKED && fj_cas(lock, &seen, FJ_LOCKED, acquire, relaxed))
            return true;
    }
}

void fj_lock_wait(fj_lock *lock)
{
    if (take_awake(lock))
        return;
    for (unsigned naps = 0; fj_swap(lock, FJ_LOCKED_WITH_SLEEPERS, acquire) != FJ_UNLOCKED;) {
        fj_jitter();
        if (fj_os_sleep(lock, FJ_LOCKED_WITH_SLEEPERS, fj_nap_length(naps)))
            naps++;
    }
}

void fj_lock_release_and_wake(fj_lock *lock)
{
    fj_store(lock, FJ_UNLOCKED, release);
    fj_os_wake(lock, 1);
}
