/* How a thread passes the time between two looks at what it waits for. */
#ifndef FJ_SYNC_BACKOFF_H
#define FJ_SYNC_BACKOFF_H

#include "libfj/base/thread.h"

/* Start each wait with a zeroed one. The first four fields are optional. */
struct fj_backoff {
    const void *group; /* stands for the threads that wait for each other */
    unsigned member;   /* the waiter's number in it */
    bool crowded;      /* they outnumber the CPUs */
    bool has_work;     /* they have tasks that the waiter might take */

    uint64_t now;               /* the clock at a recent step, or 0 in the first few */
    int64_t waited, next_yield; /* nanoseconds, which pass even if the clock stands still */
    unsigned steps;
    unsigned yields;
};

/* Spins or yields once. Returns false when the caller should sleep. Allocates nothing, and keeps
 * errno. */
bool fj_backoff_step(struct fj_backoff *backoff);

/* False if the thread last found one that it waits for on its own CPU. */
static inline bool fj_backoff_may_spin(void)
{
    return !fj_self->waiting.shares_cpu;
}

/* For a wait that nobody will signal, because the other party is a few instructions from done. */
void fj_backoff_unsignalled(struct fj_backoff *backoff);

/* How long waiters stay awake, in nanoseconds. A negative value restores the default. */
void fj_backoff_set_patience(int64_t patience_ns);

#endif
