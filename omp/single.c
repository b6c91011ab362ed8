/* The team counts the constructs that somebody has won, and each member those that it has met. The
 * member that raises the team's count from its own has won, so the first to arrive does. */
#include "omp/single.h"

#include "libfj/os/os.h"
#include "omp/team.h"

/* In a team this small, a look before the CAS costs more than the CASes that it spares. */
enum { SMALL_TEAM = 4 };

/* About as long as a CAS takes to reach the other members. */
enum { LOOKS_PER_DELAY = 12 };

/* Members that arrive together all see the construct open, and would queue for its line. So they
 * try in waves, each four times as large as the last, and the first success calls off the rest. */
static bool stays_open(const struct fjomp_member *member, uint64_t number)
{
    unsigned looks = 0;
    if (!member->singles.won_last)
        for (unsigned wave = member->worker.index; wave > 0; wave /= SMALL_TEAM)
            looks += LOOKS_PER_DELAY;
    for (; fj_load(&member->team->singles.won, relaxed) == number; fj_os_relax())
        if (looks-- == 0)
            return true;
    return false;
}

static bool wins(struct fjomp_member *member)
{
    unsigned size = fjomp_team_size(member->team);
    if (size == 1)
        return true;
    uint64_t number = member->singles.met++;
    return member->singles.won_last =
               (size <= SMALL_TEAM || stays_open(member, number)) &&
               fj_cas(&member->team->singles.won, &number, number + 1, relaxed, relaxed);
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
