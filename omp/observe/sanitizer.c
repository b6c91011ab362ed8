/* ThreadSanitizer as a listener. */
#include "libfj/base/sanitizer.h"
#include "omp/observe/notify.h"

static void release(FJ_UNUSED struct fjomp_thread_record *thread, struct fjomp_point *point)
{
    fj_sanitizer_release(point);
}

static void acquire(FJ_UNUSED struct fjomp_thread_record *thread, struct fjomp_point *point)
{
    fj_sanitizer_acquire(point);
}

static void on_lock(FJ_UNUSED struct fjomp_thread_record *thread, enum fjomp_lock_step step,
                    enum fjomp_mutex kind, const void *lock, FJ_UNUSED unsigned hint)
{
    if (kind != FJOMP_ORDERED && step == FJOMP_LOCK_ACQUIRED)
        fj_sanitizer_acquire((void *)lock);
    if (kind != FJOMP_ORDERED && step == FJOMP_LOCK_RELEASE)
        fj_sanitizer_release((void *)lock);
}

const struct fjomp_listener fjomp_sanitizer_listener = {
    .release = release, .acquire = acquire, .lock = on_lock};

void fjomp_on_read(const void *memory, size_t size)
{
    if (fj_is_sanitized())
        __tsan_read_range((void *)memory, (long)size);
}

void fjomp_on_write(void *memory, size_t size)
{
    if (fj_is_sanitized())
        __tsan_write_range(memory, (long)size);
}
