/* The hooks that are mainly for ThreadSanitizer. */
#include "libfj/base/sanitizer.h"
#include "libfj/base/watch.h"
#include "omp/observe/hooks.h"

/* A program can take locks without ever having a team. */
__attribute__((constructor)) static void look_for_sanitizer(void)
{
    if (fj_is_sanitized()) {
        fj_store(&fjomp_observers, FJOMP_SANITIZER, relaxed);
        fj_store(&fj_watch_state, FJ_WATCHED, relaxed);
    }
}

/* A lock adds nothing to the span, as any order of its holders would do. */
void fjomp_on_lock_request(enum fjomp_mutex kind, FJ_UNUSED const void *lock)
{
    if (kind != FJOMP_TEST_LOCK && kind != FJOMP_TEST_NEST_LOCK)
        fj_watch(FJ_GOES_IDLE);
}

void fjomp_on_lock_acquired(enum fjomp_mutex kind, const void *lock)
{
    fj_watch(FJ_GETS_BUSY);
    if (kind == FJOMP_ORDERED)
        fjomp_observe_ordered_begin();
    else
        fj_sanitizer_acquire((void *)lock);
}

void fjomp_on_lock_release(enum fjomp_mutex kind, const void *lock)
{
    if (kind == FJOMP_ORDERED)
        fjomp_observe_ordered_end();
    else
        fj_sanitizer_release((void *)lock);
}

/* No listener needs these. */
void fjomp_on_entry(FJ_UNUSED const void *a, FJ_UNUSED void *b)
{
}

void fjomp_on_body(FJ_UNUSED void *a)
{
}

void fjomp_on_threads_requested(FJ_UNUSED unsigned a)
{
}

void fjomp_on_next_barrier(FJ_UNUSED enum fjomp_wait a)
{
}

void fjomp_on_work_end(void)
{
}

void fjomp_on_lock_init(FJ_UNUSED enum fjomp_mutex a, FJ_UNUSED const void *b, FJ_UNUSED unsigned c)
{
}

void fjomp_on_lock_destroy(FJ_UNUSED enum fjomp_mutex a, FJ_UNUSED const void *b)
{
}

void fjomp_on_lock_nested(FJ_UNUSED enum fjomp_mutex a, FJ_UNUSED const void *b)
{
}

void fjomp_on_lock_unnested(FJ_UNUSED const void *a)
{
}

void fjomp_on_cancel(FJ_UNUSED int a, FJ_UNUSED bool b)
{
}

void fjomp_on_masked(FJ_UNUSED bool a)
{
}

void fjomp_on_reduction(FJ_UNUSED bool a)
{
}

void fjomp_on_flush(void)
{
}

void fjomp_on_error(FJ_UNUSED bool a, FJ_UNUSED const char *b, FJ_UNUSED size_t c)
{
}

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
