/* The error directive. Scripts match its output, so it keeps libgomp's wording and name. */
#include "gomp_shim/abi.h"
#include "omp/events.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void report(bool fatal, const char *message, size_t length)
{
    if (message && length == SIZE_MAX)
        length = strlen(message);
    FJOMP_EVENT(error(fatal, message, message ? length : 0));
    flockfile(stderr);
    fprintf(stderr, "\nlibgomp: %serror directive encountered", fatal ? "fatal error: " : "");
    if (message) {
        fputs(": ", stderr);
        fwrite(message, 1, length, stderr);
    }
    fputc('\n', stderr);
    funlockfile(stderr);
}

void GOMP_warning(const char *message, size_t length)
{
    FJOMP_ENTRY();
    report(false, message, length);
}

void GOMP_error(const char *message, size_t length)
{
    FJOMP_ENTRY();
    report(true, message, length);
    exit(EXIT_FAILURE);
}
