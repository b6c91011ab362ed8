/* fjrun's command line. */
#ifndef FJRUN_OPTIONS_H
#define FJRUN_OPTIONS_H

#include "tools/util.h"

#include <regex.h>

enum { MAX_RUNS = 1000, MAX_THREAD_COUNTS = 20, MAX_FILES = 16 };

struct options {
    char **command;

    bool stats, profile, merge;
    const char *trace, *output;

    bool compare, json, no_libomp;
    const char *libomp;
    const regex_t *ignore;
    const char *files[MAX_FILES]; /* that the program writes */
    int file_count;
    int runs;
    double time_limit;              /* seconds; 0 is no limit */
    int threads[MAX_THREAD_COUNTS]; /* 0 leaves the team size alone */
    int thread_counts;
};

/* Exits on --help, --version and any mistake. */
struct options parse_options(int argc, char **argv);

#endif
