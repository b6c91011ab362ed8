/* Task reductions. A registration is an array that GCC fills, and reduction.c describes. */
#ifndef FJOMP_REDUCTION_H
#define FJOMP_REDUCTION_H

#include "omp/team.h"

/* Zeroed private copies for a team of MEMBERS, from malloc. */
void *fjomp_reductions_allocate(const uintptr_t *registration, unsigned members);

/* Points REGISTRATION at those COPIES, and at the registration around it, or NULL. */
void fjomp_reductions_register(uintptr_t *registration, uintptr_t *outer, void *copies,
                               unsigned members);

/* Opens a worksharing construct's group, with the COPIES that the whole team shares, and one
 * member OWNS. */
void fjomp_reductions_join_workshare(struct fjomp_member *member, uintptr_t *registration,
                                     void *copies, bool owns);

/* Between regions: frees the copies that cancelled constructs have left. */
void fjomp_reductions_free_abandoned(struct fjomp_team *team);

#endif
