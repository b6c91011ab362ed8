/* The team size that a run really had. Every runtime will print it, on request. */
#ifndef FJRUN_TEAMS_H
#define FJRUN_TEAMS_H

#include "tools/util.h"

/* In the process that is about to become the program. */
void request_team_sizes(void);

/* The largest, or 0 if the program has hidden what its runtime printed. */
int largest_team(struct text output, struct text errors);

#endif
