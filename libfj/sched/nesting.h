/* Bounds the stack that optional nesting takes. The depth is judged from the first such call, since
 * the thread may be on a fiber, and by count too, since that fiber may be small. */
#ifndef FJ_SCHED_NESTING_H
#define FJ_SCHED_NESTING_H

#include "libfj/os/os.h"
#include "libfj/sched/worker.h"

FJ_INLINE bool fj_nesting_has_room(const struct fj_nesting *nesting, unsigned deepest)
{
    return nesting->depth == 0 ||
           (nesting->depth < deepest && fj_os_stack_pointer() > nesting->floor);
}

/* BYTES is how far below the first call further ones may begin. */
FJ_INLINE void fj_nesting_enter(struct fj_nesting *nesting, size_t bytes)
{
    if (nesting->depth++ == 0)
        nesting->floor = fj_os_stack_pointer() - bytes;
}

static inline void fj_nesting_leave(struct fj_nesting *nesting)
{
    nesting->depth--;
}

#endif
