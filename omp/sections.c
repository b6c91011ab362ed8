/* The single construct. */
#include "gomp_shim/abi.h"
#include "omp/team.h"

enum { SMALL_TEAM = 4 };

/* The barrier's spare word counts the single constructs that somebody has won. */
bool GOMP_single_start(void)
{
    struct fjomp_member *member = fjomp_member();
    if (fjomp_team_size(member->team) == 1)
        return true;
    _Atomic uint64_t *won = &member->team->barrier.root.spare;
    uint64_t before = member->singles++;
    /* A look first spares a large team from queueing for the line, but costs the winner a miss. */
    if (fjomp_team_size(member->team) > SMALL_TEAM && fj_load(won, relaxed) != before)
        return false;
    return fj_cas(won, &before, before + 1, relaxed, relaxed);
}

/* NULL tells the caller to run the construct, which in a cancelled region it must do for itself. */
void *GOMP_single_copy_start(void)
{
    struct fjomp_member *member = fjomp_member();
    if (GOMP_single_start() || !fjomp_barrier(member))
        return NULL;
    return fj_load(&member->team->copyprivate, relaxed);
}

void GOMP_single_copy_end(void *data)
{
    struct fjomp_member *member = fjomp_member();
    fj_store(&member->team->copyprivate, data, relaxed);
    fjomp_barrier(member);
}
