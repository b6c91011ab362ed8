/* The ordered construct, and doacross loops. */
#ifndef FJOMP_ORDERED_H
#define FJOMP_ORDERED_H

#include "omp/team.h"

/* Around an ordered region. */
void fjomp_ordered_begin(struct fjomp_member *member);
void fjomp_ordered_end(struct fjomp_member *member);

/* By the member that fills an ordered loop's share. */
void fjomp_turns_fill(struct fjomp_member *member);

/* Lets the next chunk have its turn, unless the member has done so. fjomp_loop_advance calls it. */
void fjomp_ordered_pass_turn(struct fjomp_member *member);

/* The member's loop is the outermost of a nest with COUNTS iterations, or several outermost ones
 * collapsed. From malloc. */
struct fjomp_doacross *fjomp_doacross_new(const struct fjomp_member *member,
                                          const uint64_t *counts);

/* ITERATION has a number for each loop of the nest, from 0 and below its count. */
void fjomp_doacross_post(struct fjomp_member *member, const uint64_t *iteration);
void fjomp_doacross_wait(struct fjomp_member *member, const uint64_t *iteration);

/* When the member has run out of chunks. fjomp_loop_advance calls it, and a second call is
 * harmless. */
void fjomp_doacross_leave(struct fjomp_member *member);

#endif
