/* GCC's descriptor of a construct's task reductions. */
#ifndef GOMP_SHIM_REDUCTION_DESCRIPTOR_H
#define GOMP_SHIM_REDUCTION_DESCRIPTOR_H

#include "omp/reduction.h"

/* The engine's form of DESCRIPTOR, which then learns where the copies are. NULL gives NULL. */
struct fjomp_reductions *gcc_reductions(uintptr_t *descriptor);

/* For a construct that does not run. GCC's code then skips combining the copies. */
void gcc_reductions_skip(uintptr_t *descriptor);

#endif
