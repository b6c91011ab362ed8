#include "gomp_shim/observe/sanitizer.h"

#include "gomp_shim/observe/hooks.h"

#define WEAK __attribute__((weak))

WEAK void __tsan_acquire(void *address);
WEAK void __tsan_release(void *address);
WEAK void AnnotateIgnoreWritesBegin(const char *file, int line); /* and reads */
WEAK void AnnotateIgnoreWritesEnd(const char *file, int line);

static _Atomic bool started;

/* An instrumented library shows the sanitizer its real atomics, and annotations would hide their
 * faults. This is a constructor because a program can take locks without ever having a team. */
#ifndef __SANITIZE_THREAD__
__attribute__((constructor)) static void look_for_sanitizer(void)
{
    if (__tsan_acquire && __tsan_release && AnnotateIgnoreWritesBegin && AnnotateIgnoreWritesEnd)
        fj_store(&shim_observers, SHIM_SANITIZER, relaxed);
}
#endif

void shim_sanitizer_start(void)
{
    fj_store(&started, shim_observed_by(SHIM_SANITIZER), relaxed);
}

void shim_sanitizer_release(void *address)
{
    if (shim_observed_by(SHIM_SANITIZER))
        __tsan_release(address);
}

void shim_sanitizer_acquire(void *address)
{
    if (shim_observed_by(SHIM_SANITIZER))
        __tsan_acquire(address);
}

void shim_sanitizer_look_away(void)
{
    if (shim_observed_by(SHIM_SANITIZER))
        AnnotateIgnoreWritesBegin(__FILE__, __LINE__);
}

void shim_sanitizer_look_back(void)
{
    if (shim_observed_by(SHIM_SANITIZER))
        AnnotateIgnoreWritesEnd(__FILE__, __LINE__);
}

/* The sanitizer intercepts these functions whoever calls them, but cannot see the atomics that
 * order the library's calls. So the link editor sends each call here (--wrap, in local.mk), and the
 * sanitizer looks away. Functions that only read need nothing: it sees no write to pair them with.
 */
#define UNSEEN(type, name, arguments, ...)                      \
    type __real_##name(__VA_ARGS__);                            \
    static FJ_NOINLINE type unseen_##name(__VA_ARGS__)          \
    {                                                           \
        shim_sanitizer_look_away();                             \
        __attribute__((cleanup(on_return), unused)) char scope; \
        return __real_##name arguments;                         \
    }                                                           \
    __attribute__((used)) type __wrap_##name(__VA_ARGS__)       \
    {                                                           \
        if (FJ_UNLIKELY(fj_load(&started, relaxed)))            \
            return unseen_##name arguments;                     \
        return __real_##name arguments;                         \
    }

static void on_return(FJ_UNUSED char *scope)
{
    shim_sanitizer_look_back();
}

UNSEEN(void *, memcpy, (to, from, size), void *to, const void *from, size_t size)
UNSEEN(void *, memmove, (to, from, size), void *to, const void *from, size_t size)
UNSEEN(void *, memset, (to, byte, size), void *to, int byte, size_t size)
UNSEEN(void *, malloc, (size), size_t size)
UNSEEN(void *, calloc, (count, size), size_t count, size_t size)
UNSEEN(void *, reallocarray, (memory, count, size), void *memory, size_t count, size_t size)
UNSEEN(int, posix_memalign, (memory, alignment, size), void **memory, size_t alignment, size_t size)
UNSEEN(void, free, (memory), void *memory)
