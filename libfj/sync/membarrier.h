/* An asymmetric fence: a thread that rarely needs one pays for those that would often need one. */
#ifndef FJ_SYNC_MEMBARRIER_H
#define FJ_SYNC_MEMBARRIER_H

#include "libfj/base/base.h"

/* A full fence. ThreadSanitizer does not follow it, and no data is published through one. */
static inline void fj_fence(void)
{
#pragma GCC diagnostic push
#if __GNUC__ >= 11
#pragma GCC diagnostic ignored "-Wtsan"
#endif
    atomic_thread_fence(memory_order_seq_cst);
#pragma GCC diagnostic pop
}

/* Registers the process if that is quick, which it is until the process starts a thread. */
void fj_membarrier_register_if_quick(void);

/* Otherwise registering takes many milliseconds, so this starts a short-lived thread for it. */
void fj_membarrier_register_in_background(void);

/* Stays true after a refusal, so it tells whether anybody may have skipped a fence. */
extern FJ_HIDDEN _Atomic bool fj_membarrier_was_ready;

/* Whether fj_membarrier can be expected to work. */
bool fj_membarrier_is_ready(void);

/* Makes every thread of the process execute a full fence. Returns false if the kernel refuses, as
 * it may at any time under a new seccomp filter. It is then never ready again. */
bool fj_membarrier(void);

/* After a refusal: gives the stores that other threads have made ample time to become visible. */
void fj_await_store_buffers(void);

#endif
