/* The threads of a team: hiring them, starting a region on them, and dismissing them. Only the
 * primary thread calls these. */
#ifndef SHIM_WORKERS_H
#define SHIM_WORKERS_H

#include "gomp_shim/team.h"

/* Brings the team up to SIZE threads, and returns how many of those it has. It may fall short only
 * if MAY_FALL_SHORT; otherwise the process ends with a message. */
unsigned shim_workers_hire(struct shim_team *team, unsigned size, bool may_fall_short);

/* Lets members 1 to team->size - 1 run FN. */
void shim_workers_start(struct shim_team *team, void (*fn)(void *), void *data);

void shim_workers_dismiss(struct shim_team *team);

#endif
