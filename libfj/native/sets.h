#ifndef FJ_NATIVE_SETS_H
#define FJ_NATIVE_SETS_H

#include "libfj/native/call.h"

/* Waits for the tasks of GROUP, which SLOT's running task opened for a set, and frees it. */
void fj_set_group_end(struct fj_slot *slot, struct fj_group *group);

#endif
