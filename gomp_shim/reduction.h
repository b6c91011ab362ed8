/* Task reductions. A registration is an array that GCC fills, and reduction.c describes. */
#ifndef SHIM_REDUCTION_H
#define SHIM_REDUCTION_H

#include "gomp_shim/team.h"

/* Zeroed private copies for a team of MEMBERS, from malloc. */
void *shim_reductions_allocate(const uintptr_t *registration, unsigned members);

/* Points REGISTRATION at those COPIES, and at the registration around it, or NULL. */
void shim_reductions_register(uintptr_t *registration, uintptr_t *outer, void *copies,
                              unsigned members);

/* Opens a worksharing construct's group, with the COPIES that the whole team shares, and one
 * member OWNS. */
void shim_reductions_join_workshare(struct shim_member *member, uintptr_t *registration,
                                    void *copies, bool owns);

/* Between regions: frees the copies that cancelled constructs have left. */
void shim_reductions_free_abandoned(struct shim_team *team);

#endif
