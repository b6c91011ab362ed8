/* A lock orders its holders for the sanitizer. It adds nothing to the span, as any order would do.
 */
#include "gomp_shim/observe/hooks.h"
#include "gomp_shim/observe/sanitizer.h"
#include "libfj/watch.h"

void shim_observe_lock(fj_lock *lock)
{
    if (!fj_lock_try(lock)) {
        fj_watch(FJ_GOES_IDLE);
        fj_lock_wait(lock);
        fj_watch(FJ_GETS_BUSY);
    }
    shim_observe_locked(lock);
}

void shim_observe_locked(fj_lock *lock)
{
    shim_sanitizer_acquire((void *)lock);
}

void shim_observe_unlock(fj_lock *lock)
{
    shim_sanitizer_release((void *)lock);
}
