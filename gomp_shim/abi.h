/* libgomp's ABI for OpenMP. Whatever is declared here is exported, with no FJ_EXPORT. */
#ifndef GOMP_SHIM_ABI_H
#define GOMP_SHIM_ABI_H

#include "libfj/base/base.h"

#pragma GCC visibility push(default)

#include "gomp_shim/abi/constructs.h"
#include "gomp_shim/abi/loops.h"
#include "gomp_shim/abi/offload.h"
#include "gomp_shim/abi/routines.h"

#pragma GCC visibility pop

#endif
