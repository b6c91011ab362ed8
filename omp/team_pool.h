/* Keeps teams and their threads between regions. */
#ifndef FJOMP_TEAM_POOL_H
#define FJOMP_TEAM_POOL_H

#include "omp/team.h"

struct fjomp_team *fjomp_pool_take_slowly(struct fjomp_member *outer, unsigned size,
                                          bool may_fall_short);

/* A team of SIZE threads, which is more than one, for a region that OUTER is about to start. It is
 * smaller only if MAY_FALL_SHORT and a thread cannot be created: otherwise the process then ends.
 */
static inline struct fjomp_team *fjomp_pool_take(struct fjomp_member *outer, unsigned size,
                                                 bool may_fall_short)
{
    struct fjomp_team_slot *slot = outer->nested.slot;
    struct fjomp_team *team = slot->is_outermost ? fj_load(&slot->team, relaxed) : NULL;
    if (FJ_UNLIKELY(!team || size > team->primary.threads))
        return fjomp_pool_take_slowly(outer, size, may_fall_short);
    team->size = size;
    return team;
}

/* After any team's region. Another thread may then take the team at once. */
static inline void fjomp_pool_put_back(struct fjomp_team *team)
{
    if (team->primary.is_nested && !fj_barrier_is_broken(&team->gather))
        fj_store(&team->pooled.slot->team, team, seq_cst);
}

/* Frees the teams that an idle MEMBER keeps, and ends their threads and all spare ones. JOINS is as
 * for fjomp_threads_end. */
void fjomp_pool_release(struct fjomp_member *member, bool joins);

/* In a child process, which has none of the pool's threads. */
void fjomp_pool_forget(void);

#endif
