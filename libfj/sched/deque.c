#include "libfj/sched/deque.h"

#include "libfj/base/fail.h"
#include "libfj/sched/worker.h"
#include "libfj/sync/backoff.h"
#include "libfj/sync/membarrier.h"

#include <stdlib.h>

enum {
    FIRST_CAPACITY = 512,
    /* So many of the oldest slots stay public. In a tree they hold most of the work, and a pop
     * rarely gets down to them. */
    PUBLIC_SLOTS = 4,
};

struct fj_task fj_hole;

void fj_deque_init(struct fj_deque *deque)
{
    deque->mask = -1;
    atomic_init(&deque->split, FJ_SPLIT_OPEN);
}

void fj_deque_destroy(struct fj_deque *deque)
{
    free(deque->ring);
}

bool fj_deque_try_claim(struct fj_deque *deque, uint32_t most, struct fj_claim *claim)
{
    uint32_t none = 0;
    if (fj_load(&deque->claim, relaxed) || !fj_cas(&deque->claim, &none, most, seq_cst, relaxed))
        return false;
    fj_jitter();
    int64_t top = fj_load(&deque->top, relaxed);
    int64_t end = fj_split_index(fj_load(&deque->split, seq_cst));
    fj_jitter();
    int64_t bottom = fj_load(&deque->bottom, seq_cst);
    end = FJ_MIN(FJ_MIN(end, bottom), top + most);
    *claim = (struct fj_claim){top, FJ_MAX(end, top)};
    return true;
}

struct fj_claim fj_deque_claim(struct fj_deque *deque, uint32_t most)
{
    struct fj_claim claim;
    struct fj_backoff backoff = {0};
    while (!fj_deque_try_claim(deque, most, &claim))
        fj_backoff_unsignalled(&backoff);
    return claim;
}

/* Publishing first keeps top from passing split. */
struct fj_claim fj_deque_claim_own(struct fj_deque *deque)
{
    fj_deque_publish(deque);
    return fj_deque_claim(deque, FJ_CLAIM_ALL);
}

struct fj_task *fj_deque_extract(struct fj_deque *deque, struct fj_claim claim, int64_t index)
{
    struct fj_task *task = NULL;
    if (index >= claim.first && index < claim.end) {
        task = *fj_deque_slot(deque, index);
        if (index == claim.first)
            claim.first++;
        else
            *fj_deque_slot(deque, index) = &fj_hole;
    }
    while (claim.first < claim.end && *fj_deque_slot(deque, claim.first) == &fj_hole)
        claim.first++;
    fj_deque_unclaim(deque, claim.first);
    return task;
}

struct fj_task *fj_deque_pop_public(struct fj_deque *deque, bool may_hide)
{
    int64_t index = fj_load(&deque->bottom, relaxed), top = fj_load(&deque->top, relaxed);
    if (index >= top) {
        /* Tasks that fill an empty deque may be all the work there is, so they are public. */
        int64_t split = may_hide && index > top ? FJ_MAX(index, top + PUBLIC_SLOTS) : FJ_SPLIT_OPEN;
        if (fj_load(&deque->split, relaxed) != split)
            fj_store(&deque->split, split, release);
        fj_fence();
        fj_jitter();
        for (struct fj_backoff backoff = {0};; fj_backoff_unsignalled(&backoff)) {
            uint32_t claimed = fj_load(&deque->claim, seq_cst);
            top = fj_load(&deque->top, acquire);
            if (index >= top + claimed)
                return *fj_deque_slot(deque, index);
            if (index < top)
                break;
        }
    }
    fj_store(&deque->bottom, index + 1, release);
    fj_deque_publish(deque);
    return NULL;
}

void fj_deque_make_room(struct fj_deque *deque)
{
    int64_t capacity = deque->mask + 1;
    deque->limit = fj_load(&deque->top, acquire) + capacity;
    if (deque->limit - fj_load(&deque->bottom, relaxed) > capacity / 4)
        return;
    capacity = capacity ? 2 * capacity : FIRST_CAPACITY;
    struct fj_task **old_ring = deque->ring;
    struct fj_task **ring = fj_allocate_aligned(FJ_APART, (size_t)capacity * sizeof *ring);
    struct fj_claim claim = fj_deque_claim_own(deque);
    for (int64_t index = claim.first; index < claim.end; index++)
        ring[index & (capacity - 1)] = *fj_deque_slot(deque, index);
    deque->ring = ring;
    deque->mask = capacity - 1;
    deque->limit = claim.first + capacity;
    fj_deque_unclaim(deque, claim.first);
    free(old_ring);
}

bool fj_deque_request(struct fj_deque *deque)
{
    int64_t split = fj_load(&deque->split, relaxed);
    if (split < FJ_SPLIT_OPEN)
        fj_cas(&deque->split, &split, split | FJ_SPLIT_REQUESTED, relaxed, relaxed);
    return split >= FJ_SPLIT_REQUESTED;
}

bool fj_deque_force_begin(struct fj_deque *deque)
{
    int64_t split = fj_load(&deque->split, seq_cst);
    while (split != FJ_SPLIT_OPEN &&
           !fj_cas(&deque->split, &split, split | FJ_SPLIT_FORCED, seq_cst, seq_cst))
        continue;
    return split != FJ_SPLIT_OPEN;
}

void fj_deque_force_end(struct fj_deque *deque)
{
    int64_t split = fj_load(&deque->split, seq_cst);
    if (split & FJ_SPLIT_FORCED)
        fj_cas(&deque->split, &split, FJ_SPLIT_OPEN, seq_cst, seq_cst);
}
