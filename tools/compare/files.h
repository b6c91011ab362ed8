/* The files that a program writes. They are only read: one from an earlier run is told by its age.
 */
#ifndef FJRUN_FILES_H
#define FJRUN_FILES_H

#include "tools/util.h"

#include <time.h>

/* Before a run: returns the file's time of change, once any further change would have a later one.
 */
struct timespec file_mark(const char *path);

/* After it: a copy of the file, for unmap_file(). START is NULL if the run did not write it. */
struct text file_snapshot(const char *path, struct timespec mark);

#endif
