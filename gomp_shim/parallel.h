/* The steps of a parallel region, for the entry points that combine one with something else. */
#ifndef SHIM_PARALLEL_H
#define SHIM_PARALLEL_H

#include "gomp_shim/team.h"

/* The team for a new region, with its threads. THREADS is the num_threads clause, or 0. Under
 * OMP_DYNAMIC the team is no larger than USEFUL, unless that is 0. */
struct shim_team *shim_parallel_form(unsigned threads, unsigned useful);

/* Starts FN on the workers, and makes the caller member 0, which it is left to run. FLAGS holds the
 * proc_bind clause. REDUCTIONS is a registration that every member sees, or NULL. */
void shim_parallel_start(struct shim_team *team, void (*fn)(void *), void *data, unsigned flags,
                         uintptr_t *reductions);

/* Makes the caller member 0 of TEAM, whose region is filled in. */
void shim_region_start(struct shim_team *team, void (*fn)(void *), void *data);

/* OUTER's team of one. */
struct shim_team *shim_solo_team(struct shim_member *outer);

#endif
