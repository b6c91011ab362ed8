#include "omp/single.h"

#include "omp/team.h"

enum { SMALL_TEAM = 4 };

static bool wins(struct fjomp_member *member)
{
    if (fjomp_team_size(member->team) == 1)
        return true;
    _Atomic uint64_t *won = &member->team->singles.won;
    uint64_t before = member->singles++;
    /* A look first spares a large team from queueing for the line, but costs the winner a miss. */
    if (fjomp_team_size(member->team) > SMALL_TEAM && fj_load(won, relaxed) != before)
        return false;
    return fj_cas(won, &before, before + 1, relaxed, relaxed);
}

bool fjomp_single(struct fjomp_member *member)
{
    bool won = wins(member);
    FJOMP_EVENT(work_begin(&(struct fjomp_new_work){
        .kind = won ? FJOMP_SINGLE_WORK : FJOMP_SKIPPED_SINGLE_WORK, .count = 1}));
    return won;
}

void fjomp_copyprivate_send(struct fjomp_member *member, void *data)
{
    fj_store(&member->team->singles.copyprivate, data, relaxed);
    fjomp_barrier(member);
}

void *fjomp_copyprivate_receive(struct fjomp_member *member)
{
    return fjomp_barrier(member) ? fj_load(&member->team->singles.copyprivate, relaxed) : NULL;
}
