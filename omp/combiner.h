/* In a large team, lets one member claim chunks for all the others. See combiner.c. */
#ifndef FJOMP_COMBINER_H
#define FJOMP_COMBINER_H

#include "libfj/base/base.h"

/* A team's. Zeroed at first. */
struct fjomp_combiner {
    FJ_OWN_LINE _Atomic uint64_t term; /* odd while a member has the role */
    struct fjomp_request_table *table; /* made by the first to have it */
};

/* A member's. Zeroed at first. */
struct fjomp_requester {
    struct fjomp_request_group *group; /* or NULL */
    unsigned slot, cluster;
    unsigned claims;
    bool bit; /* of its last answer */
    bool met_queue;
};

struct fjomp_member;

/* Takes the role, or returns 0. The member must add the result to its share's word, and serve. */
uint64_t fjomp_combiner_begin(struct fjomp_member *member);
void fjomp_combiner_serve(struct fjomp_member *member);

/* The number of the member's next chunk, which may be past the end. */
uint64_t fjomp_combiner_claim(struct fjomp_member *member);

/* By whoever has got the last chunk: spares the others their last claims. */
void fjomp_combiner_finish(struct fjomp_member *member);

void fjomp_combiner_destroy(struct fjomp_combiner *combiner);

#endif
