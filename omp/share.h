/* The state that a team shares for each worksharing construct. The protocol is in share.c. */
#ifndef FJOMP_SHARE_H
#define FJOMP_SHARE_H

#include "omp/loop.h"

enum { FJOMP_BLOCK_SHARES = 16 };

/* From this size on, members that all write one line wait longer than a detour takes. */
enum { FJOMP_LARGE_TEAM = 16 };

struct fjomp_share {
    FJ_OWN_LINE _Atomic uint64_t tag;
    _Atomic uint64_t word; /* the next chunk, or else as in bias.c or combiner.c */
    struct fjomp_loop loop;

    /* Few constructs of a small team use this second line. */
    _Alignas(64) _Atomic uint64_t counter; /* the next chunk, where `word` is a combiner's */
    void *reduction_copies;                /* the first member's */
    void *memory;                          /* these two are its own, or NULL */
    struct fjomp_doacross *doacross;
    struct fjomp_turn *turns; /* these two are kept for later constructs */
    struct fjomp_chunk_range *ranges;
    unsigned turn_count, range_count;
};

struct fjomp_share_block {
    struct fjomp_share share[FJOMP_BLOCK_SHARES];
    struct fjomp_share_block *next;
};

struct fjomp_shares {
    uint64_t newest_lap; /* the number of the newest block's first construct */
    _Atomic(struct fjomp_share_block *) first; /* made by the first construct */
    _Atomic uint64_t skipped; /* the first that a member of a cancelled region never met, or 0 */
    struct fjomp_combiner combiner;
};

struct fjomp_share_cursor {
    struct fjomp_share_block *block;
    uint64_t number; /* of the next construct; its place in the block is the remainder */
    uint64_t first_number;
    _Atomic uint64_t lap; /* the member has left every construct below this number */
};

/* Between regions. Returns the number of the new region's first construct. */
static inline uint64_t fjomp_shares_restart(struct fjomp_shares *shares)
{
    return shares->newest_lap += FJOMP_BLOCK_SHARES;
}

static inline void fjomp_share_rewind(struct fjomp_share_cursor *cursor, uint64_t first_number)
{
    cursor->block = NULL;
    cursor->number = cursor->first_number = first_number;
}

void fjomp_shares_destroy(struct fjomp_shares *shares);

struct fjomp_member;

/* The member's next construct. If *FIRST, the caller fills it and then calls fjomp_share_publish.
 */
struct fjomp_share *fjomp_share_enter(struct fjomp_member *member, bool *first);
void fjomp_share_publish(struct fjomp_member *member, struct fjomp_share *share,
                         const struct fjomp_loop *loop, uint64_t word);

/* By a member that leaves a cancelled region: releases those who wait for its static chunks. */
void fjomp_shares_skip_rest(struct fjomp_member *member);

#endif
