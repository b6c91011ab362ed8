/* The state that a team shares for each worksharing construct. The protocol is in share.c. */
#ifndef SHIM_SHARE_H
#define SHIM_SHARE_H

#include "gomp_shim/loop.h"
#include "libfj/lock.h"
#include "libfj/sleep.h"

enum { SHIM_BLOCK_SHARES = 16 };

struct shim_share {
    FJ_OWN_LINE _Atomic uint64_t tag;
    _Atomic uint64_t next; /* the first chunk (guided: iteration) that nobody has claimed */
    struct shim_loop loop;

    /* Few constructs use this second line. */
    _Alignas(64) _Atomic uint64_t turn; /* the first iteration that has not passed `ordered` */
    struct fj_topic topic;
    void *reduction_copies;         /* the first member's */
    void *memory;                   /* its own, or NULL */
    struct shim_doacross *doacross; /* likewise */
};

struct shim_share_block {
    struct shim_share share[SHIM_BLOCK_SHARES];
    struct shim_share_block *next;
    uint64_t lap; /* the number of its first construct, when somebody last left it */
    unsigned left;
};

struct shim_shares {
    fj_lock lock;
    uint64_t newest_lap;
    _Atomic(struct shim_share_block *) first; /* made by the first construct */
};

struct shim_share_cursor {
    struct shim_share_block *block;
    uint64_t number; /* of the next construct; its place in the block is the remainder */
    uint64_t first_number;
};

/* Between regions. Returns the number of the new region's first construct. */
static inline uint64_t shim_shares_restart(struct shim_shares *shares)
{
    return shares->newest_lap += SHIM_BLOCK_SHARES;
}

static inline void shim_share_rewind(struct shim_share_cursor *cursor, uint64_t first_number)
{
    *cursor = (struct shim_share_cursor){NULL, first_number, first_number};
}

void shim_shares_destroy(struct shim_shares *shares);

struct shim_member;

/* The member's next construct. If *FIRST, the caller fills it and then calls shim_share_publish. */
struct shim_share *shim_share_enter(struct shim_member *member, bool *first);
void shim_share_publish(struct shim_share *share);

/* Waits, starting no task, until *WORD is at least VALUE or the region is cancelled. */
void shim_share_await(struct shim_member *member, const _Atomic uint64_t *word, uint64_t value);

/* Stores VALUE for those who await it. */
void shim_share_announce(struct shim_member *member, _Atomic uint64_t *word, uint64_t value);

#endif
