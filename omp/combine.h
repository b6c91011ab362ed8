/* The reduction clause, for compilers that leave it to the runtime to combine the members' partial
 * results. The protocol is in combine.c. */
#ifndef FJOMP_COMBINE_H
#define FJOMP_COMBINE_H

#include "libfj/sync/lock.h"

/* A member has one of each, zeroed at first. Its neighbours use the first too. */
struct fjomp_combining {
    FJ_OWN_LINE _Atomic(void *) offer;
    _Atomic uint64_t finished;
};

/* Whether a member runs teams of a league, and whether those have a member each. */
enum fjomp_league { FJOMP_NO_LEAGUE, FJOMP_LEAGUE_AT_ONCE, FJOMP_LEAGUE_IN_TURNS };

struct fjomp_reducing {
    fj_lock *held;
    uint64_t number;  /* of its last construct with turns: the region's << 32, plus a count */
    uint64_t stalled; /* a bit for each hash of a construct at which it no longer waits */
    bool has_turn;
    enum fjomp_league league;
};

struct fjomp_partial {
    void *data;
    void (*combine)(void *into, void *from); /* or NULL */
    fj_lock *originals;                      /* guards the variables that get the result */
    bool nowait;
};

struct fjomp_member;

/* Every member of the team calls this, or in a teams region every team's initial thread. If it
 * returns true, the caller adds its data to the original variables and calls fjomp_combine_end.
 * Unless nowait, a barrier ends whichever call is a member's last. */
bool fjomp_combine(struct fjomp_member *member, const struct fjomp_partial *partial);
void fjomp_combine_end(struct fjomp_member *member, bool nowait);

#endif
