/* Blocks come home through `returned`, a stack of magazines. Any worker pushes a batch with a
 * release CAS, and the home worker takes the whole stack with an acquire swap. Nobody pops a single
 * item, so there is no ABA problem. A home has several such stacks, in lanes, and a worker whose
 * CAS fails changes lane: a producer's many thieves would otherwise keep making each other fail. */
#include "libfj/sched/blocks.h"

#include "libfj/base/check.h"
#include "libfj/base/fail.h"
#include "libfj/os/os.h"

#include <stdlib.h>

enum {
    FIRST_SLAB = 8 << 10,
    LARGEST_SLAB = 256 << 10,
    REMOTE_FREES_PER_BATCH = 16 * (FJ_MAGAZINE_BLOCKS + 1)
};

struct fj_slab {
    FJ_OWN_LINE struct fj_slab *next;
    size_t size;
};

_Static_assert(sizeof(struct fj_magazine) == FJ_SMALLEST_BLOCK, "any block can be a magazine");

static void *carve(struct fj_blocks *own, unsigned kind)
{
    size_t size = (size_t)FJ_SMALLEST_BLOCK << (kind == FJ_NODE_CLASS ? 0 : kind);
    if ((size_t)(own->unused_end - own->unused) < size) {
        size_t slab_size = own->slabs ? FJ_MIN(2 * own->slabs->size, LARGEST_SLAB) : FIRST_SLAB;
        struct fj_slab *slab = fj_allocate_aligned(FJ_APART, slab_size);
        *slab = (struct fj_slab){own->slabs, slab_size};
        own->slabs = slab;
        own->unused = (char *)(slab + 1);
        own->unused_end = (char *)slab + slab_size;
    }
    struct fj_magazine *block = (void *)own->unused;
    own->unused += size;
    block->kept[0] = block->kept[1] = 0;
    return block;
}

/* On starting to use MAGAZINE. What it lists was prefetched one call ago, and its successor two. */
static void prefetch_after(const struct fj_magazine *magazine)
{
    const struct fj_magazine *next = magazine->next;
    if (!next)
        return;
    for (size_t i = next->count; i-- > 0;)
        fj_os_prefetch_for_writing(next->blocks[i]);
    if (next->next) {
        fj_os_prefetch_for_writing(next->next);
        fj_os_prefetch_for_writing(&next->next->blocks[FJ_MAGAZINE_BLOCKS - 1]);
    }
}

static struct fj_magazine *take_returned(struct fj_blocks *own, unsigned kind)
{
    for (unsigned lane = 0; lane < FJ_RETURN_LANES; lane++)
        if (fj_load(&own->lanes[lane].returned[kind], relaxed))
            return fj_swap(&own->lanes[lane].returned[kind], NULL, acquire);
    return NULL;
}

void *fj_block_take_slowly(struct fj_blocks *own, unsigned kind, size_t size)
{
    if (kind == FJ_HEAP_CLASS)
        return fj_allocate_aligned(FJ_APART, size);
    struct fj_magazine *magazine = own->free[kind];
    if (!magazine) {
        magazine = own->free[kind] = take_returned(own, kind);
        if (!magazine)
            return carve(own, kind);
        prefetch_after(magazine);
        if (magazine->count > 0)
            return magazine->blocks[--magazine->count];
    }
    own->free[kind] = magazine->next;
    if (magazine->next)
        prefetch_after(magazine->next);
    return magazine;
}

static bool try_post(struct fj_blocks *own, unsigned kind)
{
    struct fj_remote_frees *batch = &own->outgoing[kind];
    _Atomic(struct fj_magazine *) *stack = &batch->home->lanes[own->lane].returned[kind];
    struct fj_magazine *top = batch->last->next = fj_load(stack, relaxed);
    fj_jitter();
    if (!fj_cas(stack, &top, batch->first, release, relaxed)) {
        own->lane = (own->lane + 1) % FJ_RETURN_LANES;
        return false;
    }
    *batch = (struct fj_remote_frees){0};
    return true;
}

void fj_block_give_remotely(struct fj_blocks *own, struct fj_blocks *home, unsigned kind,
                            void *block)
{
    if (kind == FJ_HEAP_CLASS) {
        free(block);
        return;
    }
    struct fj_remote_frees *batch = &own->outgoing[kind];
    if (batch->home != home) {
        while (batch->home && !try_post(own, kind))
            fj_os_relax();
        batch->home = home;
        batch->last = block;
    }
    fj_magazine_add(&batch->first, block);
    /* All of a producer's thieves may post at once. One that loses goes on, and posts more later.
     */
    if (++batch->count % REMOTE_FREES_PER_BATCH == 0)
        try_post(own, kind);
}

void fj_blocks_destroy(struct fj_blocks *own)
{
    for (struct fj_slab *slab = own->slabs, *next; slab; slab = next) {
        next = slab->next;
        free(slab);
    }
}
