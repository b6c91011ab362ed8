/* Initial tasks, such as target regions: code that runs as if no team enclosed it. */
#ifndef SHIM_INITIAL_H
#define SHIM_INITIAL_H

#include "gomp_shim/icvs.h"

/* Runs FN on this thread at nesting level 0, in a new contention group, and waits for its tasks. */
void shim_run_initial_task(void (*fn)(void *), void *data, const struct shim_icvs *icvs);

#endif
