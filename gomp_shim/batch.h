/* How many chunks of a dynamic loop a member claims at once. */
#ifndef SHIM_BATCH_H
#define SHIM_BATCH_H

#include "gomp_shim/team.h"

enum { SHIM_CHUNKS_PER_REVIEW = 64 };

/* On entering a loop. With a NULL site, every batch is one chunk. */
void shim_batch_begin(struct shim_member *member, const void *site);

/* Judges the chunks run since the last review, and sets the size. */
void shim_batch_review(struct shim_member *member);

static inline uint64_t shim_batch_size(struct shim_member *member)
{
    struct shim_batching *batching = &member->loop.batching;
    if (batching->chunks >= SHIM_CHUNKS_PER_REVIEW && batching->site)
        shim_batch_review(member);
    return batching->size;
}

#endif
