/* ThreadSanitizer's interface, for programs that bring it. Without it, each call is one test. */
#ifndef FJ_BASE_SANITIZER_H
#define FJ_BASE_SANITIZER_H

#include "libfj/base/base.h"

#define FJ_WEAK __attribute__((weak))

FJ_WEAK void __tsan_acquire(void *address);
FJ_WEAK void __tsan_release(void *address);
FJ_WEAK void __tsan_read_range(void *address, long size);
FJ_WEAK void __tsan_write_range(void *address, long size);
FJ_WEAK void AnnotateIgnoreWritesBegin(const char *file, int line); /* and reads */
FJ_WEAK void AnnotateIgnoreWritesEnd(const char *file, int line);

/* An instrumented library shows the sanitizer its real atomics, and annotations would hide their
 * faults. */
static inline bool fj_is_sanitized(void)
{
#ifdef __SANITIZE_THREAD__
    return false;
#else
    return FJ_UNLIKELY(__tsan_acquire);
#endif
}

/* What a thread did before a release happens before what follows an acquire of the same address.
 * The sanitizer forgets an address when its heap block is freed. */
static inline void fj_sanitizer_release(void *address)
{
    if (fj_is_sanitized())
        __tsan_release(address);
}

static inline void fj_sanitizer_acquire(void *address)
{
    if (fj_is_sanitized())
        __tsan_acquire(address);
}

/* Between these, the sanitizer ignores the calling thread's reads and writes. */
static inline void fj_sanitizer_look_away(void)
{
    if (fj_is_sanitized())
        AnnotateIgnoreWritesBegin(__FILE__, __LINE__);
}

static inline void fj_sanitizer_look_back(void)
{
    if (fj_is_sanitized())
        AnnotateIgnoreWritesEnd(__FILE__, __LINE__);
}

#endif
