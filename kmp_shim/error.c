/* The error directive. Scripts match its output, so it keeps libomp's form. */
#include "kmp_shim/abi.h"
#include "omp/events.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_location(const struct fjkmp_location *location)
{
    const char *file = location && location->source ? strchr(location->source, ';') : NULL;
    int length = file ? (int)strcspn(++file, ";") : 0;
    const char *numbers = length && file[length] ? strchr(file + length + 1, ';') : NULL;
    if (!numbers) {
        fputs("unknown", stderr);
        return;
    }
    char *rest;
    long line = strtol(numbers + 1, &rest, 10);
    fprintf(stderr, "%.*s:%ld:%ld", length, file, line, *rest ? strtol(rest + 1, NULL, 10) : 0);
}

void fjkmp_report(const struct fjkmp_location *location, int severity, const char *message)
{
    bool fatal = severity != FJKMP_WARNING;
    message = message ? message : "";
    FJOMP_EVENT(error(fatal, message, strlen(message)));
    flockfile(stderr);
    fprintf(stderr, "OMP: %s: ", fatal ? "Error" : "Warning");
    print_location(location);
    fprintf(stderr, ": Encountered user-directed %s: %s.\n", fatal ? "error" : "warning", message);
    funlockfile(stderr);
    if (fatal)
        abort();
}

FJ_EXPORT void __kmpc_error(FJKMP_LOCATION, int severity, const char *message)
{
    FJOMP_ENTRY();
    fjkmp_report(location, severity, message);
}
