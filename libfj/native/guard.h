/* Which forks run at once, and the guard through which the headers learn that without a call. */
#ifndef FJ_NATIVE_GUARD_H
#define FJ_NATIVE_GUARD_H

#include "libfj/native/slot.h"

enum { FJ_ENOUGH_QUEUED = 3, FJ_ENOUGH_UNSTOLEN = 16 };

enum fj_placement {
    FJ_DEFER,
    FJ_AT_ONCE, /* but in a call of its own */
    FJ_INLINE_CALL,
};

/* Thieves have some tasks to take, and either none has wanted them or the pool has plenty. Until
 * then, hiding the caller's later forks behind a coarse one could idle the whole pool. */
static inline bool fj_has_surplus(const struct fj_slot *slot)
{
    return fj_deque_size(&slot->worker.deque) >= FJ_ENOUGH_QUEUED &&
           (slot->unstolen >= FJ_ENOUGH_UNSTOLEN || fj_is_past_mark(&slot->worker));
}

enum fj_placement fj_place_surplus(struct fj_slot *slot);

static inline enum fj_placement fj_place_fork(struct fj_slot *slot)
{
    return fj_has_surplus(slot) ? fj_place_surplus(slot) : FJ_DEFER;
}

/* A task that the slot queued has ended there too. */
static inline void fj_note_unstolen(struct fj_slot *slot)
{
    slot->unstolen += slot->unstolen < FJ_ENOUGH_UNSTOLEN;
}

/* Owner only, after FJ_INLINE_CALL: lets the next forks be inline calls too. */
void fj_guard_reset(struct fj_slot *slot);

/* Anybody, after a seq_cst change, such as a claim on its deque. */
void fj_guard_trip(struct fj_slot *slot);

/* Gives SLOT the calling thread's guard, and takes it back. */
void fj_guard_attach(struct fj_slot *slot);
void fj_guard_detach(struct fj_slot *slot);

/* For a thread whose slot belongs to the parent process. */
void fj_guard_forget(void);

#endif
