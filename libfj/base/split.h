/* Splits a count into parts whose sizes differ by at most one, with the larger parts first. */
#ifndef FJ_BASE_SPLIT_H
#define FJ_BASE_SPLIT_H

#include "libfj/base/base.h"

struct fj_split {
    uint64_t least;  /* the size of the smaller parts */
    uint64_t larger; /* how many parts have one more */
};

/* PARTS is not 0. */
static inline struct fj_split fj_split(uint64_t count, uint64_t parts)
{
    /* The short division is quicker, by several times on Intel's older processors. */
    if (FJ_LIKELY((count | parts) <= UINT32_MAX))
        return (struct fj_split){(uint32_t)count / (uint32_t)parts,
                                 (uint32_t)count % (uint32_t)parts};
    return (struct fj_split){count / parts, count % parts};
}

/* Where PART starts. One past the last part starts at the count. */
static inline uint64_t fj_split_start(struct fj_split split, uint64_t part)
{
    return part * split.least + FJ_MIN(part, split.larger);
}

/* The part that holds INDEX, which is below the count. */
static inline uint64_t fj_split_part_of(struct fj_split split, uint64_t index)
{
    if (index < split.larger * (split.least + 1))
        return index / (split.least + 1);
    return (index - split.larger) / split.least;
}

#endif
