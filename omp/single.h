/* The single construct, and its copyprivate clause. */
#ifndef FJOMP_SINGLE_H
#define FJOMP_SINGLE_H

#include "libfj/base/base.h"

/* A team's. Zeroed memory at first. */
struct fjomp_singles {
    FJ_OWN_LINE _Atomic uint64_t won; /* how many constructs somebody has won */
    _Atomic(void *) copyprivate;
};

/* A member's. */
struct fjomp_single_cursor {
    uint64_t met; /* how many constructs it has */
    bool won_last;
};

struct fjomp_member;

/* Whether MEMBER is the one to run the next single construct. Implies no barrier. */
bool fjomp_single(struct fjomp_member *member);

/* The member that ran the construct sends DATA, and each other member receives it. Both are one
 * barrier, and DATA must last until the next. In a cancelled region NULL is received. */
void fjomp_copyprivate_send(struct fjomp_member *member, void *data);
void *fjomp_copyprivate_receive(struct fjomp_member *member);

#endif
