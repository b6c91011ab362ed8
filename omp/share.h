/* The state that a team shares for each worksharing construct. The protocol is in share.c. */
#ifndef FJOMP_SHARE_H
#define FJOMP_SHARE_H

#include "libfj/sched/sleep.h"
#include "libfj/sync/lock.h"
#include "omp/loop.h"

enum { FJOMP_BLOCK_SHARES = 16 };

struct fjomp_share {
    FJ_OWN_LINE _Atomic uint64_t tag;
    _Atomic uint64_t next; /* the first chunk (guided: iteration) that nobody has claimed */
    struct fjomp_loop loop;

    /* Few constructs use this second line. */
    _Alignas(64) _Atomic uint64_t turn; /* the first iteration that has not passed `ordered` */
    struct fj_topic topic;
    void *reduction_copies;          /* the first member's */
    void *memory;                    /* its own, or NULL */
    struct fjomp_doacross *doacross; /* likewise */
};

struct fjomp_share_block {
    struct fjomp_share share[FJOMP_BLOCK_SHARES];
    struct fjomp_share_block *next;
    uint64_t lap; /* the number of its first construct, when somebody last left it */
    unsigned left;
};

struct fjomp_shares {
    fj_lock lock;
    uint64_t newest_lap;
    _Atomic(struct fjomp_share_block *) first; /* made by the first construct */
};

struct fjomp_share_cursor {
    struct fjomp_share_block *block;
    uint64_t number; /* of the next construct; its place in the block is the remainder */
    uint64_t first_number;
};

/* Between regions. Returns the number of the new region's first construct. */
static inline uint64_t fjomp_shares_restart(struct fjomp_shares *shares)
{
    return shares->newest_lap += FJOMP_BLOCK_SHARES;
}

static inline void fjomp_share_rewind(struct fjomp_share_cursor *cursor, uint64_t first_number)
{
    *cursor = (struct fjomp_share_cursor){NULL, first_number, first_number};
}

void fjomp_shares_destroy(struct fjomp_shares *shares);

struct fjomp_member;

/* The member's next construct. If *FIRST, the caller fills it and then calls fjomp_share_publish.
 */
struct fjomp_share *fjomp_share_enter(struct fjomp_member *member, bool *first);
void fjomp_share_publish(struct fjomp_share *share);

/* Waits, starting no task, until *WORD is at least VALUE or the region is cancelled. */
void fjomp_share_await(struct fjomp_member *member, const _Atomic uint64_t *word, uint64_t value);

/* Stores VALUE for those who await it. */
void fjomp_share_announce(struct fjomp_member *member, _Atomic uint64_t *word, uint64_t value);

#endif
