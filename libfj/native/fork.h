#ifndef FJ_NATIVE_FORK_H
#define FJ_NATIVE_FORK_H

#include "libfj/native/slot.h"

/* Makes a fork that will not be joined end as if it had been spawned. */
void fj_fork_abandon(struct fj_slot *slot, struct fj_fork *pending);

/* All of GROUP's tasks have ended. It gets the errors of its unjoined forks, and the call around
 * it gets the forks, which can still be joined. */
void fj_forks_outlive(struct fj_group *group);

#endif
