/* Dynamic loops whose members each start with a range of chunks, and steal from each other's. */
#ifndef FJOMP_RANGES_H
#define FJOMP_RANGES_H

#include "libfj/base/base.h"

#define FJOMP_MOST_STEALABLE_CHUNKS INT32_MAX

struct fjomp_member;

/* By the member that fills the share. */
void fjomp_ranges_fill(struct fjomp_member *member);

/* The number of the member's next chunk, which may be past the end. */
uint64_t fjomp_ranges_claim(struct fjomp_member *member);

#endif
