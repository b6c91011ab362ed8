/* A worker arrives only when its own tasks have no descendants left. Every task in the arena thus
 * belongs to somebody who has not arrived, and no shared count of tasks is needed.
 *
 * Each node's count is round << 32 | arrivals. The arrivals at a node have weights that sum to
 * 2^32, so the last one itself starts the next round, and nothing is ever reset. Below the root
 * they sum to one less: the last to arrive climbs, and adds the missing one when it comes back.
 * Everybody else waits for the round of the node where it stopped. Arrival and release each take
 * one cache line transfer a level. All additions are seq_cst, and the waiters' loads acquire them.
 *
 * When the workers outnumber the CPUs, a climber may have to wait for a CPU at each level on its
 * way down, so the tree is one node. */
#include "libfj/sched/barrier.h"

#include "libfj/base/fail.h"
#include "libfj/base/thread.h"
#include "libfj/sched/arena.h"
#include "libfj/sched/wait.h"

#include <stdlib.h>

enum { RADIX = 8, QUICK_LOOKS = 32 };

#define ROUND ((uint64_t)1 << 32)

/* Where an arrival stands: it is number `index` of `width` at its level. */
struct rung {
    struct fj_barrier_node *level; /* the first node of that level, unless it is the root's */
    unsigned index, width;
};

static unsigned nodes_for(unsigned width, unsigned radix)
{
    return (width + radix - 1) / radix;
}

void fj_barrier_reset(struct fj_barrier *barrier, const struct fj_arena *arena, unsigned size)
{
    unsigned radix = fj_arena_is_crowded(arena) ? FJ_MAX(size, RADIX) : RADIX, lower = 0;
    for (unsigned width = size; width > radix; width = nodes_for(width, radix))
        lower += nodes_for(width, radix);
    if (lower > barrier->lower_capacity) {
        free(barrier->lower);
        barrier->lower = fj_allocate_lines(lower * sizeof *barrier->lower);
        barrier->lower_capacity = lower;
    }
    if (fj_barrier_is_broken(barrier)) {
        for (unsigned i = 0; i < barrier->lower_capacity; i++)
            fj_store(&barrier->lower[i].count, 0, relaxed);
        fj_store(&barrier->root.count, 0, relaxed);
        fj_store(&barrier->broken, false, relaxed);
    }
    barrier->size = size;
    barrier->radix = radix;
}

void fj_barrier_destroy(struct fj_barrier *barrier)
{
    free(barrier->lower);
}

static struct rung climb(struct rung rung, unsigned radix)
{
    unsigned nodes = nodes_for(rung.width, radix);
    return (struct rung){rung.level + nodes, rung.index / radix, nodes};
}

/* Adds the weight of arrival NUMBER of ARRIVALS, whose weights sum to TOTAL. Returns the old count,
 * and sets *LAST if that completed the sum. */
static uint64_t arrive(struct fj_barrier_node *node, unsigned number, unsigned arrivals,
                       uint64_t total, bool *last)
{
    uint64_t weight = number == 0 ? total - (arrivals - 1) : 1;
    fj_jitter();
    uint64_t before = fj_add(&node->count, weight, seq_cst);
    *last = before % ROUND + weight == total;
    return before;
}

static unsigned arrivals_at(struct rung rung, unsigned radix)
{
    return FJ_MIN(radix, rung.width - rung.index / radix * radix);
}

struct stop {
    const struct fj_barrier *barrier;
    const struct fj_barrier_node *node;
};

static bool has_passed(const struct fj_barrier_node *node, uint64_t round)
{
    return fj_load(&node->count, acquire) / ROUND != round;
}

static bool may_leave(const void *subject, uint64_t round)
{
    const struct stop *stop = subject;
    return has_passed(stop->node, round) || fj_barrier_is_broken(stop->barrier);
}

static bool await_round(const struct fj_barrier *barrier, struct fj_barrier_node *node,
                        struct fj_worker *worker, uint64_t round)
{
    if (!fj_arena_is_crowded(worker->arena) && !fj_self->waiting.shares_cpu)
        for (int i = 0; i < QUICK_LOOKS; i++, fj_os_relax())
            if (has_passed(node, round))
                return true;
    struct stop stop = {barrier, node};
    struct fj_wait wait = {may_leave, &stop, round, FJ_ANY_TASK, &node->topic, .deadline = 0};
    fj_wait(worker, &wait);
    return has_passed(node, round);
}

static bool meet_at_root(struct fj_barrier *barrier, struct fj_worker *worker, struct rung rung)
{
    bool last;
    uint64_t before = arrive(&barrier->root, rung.index, rung.width, ROUND, &last);
    if (!last)
        return await_round(barrier, &barrier->root, worker, before / ROUND);
    fj_wake_topic(worker->arena, &barrier->root.topic, 0, barrier->size);
    return true;
}

/* SPAN is how many workers lie under a node of this level. */
static bool meet(struct fj_barrier *barrier, struct fj_worker *worker, struct rung rung,
                 unsigned span)
{
    unsigned radix = barrier->radix;
    if (rung.width <= radix)
        return meet_at_root(barrier, worker, rung);
    bool last;
    struct fj_barrier_node *node = &rung.level[rung.index / radix];
    uint64_t before = arrive(node, rung.index % radix, arrivals_at(rung, radix), ROUND - 1, &last);
    if (!last)
        return await_round(barrier, node, worker, before / ROUND);
    if (!meet(barrier, worker, climb(rung, radix), span * radix))
        return false;
    fj_jitter();
    fj_add(&node->count, 1, seq_cst);
    unsigned first = rung.index / radix * span;
    fj_wake_topic(worker->arena, &node->topic, first, FJ_MIN(first + span, barrier->size));
    return true;
}

bool fj_barrier_pass(struct fj_barrier *barrier, struct fj_worker *worker)
{
    fj_wait_for_descendants(worker);
    struct rung rung = {barrier->lower, worker->index, barrier->size};
    if (fj_barrier_is_broken(barrier) || !meet(barrier, worker, rung, barrier->radix))
        return false;
    fj_worker_set_phase(worker, worker->phase + 1);
    return true;
}

void fj_barrier_break(struct fj_barrier *barrier, struct fj_arena *arena)
{
    fj_swap(&barrier->broken, true, seq_cst);
    for (unsigned i = fj_arena_size(arena); i-- > 0;)
        fj_wake_worker(fj_arena_worker(arena, i));
}

void fj_gather_report(struct fj_barrier *gather, struct fj_worker *worker)
{
    /* After its arrival a worker reads nothing of the tree, which the first worker may reset. */
    unsigned radix = gather->radix;
    struct rung rung = {gather->lower, worker->index - 1, gather->size};
    bool last = true;
    for (; last && rung.width > radix; rung = climb(rung, radix))
        arrive(&rung.level[rung.index / radix], rung.index % radix, arrivals_at(rung, radix), ROUND,
               &last);
    if (last)
        arrive(&gather->root, rung.index, rung.width, ROUND, &last);
    if (last)
        fj_wake_topic(worker->arena, &gather->root.topic, 0, 1);
}

void fj_gather_wait(struct fj_barrier *gather, struct fj_worker *worker, uint32_t round)
{
    await_round(gather, &gather->root, worker, round - 1);
}
