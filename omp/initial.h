/* Initial tasks, such as target regions: code that runs as if no team enclosed it. */
#ifndef FJOMP_INITIAL_H
#define FJOMP_INITIAL_H

#include "omp/icvs.h"

/* Runs FN on this thread at nesting level 0, in a new contention group, and waits for its tasks. */
void fjomp_run_initial_task(void (*fn)(void *), void *data, const struct fjomp_icvs *icvs);

/* Ends the threads that the caller's teams keep. Returns -1, and does nothing, within a region. */
int fjomp_release_threads(void);

#endif
