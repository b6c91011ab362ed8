/* The threads of a team: hiring them, starting a region on them, and dismissing them. Only the
 * primary thread calls these. */
#ifndef FJOMP_WORKERS_H
#define FJOMP_WORKERS_H

#include "omp/team.h"

/* Brings the team up to SIZE threads, and returns how many of those it has. It may fall short only
 * if MAY_FALL_SHORT; otherwise the process ends with a message. */
unsigned fjomp_workers_hire(struct fjomp_team *team, unsigned size, bool may_fall_short);

/* Lets members 1 to team->size - 1 run FN. */
void fjomp_workers_start(struct fjomp_team *team, void (*fn)(void *), void *data);

void fjomp_workers_dismiss(struct fjomp_team *team);

#endif
