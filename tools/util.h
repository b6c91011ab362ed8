/* Failure and memory for fjrun and the reports. */
#ifndef FJRUN_UTIL_H
#define FJRUN_UTIL_H

#include "libfj/base/base.h"

#include <err.h>

/* The statuses of env(1) and timeout(1). */
enum { EXIT_TIMED_OUT = 124, EXIT_TROUBLE = 125, EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

/* Bytes that need not end in a NUL, and may hold some. */
struct text {
    const char *start;
    size_t length;
};

/* These exit when memory runs out. Release their results with free(). */
char *format(const char *pattern, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *resize(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));

bool starts_with(const char *string, const char *prefix);
bool same_text(struct text a, struct text b);

/* The whole of an open regular file. */
struct text map_file(int file);
void unmap_file(struct text text);

const char *temporary_folder(void);

/* A new folder in it. The path is absolute, since a program may start its children elsewhere.
 * Returns NULL on failure, with errno set. */
char *temporary_subfolder(void);

/* An open file that has no name. */
int temporary_file(void);

#endif
