/* How many chunks of a dynamic loop a member claims at once. */
#ifndef FJOMP_BATCH_H
#define FJOMP_BATCH_H

#include "omp/team.h"

enum { FJOMP_CHUNKS_PER_REVIEW = 64 };

/* On entering a loop. With a NULL site, every batch is one chunk. */
void fjomp_batch_begin(struct fjomp_member *member, const void *site);

/* Judges the chunks run since the last review, and sets the size. */
void fjomp_batch_review(struct fjomp_member *member);

static inline uint64_t fjomp_batch_size(struct fjomp_member *member)
{
    struct fjomp_batching *batching = &member->loop.batching;
    if (batching->chunks >= FJOMP_CHUNKS_PER_REVIEW && batching->site)
        fjomp_batch_review(member);
    return batching->size;
}

#endif
