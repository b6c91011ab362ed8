#include "libfj/sched/deque.h"

#include "libfj/base/fail.h"
#include "libfj/sync/backoff.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 1024 };

bool fj_deque_try_claim(struct fj_deque *deque, unsigned most, struct fj_claim *claim)
{
    uint64_t head = fj_load(&deque->head, relaxed);
    if ((head & FJ_CLAIM_ALL) || !fj_cas(&deque->head, &head, head | most, seq_cst, relaxed))
        return false;
    fj_jitter();
    int64_t size = fj_deque_span(head, fj_load(&deque->bottom, seq_cst));
    if (most != FJ_CLAIM_ALL)
        size = FJ_MIN(size, most);
    *claim = (struct fj_claim){head, FJ_MAX(size, 0)};
    return true;
}

struct fj_claim fj_deque_claim(struct fj_deque *deque, unsigned most)
{
    struct fj_claim claim;
    struct fj_backoff backoff = {0};
    while (!fj_deque_try_claim(deque, most, &claim))
        fj_backoff_unsignalled(&backoff);
    return claim;
}

struct fj_task *fj_deque_extract(struct fj_deque *deque, struct fj_claim claim, int64_t position)
{
    struct fj_task *task = position < claim.count ? *fj_claimed(deque, claim, position) : NULL;
    for (; task && position > 0; position--)
        *fj_claimed(deque, claim, position) = *fj_claimed(deque, claim, position - 1);
    fj_deque_settle(deque, claim, task != NULL);
    return task;
}

struct fj_task *fj_deque_pop_contended(struct fj_deque *deque, uint64_t index)
{
    for (struct fj_backoff backoff = {0};; fj_backoff_unsignalled(&backoff)) {
        uint64_t head = fj_load(&deque->head, seq_cst);
        int64_t claimed = (int64_t)(head & FJ_CLAIM_ALL), older = fj_deque_span(head, index);
        if (older < 0) {
            fj_store(&deque->bottom, index + FJ_SLOT, release);
            return NULL;
        }
        if (claimed != FJ_CLAIM_ALL && older >= claimed)
            return *fj_deque_slot(deque, index);
    }
}

void fj_deque_grow(struct fj_deque *deque)
{
    struct fj_deque larger = {.capacity = deque->capacity ? 2 * deque->capacity : FIRST_CAPACITY};
    larger.ring = fj_allocate_aligned(FJ_APART, larger.capacity * sizeof(struct fj_task *));
    struct fj_task **old_ring = deque->ring;
    struct fj_claim claim = fj_deque_claim(deque, FJ_CLAIM_ALL);
    for (int64_t i = 0; i < claim.count; i++)
        *fj_claimed(&larger, claim, i) = *fj_claimed(deque, claim, i);
    deque->ring = larger.ring;
    deque->capacity = larger.capacity;
    fj_deque_settle(deque, claim, 0);
    free(old_ring);
}
