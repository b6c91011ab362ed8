/* Members number the constructs that they meet, and the numbers only rise, across regions too. So a
 * share needs no clearing: its tag is 2n while construct n's first member fills it, 2n + 1 once
 * that has (release, pairing with the others' acquire), and anything lower means that it is free.
 *
 * Shares lie in a ring of blocks, and each region starts at the first. With nowait, a member can
 * run any distance ahead. So the first member to leave a block checks, under the lock, that
 * everybody has left the next one, and otherwise puts a new block in between. */
#include "gomp_shim/share.h"

#include "gomp_shim/team.h"
#include "libfj/backoff.h"
#include "libfj/fail.h"
#include "libfj/wait.h"

#include <stdlib.h>

static void drop_extras(struct shim_share *share)
{
    free(share->memory);
    free(share->doacross);
    share->memory = share->doacross = NULL;
}

void shim_shares_destroy(struct shim_shares *shares)
{
    struct shim_share_block *first = fj_load(&shares->first, relaxed), *block = first;
    while (block) {
        struct shim_share_block *next = block->next == first ? NULL : block->next;
        for (unsigned i = 0; i < SHIM_BLOCK_SHARES; i++)
            drop_extras(&block->share[i]);
        free(block);
        block = next;
    }
}

static struct shim_share_block *first_block(struct shim_shares *shares)
{
    struct shim_share_block *first = fj_load(&shares->first, acquire);
    if (FJ_LIKELY(first))
        return first;
    struct shim_share_block *fresh = fj_allocate_lines(sizeof *fresh);
    fresh->next = fresh;
    if (fj_cas(&shares->first, &first, fresh, acq_rel, acquire))
        return fresh;
    free(fresh);
    return first;
}

static bool is_in_use(const struct shim_share_block *block, const struct shim_member *member)
{
    uint64_t lap = fj_load(&block->share[0].tag, relaxed) / 2;
    return lap >= member->share.first_number &&
           (block->lap != lap || block->left < shim_team_size(member->team));
}

static FJ_NOINLINE struct shim_share_block *next_block(struct shim_member *member)
{
    struct shim_shares *shares = &member->team->shares;
    struct shim_share_block *block = member->share.block;
    uint64_t lap = member->share.number - SHIM_BLOCK_SHARES;
    fj_lock_take(&shares->lock);
    if (block->lap != lap) {
        block->lap = lap;
        block->left = 0;
        shares->newest_lap = member->share.number;
        if (is_in_use(block->next, member)) {
            struct shim_share_block *fresh = fj_allocate_lines(sizeof *fresh);
            fresh->next = block->next;
            block->next = fresh;
        }
    }
    block->left++;
    block = block->next;
    fj_lock_release(&shares->lock);
    return block;
}

struct shim_share *shim_share_enter(struct shim_member *member, bool *first)
{
    struct shim_share_cursor *cursor = &member->share;
    if (cursor->number % SHIM_BLOCK_SHARES == 0)
        cursor->block = cursor->block ? next_block(member) : first_block(&member->team->shares);
    struct shim_share *share = &cursor->block->share[cursor->number % SHIM_BLOCK_SHARES];
    uint64_t filling = 2 * cursor->number++;
    fj_os_prefetch_for_writing(share);
    uint64_t tag = fj_load(&share->tag, acquire);
    fj_jitter();
    *first = tag < filling && fj_cas(&share->tag, &tag, filling, acquire, acquire);
    if (*first) {
        if (FJ_UNLIKELY(share->loop.has_extras))
            drop_extras(share);
        fj_store(&share->next, 0, relaxed);
        return share;
    }
    for (struct fj_backoff backoff = {0}; tag == filling; tag = fj_load(&share->tag, acquire))
        fj_backoff_unsignalled(&backoff);
    return share;
}

void shim_share_publish(struct shim_share *share)
{
    fj_jitter();
    fj_store(&share->tag, fj_load(&share->tag, relaxed) + 1, release);
}

struct awaited {
    const _Atomic uint64_t *word;
    const struct fj_barrier *barrier;
};

static bool has_reached(const void *subject, uint64_t value)
{
    const struct awaited *awaited = subject;
    return fj_load(awaited->word, acquire) >= value || fj_barrier_is_broken(awaited->barrier);
}

void shim_share_await(struct shim_member *member, const _Atomic uint64_t *word, uint64_t value)
{
    struct awaited awaited = {word, &member->team->barrier};
    struct fj_wait wait = {has_reached, &awaited, value, FJ_NO_TASK, &member->loop.share->topic, 0};
    if (fj_load(word, acquire) < value)
        fj_wait(&member->worker, &wait);
}

void shim_share_announce(struct shim_member *member, _Atomic uint64_t *word, uint64_t value)
{
    struct shim_team *team = member->team;
    fj_store(word, value, release);
    fj_wake_topic(&team->crew, &member->loop.share->topic, 0, shim_team_size(team));
}
