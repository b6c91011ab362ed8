/* The body of a parallel or teams construct. The compiler makes it a function of two thread numbers
 * and of one pointer-sized argument for each variable that it captures. */
#ifndef KMP_SHIM_MICROTASK_H
#define KMP_SHIM_MICROTASK_H

#include "libfj/base/base.h"

typedef void fjkmp_microtask(void);

/* ARGUMENTS has room for this many, even if COUNT is less. */
enum { FJKMP_LEAST_ARGUMENTS = 6 };

void fjkmp_invoke(fjkmp_microtask *microtask, void *const *arguments, size_t count);

#endif
