/* Members number the constructs that they meet, and the numbers only rise, across regions too. So a
 * share needs no clearing: its tag is 2n while construct n's first member fills it, 2n + 1 once
 * that has (release, pairing with the others' acquire), and anything lower means that it is free.
 *
 * Shares lie in a ring of blocks, and each region starts at the first. With nowait, a member can
 * run any distance ahead. So the first member to leave a block checks, under the lock, that
 * everybody has left the next one, and otherwise puts a new block in between. */
#include "omp/share.h"

#include "libfj/base/fail.h"
#include "libfj/sched/wait.h"
#include "libfj/sync/backoff.h"
#include "omp/team.h"

#include <stdlib.h>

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
        for (unsigned i = 0; i < FJOMP_BLOCK_SHARES; i++)
            drop_extras(&block->share[i]);
        free(block);
        block = next;
    }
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
    return lap >= member->share.first_number &&
           (block->lap != lap || block->left < fjomp_team_size(member->team));
}

static FJ_NOINLINE struct fjomp_share_block *next_block(struct fjomp_member *member)
{
    struct fjomp_shares *shares = &member->team->shares;
    struct fjomp_share_block *block = member->share.block;
    uint64_t lap = member->share.number - FJOMP_BLOCK_SHARES;
    fj_lock_take(&shares->lock);
    if (block->lap != lap) {
        block->lap = lap;
        block->left = 0;
        shares->newest_lap = member->share.number;
        if (is_in_use(block->next, member)) {
            struct fjomp_share_block *fresh = fj_allocate_lines(sizeof *fresh);
            fresh->next = block->next;
            block->next = fresh;
        }
    }
    block->left++;
    block = block->next;
    fj_lock_release(&shares->lock);
    return block;
}

struct fjomp_share *fjomp_share_enter(struct fjomp_member *member, bool *first)
{
    struct fjomp_share_cursor *cursor = &member->share;
    if (cursor->number % FJOMP_BLOCK_SHARES == 0)
        cursor->block = cursor->block ? next_block(member) : first_block(&member->team->shares);
    struct fjomp_share *share = &cursor->block->share[cursor->number % FJOMP_BLOCK_SHARES];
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

void fjomp_share_publish(struct fjomp_share *share)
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

void fjomp_share_await(struct fjomp_member *member, const _Atomic uint64_t *word, uint64_t value)
{
    struct awaited awaited = {word, &member->team->barrier};
    struct fj_wait wait = {has_reached,  &awaited, value, FJ_NO_TASK, &member->loop.share->topic,
                           .deadline = 0};
    if (fj_load(word, acquire) < value)
        fj_wait(&member->worker, &wait);
}

void fjomp_share_announce(struct fjomp_member *member, _Atomic uint64_t *word, uint64_t value)
{
    struct fjomp_team *team = member->team;
    fj_swap(word, value, seq_cst);
    fj_wake_topic(&team->arena, &member->loop.share->topic, 0, fjomp_team_size(team));
}
