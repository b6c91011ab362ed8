/* Finding runtimes, and making the loader give one to the programs that this process starts. */
#ifndef FJRUN_PRELOAD_H
#define FJRUN_PRELOAD_H

/* What to preload for libfj, found relative to fjrun itself. Exits if it is missing. */
char *find_libfj(void);

/* What to preload for libgomp: the copy that libfj has replaced, or else the system's. */
char *find_libgomp(void);

/* Likewise for libomp, unless FILE is given. NULL if there is none. */
char *find_libomp(const char *file);

/* LIBRARY is an absolute path, or a name for the loader to look up. */
void preload(const char *library);

/* Takes every copy of libfj out of the loader's variables. */
void forget_libfj(void);

void set_variable(const char *name, const char *value);

#endif
