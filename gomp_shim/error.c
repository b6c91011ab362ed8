/* The error directive. Scripts match its output, so it keeps libgomp's wording and name. */
#include "gomp_shim/abi.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void report(const char *severity, const char *message, size_t length)
{
    flockfile(stderr);
    fprintf(stderr, "\nlibgomp: %serror directive encountered", severity);
    if (message) {
        fputs(": ", stderr);
        fwrite(message, 1, length == SIZE_MAX ? strlen(message) : length, stderr);
    }
    fputc('\n', stderr);
    funlockfile(stderr);
}

void GOMP_warning(const char *message, size_t length)
{
    report("", message, length);
}

void GOMP_error(const char *message, size_t length)
{
    report("fatal error: ", message, length);
    exit(EXIT_FAILURE);
}
