#include "libfj/base/fail.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void print_line(const char *format, va_list arguments)
{
    flockfile(stderr);
    fputs("libfj: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    funlockfile(stderr);
}

static atomic_bool warnings_muted;

void fj_mute_warnings(bool muted)
{
    fj_store(&warnings_muted, muted, relaxed);
}

bool fj_warnings_are_muted(void)
{
    return fj_load(&warnings_muted, relaxed);
}

void fj_warn(const char *format, ...)
{
    if (fj_warnings_are_muted())
        return;
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
}

void fj_fatal(const char *format, ...)
{
    static atomic_flag exiting = ATOMIC_FLAG_INIT;
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
    /* exit() may run only once, and a second failure may come from one of its own handlers. */
    if (atomic_flag_test_and_set(&exiting)) {
        fflush(stdout);
        _exit(EXIT_FAILURE);
    }
    exit(EXIT_FAILURE);
}

static void *checked(void *memory, size_t count, size_t size)
{
    if (!memory)
        fj_fatal("out of memory: cannot allocate %.0f bytes", (double)count * (double)size);
    return memory;
}

void *fj_allocate(size_t size)
{
    return checked(malloc(FJ_MAX(size, 1)), 1, size);
}

void *fj_allocate_zeroed(size_t count, size_t size)
{
    return checked(calloc(FJ_MAX(count, 1), FJ_MAX(size, 1)), count, size);
}

void *fj_allocate_aligned(size_t alignment, size_t size)
{
    void *memory = NULL;
    int error = posix_memalign(&memory, FJ_MAX(alignment, sizeof(void *)), FJ_MAX(size, 1));
    return checked(error ? NULL : memory, 1, size);
}

void *fj_reallocate(void *memory, size_t count, size_t size)
{
    size_t total;
    bool overflows = __builtin_mul_overflow(FJ_MAX(count, 1), FJ_MAX(size, 1), &total);
    return checked(overflows ? NULL : realloc(memory, total), count, size);
}

void *fj_allocate_lines(size_t size)
{
    size = fj_round_up(size, FJ_APART);
    return memset(fj_allocate_aligned(FJ_APART, size), 0, size);
}
