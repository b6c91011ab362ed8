/* affinity-format-var, which the whole process shares. */
#ifndef FJOMP_SETTINGS_AFFINITY_H
#define FJOMP_SETTINGS_AFFINITY_H

/* The format that the program set, or else FROM_ENVIRONMENT, or else the default. Free it. */
char *fjomp_copy_affinity_format(const char *from_environment);

#endif
