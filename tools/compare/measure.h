/* Runs a program once, and records what it cost and what it printed. */
#ifndef FJRUN_MEASURE_H
#define FJRUN_MEASURE_H

#include "tools/util.h"

struct launch {
    char **command;
    const char *preload;     /* or NULL */
    const char *binding_log; /* a folder for the loader's record of symbol bindings, or NULL */
    int threads;             /* or 0 */
    double time_limit;       /* or 0 */
};

struct run {
    double wall, cpu; /* seconds */
    long peak_bytes;
    int status; /* as from wait() */
    bool timed_out;
    struct text output, errors; /* release with unmap_file() */
};

void measure_init(void);

/* A signal that would end fjrun goes to the program first, and then takes effect through exit(). */
struct run measure(const struct launch *launch);

#endif
