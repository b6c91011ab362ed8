#include "libfj/native/blocking.h"

#include "libfj/native/call.h"
#include "libfj/native/threads.h"
#include "libfj/sched/wait.h"

static void set_replaced(struct fj_slot *slot, bool replaced)
{
    struct fj_pool *pool = slot->pool;
    fj_lock_take(&pool->lock);
    fj_store(&slot->thread.is_replaced, replaced, seq_cst);
    fj_add(&pool->blocked, replaced ? 1U : -1U, seq_cst);
    fj_threads_adjust_locked(pool);
    fj_lock_release(&pool->lock);
}

static bool is_replaced(const struct fj_slot *slot)
{
    return fj_load(&slot->thread.is_replaced, relaxed);
}

void fj_blocking_begin(void)
{
    struct fj_slot *slot = fj_slot();
    slot->call->blocking++;
    slot->guard->begun++;
    fj_trip_own_guard(slot);
    /* An external thread between two pieces of work leaves no gap in the pool. */
    bool is_engaged = slot->role == FJ_INTERNAL || slot->call != &slot->base ||
                      slot->base.unjoined || slot->base.sets;
    if (slot->blocking++ == 0 && is_engaged)
        set_replaced(slot, true);
}

int fj_blocking_end(void)
{
    struct fj_slot *slot = fj_slot_if_any();
    if (!slot || slot->call->blocking == 0)
        return EINVAL;
    slot->call->blocking--;
    slot->guard->begun--;
    if (--slot->blocking == 0 && is_replaced(slot)) {
        set_replaced(slot, false);
        fj_overtake_again(slot);
    }
    return 0;
}

int fj_block_on(struct fj_eventcount *eventcount, bool (*done)(const void *), const void *subject,
                double seconds)
{
    bool blocks = fj_slot_if_any() && seconds > 0 && !done(subject);
    if (blocks)
        fj_blocking_begin();
    int error = fj_eventcount_wait(eventcount, done, subject, seconds);
    if (blocks)
        fj_blocking_end();
    return error;
}

/* A joiner starts no stranger's task. If what it waits for is blocked on such a task, it is as good
 * as blocked itself. So while any thread is blocked, sleeping joiners get stand-ins too. A joiner
 * counts itself and then looks for blocked threads, and those do the converse, all with seq_cst. */
void fj_set_stalled(struct fj_worker *worker, bool stalled)
{
    struct fj_slot *slot = fj_slot_of(worker);
    if (is_replaced(slot))
        return;
    fj_store(&slot->thread.is_stalled, stalled, relaxed);
    fj_add(&slot->pool->stalled, stalled ? 1U : -1U, seq_cst);
    fj_jitter();
    if (fj_load(&slot->pool->blocked, seq_cst) || fj_load(&slot->pool->waiting_members, seq_cst))
        fj_threads_adjust(slot->pool);
}

void fj_help_until(struct fj_slot *slot, enum fj_scope scope, bool (*done)(const void *, uint64_t),
                   const void *subject)
{
    struct fj_worker *worker = &slot->worker;
    if (done(subject, 0))
        return;
    uint64_t awaits = fj_load(&worker->awaits, relaxed);
    fj_count_call(slot, true);
    fj_wait(worker, &(struct fj_wait){done, subject, .scope = scope});
    fj_count_call(slot, false);
    fj_store(&worker->awaits, awaits, relaxed);
}
