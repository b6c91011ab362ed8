/* membarrier(2), and what registering for it needs. Each function keeps errno. */
#ifndef FJ_OS_MEMBARRIER_H
#define FJ_OS_MEMBARRIER_H

#include "libfj/base/base.h"

bool fj_os_membarrier_register(void);
bool fj_os_membarrier(void);

/* False also where the C library does not say, which it does from glibc 2.32 on. */
bool fj_os_is_single_threaded(void);

/* Runs BODY on a detached thread that takes none of the program's signals. */
bool fj_os_run_in_background(void *(*body)(void *));

#endif
