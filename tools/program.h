/* Finding the user's program, and telling beforehand whether libfj can serve it. */
#ifndef FJRUN_PROGRAM_H
#define FJRUN_PROGRAM_H

#include "tools/util.h"

enum fit {
    FIT_LIKELY,   /* it calls an OpenMP runtime or libfj, or it is a script */
    FIT_INDIRECT, /* it has no OpenMP, but may load or start code that has */
    /* From here on, the program itself cannot use libfj. */
    FIT_NO_OPENMP,
    FIT_STATIC,
    FIT_PRIVILEGED,
    FIT_FOREIGN,
};

/* Exits with 126 or 127 if there is no such program to run. */
enum fit inspect_program(const char *name);

/* Says on standard error what keeps libfj from the program, if anything does. */
void explain_fit(const char *name, enum fit fit);

/* Returns only on failure, which it reports, with the exit status to use. */
int become(char **command);

#endif
