/* Which runtimes really served a run. The loader logs every symbol that it binds, in the program,
 * in what that loads later and in its children, so this needs no help from any runtime. */
#ifndef FJRUN_BINDINGS_H
#define FJRUN_BINDINGS_H

enum runtime { LIBGOMP, LIBFJ, LIBOMP, RUNTIMES };

extern const char *const runtime_names[RUNTIMES];

/* Makes a folder for the logs. */
const char *bindings_begin(void);

/* Removes the folder. Returns a bit, 1 << RUNTIME, for each runtime that got OpenMP calls. */
unsigned bindings_end(void);

#endif
