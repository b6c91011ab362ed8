/* Counts arrivals, round after round, for a barrier. It never waits: its user polls or sleeps until
 * fj_tree_has_passed. The protocol is in combining_tree.c. */
#ifndef FJ_SYNC_COMBINING_TREE_H
#define FJ_SYNC_COMBINING_TREE_H

#include "libfj/base/base.h"

struct fj_tree_node {
    FJ_OWN_LINE _Atomic uint64_t count; /* round << 32 | arrivals */
};

/* Zeroed memory at first. */
struct fj_combining_tree {
    struct fj_tree_node root;

    FJ_OWN_LINE struct fj_tree_node *nodes; /* the others, leaves first */
    uint32_t *locations;                    /* of each party, when it last arrived */
    uint32_t *ranks;                        /* of each party, among the leaves' arrivals */
    unsigned size, capacity;
    unsigned ranked_size; /* the size for which the ranks hold */
    bool follows_threads;
    _Atomic bool has_moved; /* some party has, since the ranking */
};

/* These three need a tree that nobody is arriving at. */

/* Prepares for parties 0 to SIZE - 1. FOLLOWS_THREADS groups them by where they run, which pays if
 * each has a CPU to itself. */
void fj_tree_resize(struct fj_combining_tree *tree, unsigned size, bool follows_threads);

/* Forgets the arrivals of a round that was never completed. */
void fj_tree_clear(struct fj_combining_tree *tree);
void fj_tree_destroy(struct fj_combining_tree *tree);

/* Returns whether this arrival ended the round, with a seq_cst change. A party that will wait
 * passes ROUND, which gets the round's number, and any other passes NULL. */
bool fj_tree_arrive(struct fj_combining_tree *tree, unsigned party, uint32_t *round);

/* If so, all that the parties did before they arrived has happened. */
static inline bool fj_tree_has_passed(const struct fj_combining_tree *tree, uint32_t round)
{
    return fj_load(&tree->root.count, seq_cst) >> 32 != round;
}

#endif
