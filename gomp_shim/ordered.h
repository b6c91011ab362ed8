/* The ordered construct, and doacross loops. */
#ifndef SHIM_ORDERED_H
#define SHIM_ORDERED_H

#include "gomp_shim/team.h"

/* At the end of a chunk of an ordered loop. */
void shim_ordered_pass_turn(struct shim_member *member);

/* LOOP, whose schedule is resolved, is the outermost of DEPTH loops with COUNTS iterations. */
struct shim_doacross *shim_doacross_new(const struct shim_loop *loop, unsigned members,
                                        unsigned depth, const uint64_t *counts);

/* When the member has run out of chunks. */
void shim_doacross_leave(struct shim_member *member);

#endif
