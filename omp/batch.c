/* When chunks are so tiny that the members queue for the loop's counter, each claims several at
 * once. A claim cannot be given back, so a batch that meets slow chunks unbalances the loop.
 * Batches therefore grow slowly, by one for each thousand tiny chunks. One slow stretch ends them,
 * and bans them for the whole team for eight times as long as it took. */
#include "omp/batch.h"

#include "libfj/os/os.h"

enum {
    TINY_NS_PER_MEMBER = 150, /* about one move of the counter's cache line */
    SLOW_NS = 30000,          /* an interrupt or a page fault stays below this */
    CHUNKS_PER_STEP = 1024,
    LARGEST_PER_MEMBER = 64,
    LEAST_BATCHES_PER_MEMBER = 2,
    BAN_FACTOR = 8,
};

static _Atomic uint64_t *ban_of(struct fjomp_member *member)
{
    const struct fjomp_batching *batching = &member->loop.batching;
    return &member->team->loop_bans.until[batching->site - batching->sites];
}

static void choose_size(struct fjomp_member *member, uint64_t now)
{
    struct fjomp_batching *batching = &member->loop.batching;
    uint64_t members = fjomp_team_size(member->team);
    if (now < fj_load(ban_of(member), relaxed))
        batching->site->tiny_chunks = 0;
    uint64_t most = FJ_MIN(LARGEST_PER_MEMBER * members,
                           member->loop.chunks / (LEAST_BATCHES_PER_MEMBER * members));
    batching->site->tiny_chunks = FJ_MIN(batching->site->tiny_chunks, most * CHUNKS_PER_STEP);
    batching->size = FJ_MIN(batching->site->tiny_chunks / CHUNKS_PER_STEP + 1, most);
    batching->since = now;
    batching->chunks = 0;
}

void fjomp_batch_begin(struct fjomp_member *member, const void *site)
{
    struct fjomp_batching *batching = &member->loop.batching;
    batching->site = NULL;
    batching->size = 1;
    if (!site || member->loop.chunks <
                     (uint64_t)2 * LEAST_BATCHES_PER_MEMBER * fjomp_team_size(member->team))
        return;
    batching->site = &batching->sites[(fj_hash(site) >> 32) % FJOMP_LOOP_SITES];
    if (batching->site->key != site)
        *batching->site = (struct fjomp_loop_site){.key = site};
    choose_size(member, fj_os_now());
}

void fjomp_batch_review(struct fjomp_member *member)
{
    struct fjomp_batching *batching = &member->loop.batching;
    uint64_t *tiny_chunks = &batching->site->tiny_chunks;
    uint64_t now = fj_os_now(), took = now - batching->since;
    uint64_t allowed = batching->chunks * TINY_NS_PER_MEMBER * fjomp_team_size(member->team);
    if (took <= allowed)
        *tiny_chunks += batching->chunks;
    else if (took <= allowed + SLOW_NS)
        *tiny_chunks -= FJ_MIN(*tiny_chunks, BAN_FACTOR * batching->chunks);
    else if (now + BAN_FACTOR * took / 2 > fj_load(ban_of(member), relaxed))
        fj_store(ban_of(member), now + BAN_FACTOR * took, relaxed);
    choose_size(member, now);
}
