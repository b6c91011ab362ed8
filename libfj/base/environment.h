/* What is needed of the environment below OpenMP. omp/settings/variables.h lists every variable. */
#ifndef FJ_BASE_ENVIRONMENT_H
#define FJ_BASE_ENVIRONMENT_H

#include "libfj/base/base.h"

enum { FJ_MOST_THREADS = 16384 }; /* in a pool */

/* FJ_THREADS as it is now, or 0 for the default. Warns of a bad value once. */
int fj_environment_threads(void);

/* Prints "NAME='TEXT' VERDICT DETAIL" as a warning of one line, whatever TEXT holds. */
void fj_warn_of_value(const char *name, const char *text, const char *verdict, const char *detail);

#endif
