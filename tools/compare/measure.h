/* Runs a program once, and records what it cost and what it printed. */
#ifndef FJRUN_MEASURE_H
#define FJRUN_MEASURE_H

#include "tools/options.h"

/* Standard output, and then the files that the options name. */
enum { OUTPUTS = 1 + MAX_FILES };

struct launch {
    const struct options *options;
    const char *preload;     /* or NULL */
    const char *binding_log; /* in a warm-up, a folder for the loader's log; else NULL */
    int threads;             /* or 0 */
};

struct run {
    double wall, cpu; /* seconds */
    long peak_bytes;
    int status; /* as from wait() */
    bool timed_out;
    struct text outputs[OUTPUTS], errors; /* release with unmap_file() */
};

void measure_init(void);

/* A signal that would end fjrun goes to the program first, and then takes effect through exit(). */
struct run measure(const struct launch *launch);

#endif
