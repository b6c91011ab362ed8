/* Critical sections, and the lock behind atomic constructs that the processor cannot do. */
#ifndef FJOMP_CRITICAL_H
#define FJOMP_CRITICAL_H

#include "libfj/sync/lock.h"

/* Zeroed at first. It fits in the storage that a compiler gives each name, so entering allocates
 * nothing, and a program's malloc may do it. */
struct __attribute__((may_alias)) fjomp_critical {
    fj_lock lock;
    _Atomic uint32_t generation; /* see critical.c */
};

void fjomp_critical_enter(struct fjomp_critical *section);
void fjomp_critical_leave(struct fjomp_critical *section);

/* Every compiler's code shares these two. */
struct fjomp_critical *fjomp_critical_unnamed(void);
struct fjomp_critical *fjomp_critical_for_atomics(void);

#endif
