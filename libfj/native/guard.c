/* The guard is a stack limit that others can trip, as in Go. While the stack is above it, the
 * headers run forks as plain calls. The owner trips it whenever it starts or ends a task or a
 * group, blocks or fails.
 *
 *   owner's reset                         thief or canceller
 *   1. store the floor                    1. claim the deque, or set the flag
 *   2. swap the state to RESET            2. read the state, and stop if it is TRIPPED
 *   3. look again for a claim, a theft    3. swap it to TRIPPING, and trip the guard
 *      or a cancellation                  4. CAS it from TRIPPING to TRIPPED
 *
 * All but the floor's stores are seq_cst. So the owner sees the change, or the other trips the
 * guard. The guard lies in the thread's record, which the lock keeps from being freed meanwhile. */
#include "libfj/native/guard.h"

#include "libfj/native/call.h"

enum state { TRIPPED, RESET, TRIPPING };

enum {
    OLD_GUARD_OFFSET = 128,
    /* A call that has queued so many tasks past the mark is a producer, and not a link of a chain.
     * It runs further ones at once however deep it is, but only so many of those may nest. */
    PRODUCER_TASKS = 256,
    DEEPEST_PRODUCERS = 4,
};

/* Programs have these compiled in. */
_Static_assert(offsetof(struct fj_thread, native.old_guard) == 0 &&
                   offsetof(struct fj_thread, native.floor) == FJ_ABI_GUARD_OFFSET &&
                   sizeof fj_self->native == FJ_ABI_GUARD_OFFSET + sizeof(struct fj_abi_guard),
               "see fj_abi_own_guard");

static uintptr_t floor_of(const struct fj_slot *slot)
{
    return slot->call->nesting.top - FJ_MIN(slot->worker.stack_allowance, FJ_AT_ONCE_BYTES);
}

enum fj_placement fj_place_surplus(struct fj_slot *slot)
{
    struct fj_call_nesting *nesting = &slot->call->nesting;
    uintptr_t here = fj_os_stack_pointer();
    nesting->top = FJ_MAX(nesting->top, here);
    if (FJ_LIKELY(here > floor_of(slot)))
        return FJ_INLINE_CALL;
    if (!fj_is_past_mark(&slot->worker))
        return FJ_DEFER;
    if (slot->call->past_mark < PRODUCER_TASKS && ++slot->call->past_mark == PRODUCER_TASKS)
        nesting->producers++;
    bool may_nest =
        slot->call->past_mark == PRODUCER_TASKS && nesting->producers <= DEEPEST_PRODUCERS;
    return may_nest ? FJ_AT_ONCE : FJ_DEFER;
}

void fj_guard_reset(struct fj_slot *slot)
{
    __atomic_store_n(&slot->guard->floor, floor_of(slot), __ATOMIC_RELAXED);
    fj_jitter();
    fj_swap(&slot->tripping.state, RESET, seq_cst);
    /* A claim that has ended has left its theft in the size below. */
    bool is_claimed = fj_load(&slot->worker.deque.claim, seq_cst);
    fj_jitter();
    if (is_claimed || !fj_has_surplus(slot) || fj_is_cancelled(slot->pool, slot->call->group))
        fj_trip_own_guard(slot);
}

void fj_guard_trip(struct fj_slot *slot)
{
    struct fj_slot_tripping *tripping = &slot->tripping;
    fj_jitter();
    if (fj_load(&tripping->state, seq_cst) == TRIPPED)
        return;
    fj_lock_take(&tripping->lock);
    unsigned state = TRIPPING;
    fj_swap(&tripping->state, TRIPPING, seq_cst);
    fj_jitter();
    if (tripping->guard)
        __atomic_store_n(&tripping->guard->floor, FJ_GUARD_TRIPPED, __ATOMIC_RELAXED);
    fj_jitter();
    fj_cas(&tripping->state, &state, TRIPPED, seq_cst, seq_cst);
    fj_lock_release(&tripping->lock);
}

static void share_guard(struct fj_slot *slot, struct fj_abi_guard *guard)
{
    fj_lock_take(&slot->tripping.lock);
    slot->guard = slot->tripping.guard = guard;
    fj_lock_release(&slot->tripping.lock);
}

void fj_guard_attach(struct fj_slot *slot)
{
    share_guard(slot, fj_abi_own_guard());
    fj_self->native.old_guard = (uintptr_t)slot->guard + OLD_GUARD_OFFSET;
    fj_self->worker[FJ_POOLS] = &slot->worker;
}

void fj_guard_detach(struct fj_slot *slot)
{
    share_guard(slot, NULL);
    fj_guard_forget();
}

void fj_guard_forget(void)
{
    *fj_abi_own_guard() = (struct fj_abi_guard){.floor = FJ_GUARD_TRIPPED};
    fj_self->native.old_guard = 0;
    fj_self->worker[FJ_POOLS] = NULL;
}
