/* The steps of a parallel region, for the entry points that combine one with something else. */
#ifndef FJOMP_PARALLEL_H
#define FJOMP_PARALLEL_H

#include "omp/team.h"

/* The team for a new region, with its threads. THREADS is the num_threads clause, or 0. Under
 * OMP_DYNAMIC the team is no larger than USEFUL, unless that is 0. */
struct fjomp_team *fjomp_parallel_form(unsigned threads, unsigned useful);

/* Starts FN on the workers, and makes the caller member 0, which it is left to run. FLAGS holds the
 * proc_bind clause. REDUCTIONS is a registration that every member sees, or NULL. */
void fjomp_parallel_start(struct fjomp_team *team, void (*fn)(void *), void *data, unsigned flags,
                          uintptr_t *reductions);

/* Makes the caller member 0 of TEAM, whose region is filled in. */
void fjomp_region_start(struct fjomp_team *team, void (*fn)(void *), void *data);

/* OUTER's team of one. */
struct fjomp_team *fjomp_solo_team(struct fjomp_member *outer);

#endif
