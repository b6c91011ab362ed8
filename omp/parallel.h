/* Parallel regions: whole, or in steps for a caller that runs member 0's code itself. */
#ifndef FJOMP_PARALLEL_H
#define FJOMP_PARALLEL_H

#include "omp/team.h"

/* Runs FN(DATA) on a new team. THREADS and BIND are as below. */
void fjomp_parallel(void (*fn)(void *), void *data, unsigned threads, unsigned bind);

/* The team for a new region, with its threads. THREADS is the num_threads clause, or 0. Under
 * OMP_DYNAMIC the team is no larger than USEFUL, unless that is 0. */
struct fjomp_team *fjomp_parallel_form(unsigned threads, unsigned useful);

/* Starts FN on the workers, and makes the caller member 0, which it is left to run. FN may be NULL
 * in a team of one. The low three bits of BIND are the proc_bind clause's omp_proc_bind_t, or 0.
 * REDUCTIONS is a registration that every member sees, or NULL. */
void fjomp_parallel_start(struct fjomp_team *team, void (*fn)(void *), void *data, unsigned bind,
                          struct fjomp_reductions *reductions);

/* Member 0 waits for the team and its tasks, and returns to the region around. The team may then
 * be another thread's. */
void fjomp_parallel_end(void);

/* Makes the caller member 0 of TEAM, whose region is filled in. */
void fjomp_region_start(struct fjomp_team *team, void (*fn)(void *), void *data);

/* OUTER's team of one. */
struct fjomp_team *fjomp_solo_team(struct fjomp_member *outer);

#endif
