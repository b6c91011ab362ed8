/* In a small team, lets one member run a dynamic loop's tiny chunks alone. See bias.c. */
#ifndef FJOMP_BIAS_H
#define FJOMP_BIAS_H

#include "libfj/base/base.h"
#include "libfj/base/check.h"

/* What a member has learnt about one construct. */
struct fjomp_loop_site {
    const void *key;
    int32_t wait;   /* claims before it times the shared counter */
    int32_t credit; /* chunks that it may run alone before it times that again */
    uint16_t pace;  /* nanoseconds a chunk from the shared counter, or 0 if it seeks no bias */
    uint8_t failures, biases;
};

struct fjomp_bias {
    /* Other members read these three, and write the last two, to revoke it. */
    _Atomic uint64_t next, limit;
    _Atomic uint64_t revoked_at; /* the first chunk that is not the holder's, plus 1 */

    bool is_held;
    struct fjomp_loop_site *site; /* the current loop's */
    uint64_t since, first;        /* the time, or 0, and the chunk at which a timing began */
    struct fjomp_loop_site sites[16];
};

struct fjomp_member;

bool fjomp_bias_suits(uint64_t chunks);

/* On entering a loop that KEY identifies. For its FIRST member, returns the share's word. */
uint64_t fjomp_bias_begin(struct fjomp_member *member, const void *key, bool first);

/* Never gives the last chunk. After false, the next claim must be fjomp_bias_claim. */
static inline bool fjomp_bias_take(struct fjomp_bias *bias, uint64_t *chunk)
{
    if (!bias->is_held)
        return false;
    *chunk = fj_load(&bias->next, relaxed);
    fj_jitter();
    fj_store(&bias->next, *chunk + 1, relaxed);
    atomic_signal_fence(memory_order_seq_cst);
    fj_jitter();
    return *chunk < fj_load(&bias->limit, relaxed);
}

/* The number of the member's next chunk, which may be past the end. */
uint64_t fjomp_bias_claim(struct fjomp_member *member);

#endif
