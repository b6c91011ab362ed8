/* A worker's queue of tasks. The owner pushes and pops at the bottom; anybody takes from the top.
 *
 *     top <= public tasks < split <= private tasks < bottom          (split may lie past bottom)
 *
 * Public tasks follow Cilk's THE protocol (Frigo, Leiserson and Randall, 1998). Unlike Chase and
 * Lev's deque, it lets a thief take many tasks at once, and look at a task before it takes it.
 * `claim` is the thieves' lock, and says how many tasks from the top its holder may touch.
 *
 *   thief                                     owner's pop
 *   1. CAS claim from 0 to n     (seq_cst)    1. lower bottom by one                    (release)
 *   2. read split, then bottom   (seq_cst)    2. read split; if the slot is private, take it
 *   3. use claimed slots below both           3. move split; fence                      (seq_cst)
 *   4. store top, then claim 0   (release)    4. read claim, then top; wait if the slot is claimed
 *                                             5. if the slot is below top, restore bottom
 *
 * The owner's fence and the thief's CAS are ordered, so the thief sees the new split and bottom, or
 * the owner sees the claim. Stores of bottom and split are releases that pair with the thief's step
 * 2, and its step 4 pairs with the next claim and the owner's step 4.
 *
 * A private pop needs no fence, as in Lace (van Dijk and van de Pol, 2014). A thief that leaves the
 * public part low sets REQUESTED in split. That makes every slot look public to the owner, who
 * publishes its tasks at its next push or pop.
 *
 * Unlike Lace's programs, ours never poll: an owner may compute or block for ever. So one thread at
 * a time may publish for it, by force:
 *
 *   1. set FORCED in split      2. membarrier      3. if FORCED is still set, CAS split to OPEN
 *
 * The membarrier acts as a fence between the owner's steps 1 and 2. A pop that read split earlier
 * has made its bottom visible, and any later pop takes the public path. Only the owner clears
 * FORCED, and in doing so it publishes the tasks itself.
 *
 * A task that is taken from the middle leaves a hole, so the others keep their order and place. */
#ifndef FJ_SCHED_DEQUE_H
#define FJ_SCHED_DEQUE_H

#include "libfj/base/base.h"
#include "libfj/base/check.h"

struct fj_task;

/* Bits of split, far above any index. OPEN alone means that every task is public. */
#define FJ_SPLIT_OPEN ((int64_t)1 << 60)
#define FJ_SPLIT_REQUESTED ((int64_t)1 << 61)
#define FJ_SPLIT_FORCED ((int64_t)1 << 62)

#define FJ_CLAIM_ALL UINT32_MAX

/* It has no parent, so no waiter takes it for a child. */
extern FJ_HIDDEN struct fj_task fj_hole;

struct fj_deque {
    /* The owner writes these. It claims the deque to replace the ring. */
    FJ_OWN_LINE _Atomic int64_t bottom;
    struct fj_task **ring;
    int64_t mask;           /* the ring's length less one */
    int64_t limit;          /* up to here, the ring is known to have room */
    _Atomic uint64_t phase; /* of all its tasks: see fj_worker_set_phase */
    _Atomic bool is_idle;   /* a hint for other thieves: see victim.c */

    /* The owner reads this at each push and pop, so thieves write it rarely. */
    FJ_OWN_LINE _Atomic int64_t split;

    FJ_OWN_LINE _Atomic int64_t top;
    _Atomic uint32_t claim;
};

/* The slots that the holder of a claim may touch: FIRST to END - 1. */
struct fj_claim {
    int64_t first, end;
};

void fj_deque_init(struct fj_deque *deque);
void fj_deque_destroy(struct fj_deque *deque);

/* Counts holes and private tasks too. For anybody but the owner, it is only a hint. */
static inline int64_t fj_deque_size(const struct fj_deque *deque)
{
    return fj_load(&deque->bottom, relaxed) - fj_load(&deque->top, relaxed);
}

static inline struct fj_task **fj_deque_slot(const struct fj_deque *deque, int64_t index)
{
    return &deque->ring[index & deque->mask];
}

/* The index below which thieves may take tasks, given a value of split. */
static inline int64_t fj_split_index(int64_t split)
{
    return split & (FJ_SPLIT_REQUESTED - 1);
}

/* Owner only. */

void fj_deque_make_room(struct fj_deque *deque);

static inline bool fj_deque_has_room(const struct fj_deque *deque)
{
    return fj_load(&deque->bottom, relaxed) < deque->limit;
}

static inline void fj_deque_push_with_room(struct fj_deque *deque, struct fj_task *task)
{
    int64_t bottom = fj_load(&deque->bottom, relaxed);
    *fj_deque_slot(deque, bottom) = task;
    fj_jitter();
    fj_store(&deque->bottom, bottom + 1, release);
}

static inline void fj_deque_push(struct fj_deque *deque, struct fj_task *task)
{
    if (FJ_UNLIKELY(!fj_deque_has_room(deque)))
        fj_deque_make_room(deque);
    fj_deque_push_with_room(deque, task);
}

static inline bool fj_deque_is_requested(const struct fj_deque *deque)
{
    return fj_load(&deque->split, relaxed) >= FJ_SPLIT_REQUESTED;
}

/* Makes every task public, until the next pop. */
static inline void fj_deque_publish(struct fj_deque *deque)
{
    if (fj_load(&deque->split, relaxed) != FJ_SPLIT_OPEN)
        fj_store(&deque->split, FJ_SPLIT_OPEN, release);
}

/* Steps 1 and 2 of a pop. Unless it returns true, the caller must call fj_deque_pop_public. */
static inline bool fj_deque_pop_private(struct fj_deque *deque, struct fj_task **task)
{
    int64_t index = fj_load(&deque->bottom, relaxed) - 1;
    fj_store(&deque->bottom, index, release);
    atomic_signal_fence(memory_order_seq_cst);
    fj_jitter();
    if (FJ_UNLIKELY(index < fj_load(&deque->split, relaxed)))
        return false;
    *task = *fj_deque_slot(deque, index);
    return true;
}

/* The other steps. Returns NULL if the deque is empty. MAY_HIDE lets later tasks be private. */
struct fj_task *fj_deque_pop_public(struct fj_deque *deque, bool may_hide);

/* Claims all its tasks, private ones too. */
struct fj_claim fj_deque_claim_own(struct fj_deque *deque);

/* Anybody. */

/* Claims up to MOST public tasks. Fails if another claim is in progress. Otherwise the caller must
 * soon call fj_deque_unclaim, even if the claim is empty. */
bool fj_deque_try_claim(struct fj_deque *deque, uint32_t most, struct fj_claim *claim);

/* The same, but waits for its turn. */
struct fj_claim fj_deque_claim(struct fj_deque *deque, uint32_t most);

/* Ends a claim, and removes the slots below TOP. */
static inline void fj_deque_unclaim(struct fj_deque *deque, int64_t top)
{
    fj_jitter();
    fj_store(&deque->top, top, release);
    fj_store(&deque->claim, 0, release);
}

/* Ends a claim, and removes and returns its task at INDEX. An INDEX outside it gives NULL. */
struct fj_task *fj_deque_extract(struct fj_deque *deque, struct fj_claim claim, int64_t index);

/* Asks the owner to publish its tasks. Returns whether an earlier request is still unanswered. */
bool fj_deque_request(struct fj_deque *deque);

/* Steps 1 and 3 of publishing by force. The first returns whether there is a private part. */
bool fj_deque_force_begin(struct fj_deque *deque);
void fj_deque_force_end(struct fj_deque *deque);

#endif
