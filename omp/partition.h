/* A static schedule, for a caller that walks through its own chunks. */
#ifndef FJOMP_PARTITION_H
#define FJOMP_PARTITION_H

#include "libfj/base/split.h"

struct fjomp_part {
    uint64_t first, count; /* the iterations of its first chunk */
    uint64_t period;       /* from the start of each of its chunks to the next, or beyond the end */
    bool has_last;         /* the loop's last iteration is in one of them */
};

/* Part INDEX of PARTS. They take turns at chunks of CHUNK iterations, or with 0 get one each. */
static inline struct fjomp_part fjomp_static_part(uint64_t count, uint64_t chunk, unsigned parts,
                                                  unsigned index)
{
    if (chunk == 0 || count == 0) {
        struct fj_split split = fj_split(count, parts);
        uint64_t first = fj_split_start(split, index), end = fj_split_start(split, index + 1);
        return (struct fjomp_part){first, end - first, count, end == count && first < end};
    }
    chunk = FJ_MIN(chunk, count);
    uint64_t chunks = fj_split(count - 1, chunk).least + 1,
             first = index < chunks ? index * chunk : count;
    return (struct fjomp_part){first, FJ_MIN(chunk, count - first), FJ_MIN(chunks, parts) * chunk,
                               fj_split(chunks - 1, parts).larger == index};
}

#endif
