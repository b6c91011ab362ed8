/* Lets threads that have no seat in a crew sleep until a condition holds. Zeroed memory at first.
 */
#ifndef FJ_NATIVE_BELL_H
#define FJ_NATIVE_BELL_H

#include "libfj/base.h"

struct fj_bell {
    _Atomic uint32_t word; /* odd while somebody may be asleep */
};

static inline bool fj_bell_has_sleepers(const struct fj_bell *bell)
{
    return fj_load(&bell->word, seq_cst) % 2;
}

/* Call after a seq_cst change that may have made a waiter's condition true. */
void fj_bell_ring(struct fj_bell *bell);

/* DONE reads with seq_cst. Returns 0, ETIMEDOUT, or EINVAL if SECONDS is not a number. */
int fj_bell_wait(struct fj_bell *bell, bool (*done)(const void *), const void *subject,
                 double seconds);

#endif
