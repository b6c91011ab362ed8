/* A worker's queue of tasks. The owner pushes and pops at the bottom; anybody takes from the top.
 *
 * This is Cilk's THE protocol (Frigo, Leiserson and Randall, 1998), with the thieves' lock folded
 * into the top index. Unlike Chase and Lev's deque, it lets a thief take many tasks at once, and
 * look at a task before deciding to take it.
 *
 * `head` is top << 16 | claim, where claim is the number of tasks, from the top, that one thief is
 * looking at: 0 for none, and FJ_CLAIM_ALL for the whole deque.
 *
 *   thief                                      owner's pop
 *   1. CAS claim from 0 to n      (seq_cst)    1. lower bottom by one        (seq_cst)
 *   2. read bottom                (seq_cst)    2. read head                  (seq_cst)
 *   3. use claimed slots below it              3. if the slot is claimed, wait and go to 2
 *   4. store top + taken, claim 0 (release)    4. if the slot is below top, restore bottom
 *
 * As steps 1 and 2 are sequentially consistent, the thief sees the lowered bottom or the owner sees
 * the claim, so they never both take a task. A push stores bottom with release, which pairs with
 * the thief's step 2. Step 4 pairs with the next claim, and with the owner's reads of head, before
 * which the owner reuses no slot. The owner claims the deque to replace the ring. */
#ifndef FJ_SCHED_DEQUE_H
#define FJ_SCHED_DEQUE_H

#include "libfj/base/base.h"
#include "libfj/base/check.h"

struct fj_task;

enum { FJ_CLAIM_BITS = 16, FJ_CLAIM_ALL = (1 << FJ_CLAIM_BITS) - 1 };

/* Indices count in steps of FJ_SLOT, so that they wrap with head, and compare by difference. */
#define FJ_SLOT ((uint64_t)1 << FJ_CLAIM_BITS)

struct fj_deque {
    FJ_OWN_LINE _Atomic uint64_t bottom;
    struct fj_task **ring;
    uint64_t capacity; /* a power of two, or 0 before the first push */

    FJ_OWN_LINE _Atomic uint64_t head;
};

/* What a thief may look at: COUNT tasks from index TOP. */
struct fj_claim {
    uint64_t top;
    int64_t count;
};

static inline int64_t fj_deque_span(uint64_t head, uint64_t bottom)
{
    return (int64_t)(bottom + FJ_CLAIM_ALL - head) >> FJ_CLAIM_BITS;
}

/* Claimed tasks count. For anybody but the owner, this is only a hint. */
static inline int64_t fj_deque_size(const struct fj_deque *deque)
{
    return fj_deque_span(fj_load(&deque->head, acquire), fj_load(&deque->bottom, relaxed));
}

static inline struct fj_task **fj_deque_slot(const struct fj_deque *deque, uint64_t index)
{
    return &deque->ring[(index >> FJ_CLAIM_BITS) & (deque->capacity - 1)];
}

static inline struct fj_task **fj_claimed(const struct fj_deque *deque, struct fj_claim claim,
                                          int64_t position)
{
    return fj_deque_slot(deque, claim.top + (uint64_t)position * FJ_SLOT);
}

void fj_deque_grow(struct fj_deque *deque);
struct fj_task *fj_deque_pop_contended(struct fj_deque *deque, uint64_t index);

/* Owner only. */
static inline void fj_deque_push(struct fj_deque *deque, struct fj_task *task)
{
    if (FJ_UNLIKELY(fj_deque_size(deque) >= (int64_t)deque->capacity))
        fj_deque_grow(deque);
    uint64_t bottom = fj_load(&deque->bottom, relaxed);
    *fj_deque_slot(deque, bottom) = task;
    fj_jitter();
    fj_store(&deque->bottom, bottom + FJ_SLOT, release);
}

/* Owner only. The newest task, or NULL. */
static inline struct fj_task *fj_deque_pop(struct fj_deque *deque)
{
    if (fj_deque_size(deque) <= 0)
        return NULL;
    uint64_t index = fj_load(&deque->bottom, relaxed) - FJ_SLOT;
    fj_swap(&deque->bottom, index, seq_cst); /* qemu lets a load pass a seq_cst store */
    fj_jitter();
    uint64_t head = fj_load(&deque->head, seq_cst);
    if (FJ_LIKELY(!(head & FJ_CLAIM_ALL) && (int64_t)(index - head) >= 0))
        return *fj_deque_slot(deque, index);
    return fj_deque_pop_contended(deque, index);
}

/* Claims up to MOST tasks, or all for FJ_CLAIM_ALL. Fails if another claim is in progress.
 * Otherwise the caller must soon call fj_deque_settle, even if the claim's count is 0. */
bool fj_deque_try_claim(struct fj_deque *deque, unsigned most, struct fj_claim *claim);

/* The same, but waits for its turn. */
struct fj_claim fj_deque_claim(struct fj_deque *deque, unsigned most);

/* Ends a claim, and removes its first TAKEN tasks. */
static inline void fj_deque_settle(struct fj_deque *deque, struct fj_claim claim, int64_t taken)
{
    FJ_ASSERT(taken <= claim.count);
    fj_jitter();
    fj_store(&deque->head, claim.top + (uint64_t)taken * FJ_SLOT, release);
}

/* Ends a claim, and removes and returns its task at POSITION, keeping the others in order. A
 * POSITION past the claim removes nothing, and gives NULL. */
struct fj_task *fj_deque_extract(struct fj_deque *deque, struct fj_claim claim, int64_t position);

#endif
