/* Task memory: per-worker stores of small blocks, which return to their home in batches. */
#ifndef FJ_SCHED_BLOCKS_H
#define FJ_SCHED_BLOCKS_H

#include "libfj/base/base.h"

/* A class holds blocks of one size: 128 bytes, doubling up to 4096. The blocks of FJ_NODE_CLASS
 * serve only as graph nodes. FJ_HEAP_CLASS is malloc's. */
enum {
    FJ_SMALLEST_BLOCK = 128,
    FJ_SIZE_CLASSES = 6,
    FJ_NODE_CLASS = FJ_SIZE_CLASSES,
    FJ_HEAP_CLASS,
    FJ_MAGAZINE_BLOCKS = 12,
    FJ_RETURN_LANES = 8,
};

/* A free block that lists other free blocks. Unlike a linked list, it lets the next user prefetch
 * them all, and lets a thief free most blocks without writing to them. */
struct fj_magazine {
    uint64_t kept[2]; /* a free block keeps its first 16 bytes; a new one has them zeroed */
    struct fj_magazine *next;
    size_t count;
    void *blocks[FJ_MAGAZINE_BLOCKS];
};

struct fj_blocks {
    struct fj_magazine *free[FJ_HEAP_CLASS];
    struct fj_remote_frees { /* other workers' blocks, on their way home */
        struct fj_blocks *home;
        struct fj_magazine *first, *last;
        unsigned count;
    } outgoing[FJ_HEAP_CLASS];
    struct fj_slab *slabs;
    char *unused, *unused_end; /* the rest of the newest slab */
    unsigned lane;             /* by which it sends blocks home */

    struct { /* written by anybody */
        FJ_OWN_LINE _Atomic(struct fj_magazine *) returned[FJ_HEAP_CLASS];
    } lanes[FJ_RETURN_LANES];
};

static inline unsigned fj_block_class(size_t size)
{
    if (FJ_LIKELY(size <= FJ_SMALLEST_BLOCK))
        return 0;
    unsigned kind = 64 - (unsigned)__builtin_clzll((size - 1) / FJ_SMALLEST_BLOCK);
    return kind < FJ_SIZE_CLASSES ? kind : FJ_HEAP_CLASS;
}

/* The memory that a block for SIZE bytes takes. */
static inline size_t fj_block_size(size_t size)
{
    unsigned kind = fj_block_class(size);
    return kind == FJ_HEAP_CLASS ? size : (size_t)FJ_SMALLEST_BLOCK << kind;
}

void *fj_block_take_slowly(struct fj_blocks *own, unsigned kind, size_t size);
void fj_block_give_remotely(struct fj_blocks *own, struct fj_blocks *home, unsigned kind,
                            void *block);

/* A block of class KIND, aligned to 128 bytes. SIZE matters only for FJ_HEAP_CLASS. */
static inline void *fj_block_take(struct fj_blocks *own, unsigned kind, size_t size)
{
    struct fj_magazine *magazine = kind < FJ_HEAP_CLASS ? own->free[kind] : NULL;
    if (FJ_LIKELY(magazine && magazine->count > 0))
        return magazine->blocks[--magazine->count];
    return fj_block_take_slowly(own, kind, size);
}

static inline void fj_magazine_add(struct fj_magazine **list, void *block)
{
    struct fj_magazine *magazine = *list;
    if (FJ_LIKELY(magazine && magazine->count < FJ_MAGAZINE_BLOCKS)) {
        magazine->blocks[magazine->count++] = block;
        return;
    }
    struct fj_magazine *fresh = block;
    fresh->next = magazine;
    fresh->count = 0;
    *list = fresh;
}

/* Frees a block that was taken from HOME. */
static inline void fj_block_give(struct fj_blocks *own, struct fj_blocks *home, unsigned kind,
                                 void *block)
{
    if (FJ_LIKELY(home == own && kind < FJ_HEAP_CLASS))
        fj_magazine_add(&own->free[kind], block);
    else
        fj_block_give_remotely(own, home, kind, block);
}

/* For memory that its taker frees, and whose size it knows. */
static inline void *fj_block_take_sized(struct fj_blocks *own, size_t size)
{
    return fj_block_take(own, fj_block_class(size), size);
}

static inline void fj_block_give_sized(struct fj_blocks *own, void *block, size_t size)
{
    fj_block_give(own, own, fj_block_class(size), block);
}

/* Frees every block at once, wherever it is. */
void fj_blocks_destroy(struct fj_blocks *own);

#endif
