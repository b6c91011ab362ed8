/* The ordered construct, and doacross loops. */
#ifndef FJOMP_ORDERED_H
#define FJOMP_ORDERED_H

#include "omp/team.h"

/* At the end of a chunk of an ordered loop. */
void fjomp_ordered_pass_turn(struct fjomp_member *member);

/* LOOP, whose schedule is resolved, is the outermost of DEPTH loops with COUNTS iterations. */
struct fjomp_doacross *fjomp_doacross_new(const struct fjomp_loop *loop, unsigned members,
                                          unsigned depth, const uint64_t *counts);

/* When the member has run out of chunks. */
void fjomp_doacross_leave(struct fjomp_member *member);

#endif
