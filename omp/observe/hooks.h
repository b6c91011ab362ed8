/* Which listeners there are. */
#ifndef FJOMP_OBSERVE_HOOKS_H
#define FJOMP_OBSERVE_HOOKS_H

#include "libfj/sync/lock.h"
#include "omp/events.h"

enum { FJOMP_STATS = 1, FJOMP_TRACE = 2, FJOMP_PROFILE = 4, FJOMP_SANITIZER = 8 };

extern FJ_HIDDEN _Atomic unsigned char fjomp_observers;

static inline bool fjomp_observed_by(unsigned char observers)
{
    return fj_load(&fjomp_observers, relaxed) & observers;
}

/* Between these, the running task's time is the runtime's. */
void fjomp_observe_pause(void);
void fjomp_observe_resume(void);

void fjomp_observe_ordered_begin(void);
void fjomp_observe_ordered_end(void);

#endif
