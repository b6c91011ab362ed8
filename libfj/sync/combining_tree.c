/* The software combining tree of Yew, Tzeng and Lawrie, with one release for all.
 *
 * The arrivals at a node add weights that sum to 2^32, so the last one starts the node's next
 * round, and nothing is ever reset. The last one then climbs to the node above. The additions are
 * seq_cst: each releases what its party has done, and acquires what those before it had.
 *
 * Everybody waits on the root, since reads of one line overlap, and a release down the tree would
 * take two transfers a level. A write to a line with so many readers is slow, so the root has just
 * one arrival, unless it is the only node.
 *
 * A party's rank chooses its leaf, and ranks follow the threads' locations, so that the lower nodes
 * stay inside one cache. A party reads nothing but the root after its last addition. So the one
 * that is about to arrive at the root has the tree to itself, and may rank the parties anew. */
#include "libfj/sync/combining_tree.h"

#include "libfj/base/check.h"
#include "libfj/base/fail.h"
#include "libfj/os/locality.h"

#include <errno.h>
#include <stdlib.h>

enum {
    RADIX = 4,
    ROUNDS_PER_RANKING = 16, /* at least, since ranking costs about as much as two rounds */
    PARTY_BITS = 16,
};

#define ROUND ((uint64_t)1 << 32)

static unsigned nodes_for(unsigned arrivals)
{
    return (arrivals + RADIX - 1) / RADIX;
}

static unsigned nodes_below_root(unsigned size)
{
    unsigned count = 0;
    for (; size > 1; size = nodes_for(size))
        count += nodes_for(size);
    return count;
}

void fj_tree_destroy(struct fj_combining_tree *tree)
{
    free(tree->nodes);
    free(tree->locations);
    free(tree->ranks);
}

void fj_tree_resize(struct fj_combining_tree *tree, unsigned size, bool follows_threads)
{
    if (size > RADIX && size > tree->capacity) {
        fj_tree_destroy(tree);
        tree->nodes = fj_allocate_lines(nodes_below_root(size) * sizeof *tree->nodes);
        tree->locations = fj_allocate_lines(size * sizeof *tree->locations);
        tree->ranks = fj_allocate_lines(size * sizeof *tree->ranks);
        tree->capacity = size;
        tree->ranked_size = 0;
    }
    tree->size = size;
    tree->follows_threads = follows_threads;
}

void fj_tree_clear(struct fj_combining_tree *tree)
{
    for (unsigned i = nodes_below_root(tree->capacity); i-- > 0;)
        fj_store(&tree->nodes[i].count, 0, relaxed);
    fj_store(&tree->root.count, 0, relaxed);
}

/* Arrival NUMBER of ARRIVALS. Returns whether it was the last. */
static bool arrive_at(struct fj_tree_node *node, unsigned number, unsigned arrivals,
                      uint32_t *round)
{
    uint64_t weight = number == 0 ? ROUND - (arrivals - 1) : 1;
    fj_jitter();
    uint64_t before = fj_add(&node->count, weight, seq_cst);
    if (round)
        *round = (uint32_t)(before / ROUND);
    return before % ROUND + weight == ROUND;
}

static void report_location(struct fj_combining_tree *tree, unsigned party)
{
    struct fj_location here = fj_locate();
    uint32_t location = (uint16_t)(here.node * FJ_MAX_CLUSTERS + here.cluster);
    if (FJ_LIKELY(tree->locations[party] == location))
        return;
    tree->locations[party] = location;
    if (!fj_load(&tree->has_moved, relaxed))
        fj_store(&tree->has_moved, true, relaxed);
}

static int compare(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

/* Sorts the parties in `locations` itself, and puts the locations back afterwards. */
static FJ_NOINLINE void rank_parties(struct fj_combining_tree *tree)
{
    const uint32_t low = (1 << PARTY_BITS) - 1;
    uint32_t *locations = tree->locations, *ranks = tree->ranks;
    int saved = errno;
    for (unsigned party = 0; party < tree->size; party++)
        locations[party] = locations[party] << PARTY_BITS | party;
    qsort(locations, tree->size, sizeof *locations, compare);
    for (unsigned rank = 0; rank < tree->size; rank++)
        ranks[locations[rank] & low] = (locations[rank] & ~low) | rank;
    for (unsigned party = 0; party < tree->size; party++) {
        locations[party] = ranks[party] >> PARTY_BITS;
        ranks[party] &= low;
    }
    tree->ranked_size = tree->size;
    fj_store(&tree->has_moved, false, relaxed);
    errno = saved;
}

static uint32_t current_round(const struct fj_combining_tree *tree)
{
    return (uint32_t)(fj_load(&tree->root.count, relaxed) / ROUND);
}

static FJ_NOINLINE bool climb(struct fj_combining_tree *tree, unsigned party, uint32_t *round)
{
    if (round)
        *round = current_round(tree);
    if (tree->follows_threads)
        report_location(tree, party);
    struct fj_tree_node *level = tree->nodes;
    unsigned width = tree->size, place = tree->ranked_size == width ? tree->ranks[party] : party;
    for (; width > 1; place /= RADIX, width = nodes_for(width), level += width) {
        unsigned arrivals = FJ_MIN(RADIX, width - place / RADIX * RADIX);
        if (!arrive_at(&level[place / RADIX], place % RADIX, arrivals, NULL))
            return false;
    }
    bool is_stale = fj_load(&tree->has_moved, relaxed) || tree->ranked_size != tree->size;
    if (is_stale && tree->follows_threads && current_round(tree) % ROUNDS_PER_RANKING == 0)
        rank_parties(tree);
    return arrive_at(&tree->root, 0, 1, NULL);
}

bool fj_tree_arrive(struct fj_combining_tree *tree, unsigned party, uint32_t *round)
{
    return tree->size <= RADIX ? arrive_at(&tree->root, party, tree->size, round)
                               : climb(tree, party, round);
}
