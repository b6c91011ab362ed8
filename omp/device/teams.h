/* The teams construct. As in libgomp, the teams of a league run in turn on the calling thread. */
#ifndef FJOMP_DEVICE_TEAMS_H
#define FJOMP_DEVICE_TEAMS_H

#include "libfj/base/base.h"

/* Calls FN once for each team. A count or limit of 0 stands for a missing clause. */
void fjomp_league_run(void (*fn)(void *), void *data, unsigned teams, unsigned thread_limit);

/* The same as libomp does it: by default there is one team, and several run at the same time. */
void fjomp_league_run_at_once(void (*fn)(void *), void *data, unsigned teams,
                              unsigned thread_limit);

/* fjomp_league_run in steps, within a target region, whose end discards the league. The first makes
 * the caller team 0, and the second makes it the next team, or returns false after the last. */
void fjomp_league_start(unsigned teams, unsigned thread_limit);
bool fjomp_league_next(void);

#endif
