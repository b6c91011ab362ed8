/* Taking a lock for the program. While a thread holds one, it defers all its tasks, since any of
 * them may want the same lock. */
#ifndef SHIM_LOCKS_H
#define SHIM_LOCKS_H

#include "gomp_shim/team.h"

static inline void shim_lock_was_taken(void)
{
    struct shim_member *member = shim_member_if_any();
    if (member)
        member->worker.holds++;
}

static inline void shim_lock_take(fj_lock *lock)
{
    if (shim_observed_by(SHIM_ANYBODY))
        shim_observe_lock(lock);
    else
        fj_lock_take(lock);
    shim_lock_was_taken();
}

static inline void shim_lock_release(fj_lock *lock)
{
    struct shim_member *member = shim_member_if_any();
    /* Another thread, or this one outside the region, may have taken it. */
    if (member && fj_holds_lock(&member->worker))
        member->worker.holds--;
    SHIM_OBSERVE(unlock(lock));
    fj_lock_release(lock);
}

#endif
