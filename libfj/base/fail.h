/* Messages, and allocation that ends the process with one when it fails. */
#ifndef FJ_BASE_FAIL_H
#define FJ_BASE_FAIL_H

#include "libfj/base/base.h"

/* Each prints one line, "libfj: MESSAGE", on standard error. fj_fatal then exits with status 1. */
void fj_warn(const char *format, ...) __attribute__((format(printf, 1, 2), cold));
_Noreturn void fj_fatal(const char *format, ...) __attribute__((format(printf, 1, 2), cold));

/* While muted, fj_warn prints nothing. */
void fj_mute_warnings(bool muted);
bool fj_warnings_are_muted(void);

/* None returns NULL. Release the memory with free(). */
void *fj_allocate(size_t size) __attribute__((malloc, returns_nonnull));
void *fj_allocate_zeroed(size_t count, size_t size) __attribute__((malloc, returns_nonnull));
void *fj_allocate_aligned(size_t alignment, size_t size) __attribute__((malloc, returns_nonnull));
void *fj_reallocate(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));

/* Zeroed, and sharing no cache line with anything else. */
void *fj_allocate_lines(size_t size) __attribute__((malloc, returns_nonnull));

#endif
