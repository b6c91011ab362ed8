/* Which runtimes really served a run. The loader logs every symbol that it binds, in the program,
 * in what that loads later and in its children, so this needs no help from any runtime. */
#ifndef FJRUN_BINDINGS_H
#define FJRUN_BINDINGS_H

#include <stdbool.h>

/* A set of runtimes. */
enum { LIBGOMP = 1, LIBOMP = 2, LIBIOMP = 4, LIBFJ = 8 };

struct served {
    unsigned by;   /* the runtimes that got OpenMP calls */
    bool uses_kmp; /* some of those were to libomp's own entry points */
};

/* Such as "libomp", or "libgomp+libomp". It lasts as long as the process. */
const char *name_of_runtimes(unsigned set);

/* Makes a folder for the logs. */
const char *bindings_begin(void);

/* Removes the folder. */
struct served bindings_end(void);

#endif
