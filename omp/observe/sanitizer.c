/* The hooks that are mainly for ThreadSanitizer. */
#include "libfj/base/sanitizer.h"
#include "libfj/base/watch.h"
#include "omp/observe/hooks.h"

/* A program can take locks without ever having a team. */
__attribute__((constructor)) static void look_for_sanitizer(void)
{
    if (fj_is_sanitized())
        fj_store(&fjomp_observers, FJOMP_SANITIZER, relaxed);
}

/* A lock adds nothing to the span, as any order of its holders would do. */
void fjomp_observe_lock(fj_lock *lock)
{
    if (!fj_lock_try(lock)) {
        fj_watch(FJ_GOES_IDLE);
        fj_lock_wait(lock);
        fj_watch(FJ_GETS_BUSY);
    }
    fjomp_observe_locked(lock);
}

void fjomp_observe_locked(fj_lock *lock)
{
    fj_sanitizer_acquire((void *)lock);
}

void fjomp_observe_unlock(fj_lock *lock)
{
    fj_sanitizer_release((void *)lock);
}

void fjomp_observe_read(const void *memory, size_t size)
{
    if (fj_is_sanitized())
        __tsan_read_range((void *)memory, (long)size);
}

void fjomp_observe_write(void *memory, size_t size)
{
    if (fj_is_sanitized())
        __tsan_write_range(memory, (long)size);
}
