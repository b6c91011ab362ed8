/* Members number the constructs that they meet, and the numbers only rise, across regions too. So a
 * share needs no clearing: its tag is 2n while construct n's first member fills it, 2n + 1 once
 * that has (release, pairing with the others' acquire), and anything lower means that it is free.
 *
 * Shares lie in a ring of blocks, and each region starts at the first. With nowait, a member can
 * run any distance ahead. So whoever fills a block's last share first checks that everybody has
 * left the next block (acquire, pairing with each member's store of its lap), and otherwise puts a
 * new one in between. */
#include "omp/share.h"

#include "libfj/base/fail.h"
#include "libfj/os/os.h"
#include "libfj/sched/arena.h"
#include "libfj/sync/backoff.h"
#include "omp/team.h"

#include <stdlib.h>

enum { HEAD_START_PAUSES = 24 }; /* a few moves of a line */

static void drop_extras(struct fjomp_share *share)
{
    free(share->memory);
    free(share->doacross);
    share->memory = share->doacross = NULL;
}

void fjomp_shares_destroy(struct fjomp_shares *shares)
{
    struct fjomp_share_block *first = fj_load(&shares->first, relaxed), *block = first;
    while (block) {
        struct fjomp_share_block *next = block->next == first ? NULL : block->next;
        for (unsigned i = 0; i < FJOMP_BLOCK_SHARES; i++) {
            drop_extras(&block->share[i]);
            free(block->share[i].turns);
            free(block->share[i].ranges);
        }
        free(block);
        block = next;
    }
    fjomp_combiner_destroy(&shares->combiner);
}

static struct fjomp_share_block *first_block(struct fjomp_shares *shares)
{
    struct fjomp_share_block *first = fj_load(&shares->first, acquire);
    if (FJ_LIKELY(first))
        return first;
    struct fjomp_share_block *fresh = fj_allocate_lines(sizeof *fresh);
    fresh->next = fresh;
    if (fj_cas(&shares->first, &first, fresh, acq_rel, acquire))
        return fresh;
    free(fresh);
    return first;
}

static bool is_in_use(const struct fjomp_share_block *block, const struct fjomp_member *member)
{
    uint64_t lap = fj_load(&block->share[0].tag, relaxed) / 2;
    bool in_use = false;
    if (lap >= member->share.first_number)
        for (unsigned i = fjomp_team_size(member->team); i-- > 0;)
            in_use |= fj_load(&fjomp_team_member(member->team, i)->share.lap, acquire) <= lap;
    return in_use;
}

static FJ_NOINLINE void prepare_next_block(struct fjomp_member *member)
{
    struct fjomp_share_block *block = member->share.block;
    member->team->shares.newest_lap = member->share.number;
    if (is_in_use(block->next, member)) {
        struct fjomp_share_block *fresh = fj_allocate_lines(sizeof *fresh);
        fresh->next = block->next;
        block->next = fresh;
    }
}

/* Members that leave a barrier together would all try to be first, and queue for the line. So the
 * last construct's filler has a head start, which grows with the distance from it. */
static FJ_NOINLINE void give_head_start(const struct fjomp_member *member,
                                        const struct fjomp_share *share, uint64_t filling)
{
    unsigned size = fjomp_team_size(member->team);
    bool is_new_region = filling / 2 == member->share.first_number;
    unsigned distance =
        (member->worker.index + size - (is_new_region ? 0 : member->loop.loop.filler)) % size;
    for (; distance > 0; distance /= 2)
        for (unsigned i = 0; i < HEAD_START_PAUSES; i++, fj_os_relax())
            if (fj_load(&share->tag, relaxed) >= filling)
                return;
}

struct fjomp_share *fjomp_share_enter(struct fjomp_member *member, bool *first)
{
    struct fjomp_share_cursor *cursor = &member->share;
    if (cursor->number % FJOMP_BLOCK_SHARES == 0) {
        cursor->block = cursor->block ? cursor->block->next : first_block(&member->team->shares);
        fj_jitter();
        fj_store(&cursor->lap, cursor->number, release);
    }
    struct fjomp_share *share = &cursor->block->share[cursor->number % FJOMP_BLOCK_SHARES];
    uint64_t filling = 2 * cursor->number++;
    if (fjomp_team_size(member->team) < FJOMP_LARGE_TEAM ||
        fj_arena_is_crowded(&member->team->arena))
        fj_os_prefetch_for_writing(share);
    else
        give_head_start(member, share, filling);
    uint64_t tag = fj_load(&share->tag, acquire);
    fj_jitter();
    *first = tag < filling && fj_cas(&share->tag, &tag, filling, acquire, acquire);
    if (*first) {
        if (FJ_UNLIKELY(share->loop.has_extras))
            drop_extras(share);
        return share;
    }
    for (struct fj_backoff backoff = {0}; tag == filling; tag = fj_load(&share->tag, acquire))
        fj_backoff_unsignalled(&backoff);
    return share;
}

void fjomp_share_publish(struct fjomp_member *member, struct fjomp_share *share,
                         const struct fjomp_loop *loop, uint64_t word)
{
    if (member->share.number % FJOMP_BLOCK_SHARES == 0)
        prepare_next_block(member);
    share->loop = *loop;
    fj_store(&share->word, word, relaxed);
    fj_jitter();
    fj_store(&share->tag, 2 * member->share.number - 1, release);
}

void fjomp_shares_skip_rest(struct fjomp_member *member)
{
    struct fjomp_team *team = member->team;
    for (uint64_t seen = 0; seen == 0 || seen > member->share.number;) {
        if (fj_cas(&team->shares.skipped, &seen, member->share.number, seq_cst, seq_cst)) {
            fj_barrier_break(&team->barrier, &team->arena); /* again, to wake them */
            return;
        }
    }
}
