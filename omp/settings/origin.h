/* Which environment and CPU mask the settings come from: those that the program's own runtime would
 * have read. libgomp reads them when it is loaded, and libomp at its first call. */
#ifndef FJOMP_SETTINGS_ORIGIN_H
#define FJOMP_SETTINGS_ORIGIN_H

#include "libfj/base/base.h"

/* Whether the program was started with code that needs libgomp, or libfj in its place. If not, we
 * cannot know when libgomp would have been loaded, so the first call stands for that. */
bool fjomp_is_needed_from_start(void);

/* The entries to read, as in environ: with FROM_START, libgomp's variables have the values that
 * they had then. Free the array, but not its strings. */
char **fjomp_environment_entries(bool from_start);

/* Whether any code in the process was built for libomp, or for Intel's libiomp5. */
bool fjomp_has_libomp_code(void);

/* Whether a real libgomp is loaded too, under any name. */
bool fjomp_has_real_libgomp(void);

#endif
