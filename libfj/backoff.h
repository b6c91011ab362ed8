/* How a thread passes the time between two looks at what it waits for. */
#ifndef FJ_BACKOFF_H
#define FJ_BACKOFF_H

#include "libfj/base.h"

/* Threads that wait for each other. Zeroed memory at first. */
struct fj_company {
    _Atomic uint32_t last_to_yield[64]; /* CPU << 16 | member, by CPU */
};

/* Start each wait with a zeroed one. The first three fields are optional. */
struct fj_backoff {
    struct fj_company *company;
    unsigned member; /* the waiter's number in it */
    bool crowded;    /* they outnumber the CPUs */
    uint64_t began;
    uint64_t now; /* as of a recent step, or 0 in the first few */
    uint64_t next_yield;
    unsigned steps;
    unsigned yields;
};

/* Spins or yields once. Returns false when the caller has waited long enough to sleep. */
bool fj_backoff_step(struct fj_backoff *backoff);

/* For a wait that nobody will signal, because the other party is a few instructions from done. */
void fj_backoff_unsignalled(struct fj_backoff *backoff);

/* How long waiters stay awake, in nanoseconds. A negative value restores the default. */
void fj_backoff_set_patience(int64_t patience_ns);

#endif
