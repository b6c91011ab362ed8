/* The sanitizer intercepts these functions whoever calls them, but cannot see the atomics that
 * order the library's calls. So the link editor sends each call here (--wrap), and the sanitizer
 * looks away. Functions that only read need nothing: it sees no write to pair them with. */
#include "libfj/base/sanitizer.h"

#define UNSEEN(type, name, arguments, ...)                      \
    type __real_##name(__VA_ARGS__);                            \
    static FJ_NOINLINE type unseen_##name(__VA_ARGS__)          \
    {                                                           \
        fj_sanitizer_look_away();                               \
        __attribute__((cleanup(on_return), unused)) char scope; \
        return __real_##name arguments;                         \
    }                                                           \
    __attribute__((used)) type __wrap_##name(__VA_ARGS__)       \
    {                                                           \
        if (fj_is_sanitized())                                  \
            return unseen_##name arguments;                     \
        return __real_##name arguments;                         \
    }

static void on_return(FJ_UNUSED char *scope)
{
    fj_sanitizer_look_back();
}

UNSEEN(void *, memcpy, (to, from, size), void *to, const void *from, size_t size)
UNSEEN(void *, memmove, (to, from, size), void *to, const void *from, size_t size)
UNSEEN(void *, memset, (to, byte, size), void *to, int byte, size_t size)
UNSEEN(void *, malloc, (size), size_t size)
UNSEEN(void *, calloc, (count, size), size_t count, size_t size)
UNSEEN(void *, realloc, (memory, size), void *memory, size_t size)
UNSEEN(int, posix_memalign, (memory, alignment, size), void **memory, size_t alignment, size_t size)
UNSEEN(void, free, (memory), void *memory)
