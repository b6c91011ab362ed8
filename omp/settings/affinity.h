/* affinity-format-var, which the whole process shares. */
#ifndef FJOMP_SETTINGS_AFFINITY_H
#define FJOMP_SETTINGS_AFFINITY_H

#include <stdbool.h>

/* Scripts read these descriptions. So in a process that has code for libomp when it makes the
 * first, they have libomp's form and go to its stream, standard output. */
bool fjomp_describes_like_libomp(void);

/* The format that the program set, or else FROM_ENVIRONMENT, or else the default. Free it. */
char *fjomp_copy_affinity_format(const char *from_environment);

/* Prints the calling thread's line. A FORMAT that is NULL or empty stands for the current one. */
void fjomp_display_affinity(const char *format);

#endif
