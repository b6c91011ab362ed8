#include "libfj/native/blocking.h"

#include "libfj/native/call.h"
#include "libfj/native/threads.h"
#include "libfj/sched/wait.h"

enum { FIRST_PATIENCE_NS = 10000000, LONGEST_PATIENCE_NS = 1000000000 };

static void set_replaced(struct fj_slot *slot, bool replaced)
{
    struct fj_pool *pool = slot->pool;
    fj_lock_take(&pool->lock);
    slot->thread.is_replaced = replaced;
    fj_owner_add(&pool->blocked, replaced ? 1U : -1U);
    fj_threads_adjust_locked(pool);
    fj_lock_release(&pool->lock);
}

void fj_blocking_begin(void)
{
    struct fj_slot *slot = fj_slot();
    slot->call->blocking++;
    slot->guard.begun++;
    fj_trip_own_guard(slot);
    /* An external thread between two pieces of work leaves no gap in the pool. */
    bool is_engaged = slot->role == FJ_INTERNAL || slot->call != &slot->base || slot->base.unjoined;
    if (slot->blocking++ == 0 && is_engaged)
        set_replaced(slot, true);
}

int fj_blocking_end(void)
{
    struct fj_slot *slot = fj_slot_if_any();
    if (!slot || slot->call->blocking == 0)
        return EINVAL;
    slot->call->blocking--;
    slot->guard.begun--;
    if (--slot->blocking == 0 && slot->thread.is_replaced)
        set_replaced(slot, false);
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

struct stall {
    const struct fj_wait *wait;
    const struct fj_slot *slot;
};

static bool stall_is_over(const void *subject, uint64_t tasks)
{
    const struct stall *stall = subject;
    return stall->wait->done(stall->wait->subject, 0) || stall->slot->tasks_run != tasks;
}

/* A joiner starts no stranger's task. If what it waits for is blocked on such a task, it is as good
 * as blocked itself. So while any thread is blocked, a joiner that has long been idle says so. */
void fj_help_until(struct fj_slot *slot, enum fj_scope scope, bool (*done)(const void *, uint64_t),
                   const void *subject)
{
    struct fj_wait wait = {done, subject, .scope = scope};
    for (uint64_t patience = FIRST_PATIENCE_NS; !done(subject, 0);
         patience = FJ_MIN(4 * patience, LONGEST_PATIENCE_NS)) {
        uint64_t tasks = slot->tasks_run;
        wait.deadline = fj_os_now() + patience;
        fj_wait(&slot->worker, &wait);
        if (slot->tasks_run != tasks || !fj_load(&slot->pool->blocked, relaxed) || done(subject, 0))
            continue;
        fj_blocking_begin();
        fj_wait(&slot->worker, &(struct fj_wait){stall_is_over, &(struct stall){&wait, slot}, tasks,
                                                 .scope = scope});
        fj_blocking_end();
    }
}
