/* Trees of files that stand in for /proc and /sys. */
#ifndef TESTS_SETTINGS_FIXTURE_H
#define TESTS_SETTINGS_FIXTURE_H

#include "tests/harness/tap.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static char root[32];

static inline void start_tree(void)
{
    snprintf(root, sizeof root, "treeXXXXXX");
    CHECK(mkdtemp(root));
}

/* Writes TEXT to the path, below the root, that FORMAT gives. */
__attribute__((format(printf, 2, 3))) static inline void put(const char *text, const char *format,
                                                             ...)
{
    char path[PATH_MAX];
    int length = snprintf(path, sizeof path, "%s", root);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path + length, sizeof path - length, format, arguments);
    va_end(arguments);
    for (char *slash = path; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        mkdir(path, S_IRWXU);
    }
    FILE *file = fopen(path, "w");
    CHECK(file && fprintf(file, "%s\n", text) > 0 && fclose(file) == 0);
}

#endif
