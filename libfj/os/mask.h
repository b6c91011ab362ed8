/* Affinity masks. The caller frees each. */
#ifndef FJ_OS_MASK_H
#define FJ_OS_MASK_H

#include "libfj/os/cpu_set.h"

/* Where the kernel will not say, these two give as many processors as are online. */
struct fj_cpu_set *fj_mask_now(void); /* the calling thread's */
struct fj_cpu_set *fj_mask_of_main_thread(void);

/* The loading thread's, before any other library's constructor could change it; or NULL. */
struct fj_cpu_set *fj_mask_at_load(void);

#endif
