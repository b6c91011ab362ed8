/* Threads whose rank is below fj_pool.wanted work, and the others stand by when their task ends.
 * That number is the parallelism, plus one for each blocked thread.
 *
 * An external thread helps with its own forks, so while the common pool has no other work, its last
 * thread stands by. The external thread sets ONE_RESERVED and then looks for accepted tasks; a
 * submitter accepts its task and then looks for the bit. All four steps are seq_cst, so one of the
 * two clears it again. */
#include "libfj/native/threads.h"

#include "libfj/base/fail.h"
#include "libfj/native/call.h"
#include "libfj/os/machine.h"
#include "libfj/sched/steal.h"
#include "libfj/sched/victim.h"
#include "libfj/sched/wait.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum {
    OWN_SUBMISSIONS_IN_A_ROW = 64,
    FIRST_PATIENCE_NS = 10000000,
    LONGEST_PATIENCE_NS = 1000000000,
};

static bool is_wanted(const struct fj_slot *slot)
{
    return slot->thread.rank < fj_load(&slot->pool->wanted, seq_cst);
}

static bool must_exit(const struct fj_slot *slot)
{
    return fj_load(&slot->pool->state, seq_cst) & FJ_POOL_DRAINED;
}

static bool is_wanted_or_must_exit(const void *slot, FJ_UNUSED uint64_t value)
{
    return is_wanted(slot) || must_exit(slot);
}

static bool has_run_more(const void *slot, uint64_t tasks)
{
    return ((const struct fj_slot *)slot)->tasks_run != tasks;
}

static bool has_run_more_or_is_unwanted(const void *slot, uint64_t tasks)
{
    return has_run_more(slot, tasks) || !is_wanted(slot);
}

/* Stolen submissions lie below the slot's own tasks, and run oldest first in either mode. */
static struct fj_task *take_queued(struct fj_slot *slot)
{
    struct fj_worker *worker = &slot->worker;
    if (slot->has_spawned && !slot->pool->options.fifo) {
        struct fj_task *task = fj_deque_pop(&worker->deque);
        if (task && !task->parent->owner->is_outbox)
            return task;
        if (task)
            fj_task_requeue(worker, task);
        slot->has_spawned = false;
    }
    return fj_take_own(worker, NULL);
}

static void work(struct fj_slot *slot)
{
    struct fj_worker *worker = &slot->worker;
    for (unsigned turn = 1; is_wanted(slot);) {
        struct fj_task *task = take_queued(slot);
        struct fj_slot *submitter = task ? NULL : fj_submitter_if_any(slot->pool);
        /* Tasks that keep submitting more must not starve other threads' submissions. */
        if (submitter && turn++ % OWN_SUBMISSIONS_IN_A_ROW == 0) {
            fj_remember_victim(worker, worker); /* for it may be this very submitter */
            task = fj_steal(worker, NULL);
        }
        if (submitter && !task)
            task = fj_take_own(&submitter->worker, NULL);
        if (task) {
            fj_task_run(worker, task);
            continue;
        }
        fj_pool_catch_up(slot);
        fj_wait(worker, &(struct fj_wait){has_run_more_or_is_unwanted, slot, slot->tasks_run,
                                          .scope = FJ_ANY_TASK});
    }
    fj_pool_catch_up(slot);
    fj_credit_settle(worker);
}

static void take_name(const struct fj_slot *slot)
{
    char name[16], rank[8];
    int room =
        (int)sizeof name - 1 - snprintf(rank, sizeof rank, "-%hu", (uint16_t)slot->thread.rank);
    memcpy(mempcpy(name, slot->pool->name, strnlen(slot->pool->name, room)), rank,
           strlen(rank) + 1);
    fj_os_thread_set_name(name);
}

static void terminate_if_last(struct fj_pool *pool)
{
    if (pool->live == 0 && (fj_load(&pool->state, relaxed) & FJ_POOL_DRAINED)) {
        atomic_fetch_or(&pool->state, FJ_POOL_TERMINATED);
        fj_eventcount_notify(&pool->quiet);
    }
}

static void *thread_main(void *argument)
{
    struct fj_slot *slot = argument;
    struct fj_pool *pool = slot->pool;
    fj_slot_occupy(slot);
    fj_self->cpu_share = FJ_MAX(pool->cpus / (unsigned)pool->options.threads, 1);
    fj_os_set_affinity(pool->mask->words, fj_cpu_set_bytes(pool->mask));
    take_name(slot);
    if (pool->options.on_start) {
        pool->options.on_start((int)slot->thread.rank, pool->options.context);
        fj_base_end(slot);
        fj_pool_task_ended(slot);
    }
    while (!must_exit(slot)) {
        work(slot);
        fj_wait(&slot->worker,
                &(struct fj_wait){is_wanted_or_must_exit, slot, .scope = FJ_NO_TASK});
    }
    /* The pool runs nothing more, so the last hook's forks go to the common pool. */
    fj_self->worker[FJ_POOLS] = NULL;
    fj_sanitizer_acquire(pool);
    if (pool->options.on_exit)
        pool->options.on_exit((int)slot->thread.rank, pool->options.context);
    fj_sanitizer_release(pool);
    fj_lock_take(&pool->lock);
    pool->live--;
    terminate_if_last(pool);
    fj_lock_release(&pool->lock);
    return NULL;
}

static int start_thread(struct fj_pool *pool)
{
    struct fj_slot *slot = fj_slot_take(pool, FJ_INTERNAL);
    slot->thread.rank = pool->started;
    /* The first hook counts as a task, so that the pool is still there for what it spawns. */
    unsigned hooks = pool->options.on_start != NULL;
    fj_add(&slot->counts.accepted, hooks, seq_cst);
    int error = fj_os_thread_start(&slot->thread.id, pool->options.stack_size, thread_main, slot);
    if (error) {
        fj_add(&slot->counts.ended, hooks, seq_cst);
        slot->next = NULL;
        pool->vacant[FJ_INTERNAL] = slot;
        return error;
    }
    pool->threads[pool->started++] = slot;
    pool->live++;
    return 0;
}

static int adjust_locked(struct fj_pool *pool)
{
    unsigned state = fj_load(&pool->state, seq_cst), wanted = 0;
    if (!(state & (FJ_POOL_UNSTARTED | FJ_POOL_DRAINED)))
        wanted = pool->options.threads - !!(state & FJ_POOL_ONE_RESERVED) +
                 FJ_MIN(fj_load(&pool->blocked, relaxed), (unsigned)pool->options.spare_threads);
    unsigned before = fj_swap(&pool->wanted, wanted, seq_cst);
    unsigned end = state & FJ_POOL_DRAINED ? pool->started : FJ_MIN(wanted, pool->started);
    for (unsigned rank = FJ_MIN(before, wanted); rank < end; rank++)
        fj_wake_worker(&pool->threads[rank]->worker);
    terminate_if_last(pool);
    int error = 0;
    while (pool->started < wanted && !error)
        error = start_thread(pool);
    /* Only the threads of a new private pool have a caller to tell. */
    if (error && (pool->is_common || before > 0) && !pool->has_warned) {
        pool->has_warned = true;
        fj_warn("pool %s goes on with %u threads, as it cannot create another: %s", pool->name,
                pool->started, strerror(error));
    }
    return error;
}

int fj_threads_adjust(struct fj_pool *pool)
{
    fj_lock_take(&pool->lock);
    int error = adjust_locked(pool);
    fj_lock_release(&pool->lock);
    return error;
}

int fj_threads_need_all_slowly(struct fj_pool *pool)
{
    fj_lock_take(&pool->lock);
    /* The state is 0 only once there is a thread, so that each submitter learns of a failure. */
    fj_swap(&pool->state, pool->started ? 0 : FJ_POOL_ONE_RESERVED, seq_cst);
    int error = pool->started ? 0 : start_thread(pool);
    if (!error) {
        fj_swap(&pool->state, 0, seq_cst);
        adjust_locked(pool);
    }
    fj_lock_release(&pool->lock);
    return error;
}

void fj_threads_need_helpers_slowly(struct fj_pool *pool)
{
    if (fj_load(&pool->state, relaxed) == 0 && !fj_pool_is_quiescent(pool))
        return;
    fj_lock_take(&pool->lock);
    fj_swap(&pool->state, FJ_POOL_ONE_RESERVED, seq_cst);
    fj_jitter();
    if (pool->started && !fj_pool_is_quiescent(pool))
        fj_swap(&pool->state, 0, seq_cst);
    adjust_locked(pool);
    fj_lock_release(&pool->lock);
}

static void set_replaced(struct fj_slot *slot, bool replaced)
{
    struct fj_pool *pool = slot->pool;
    fj_lock_take(&pool->lock);
    slot->thread.is_replaced = replaced;
    fj_owner_add(&pool->blocked, replaced ? 1U : -1U);
    adjust_locked(pool);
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
    return stall->wait->done(stall->wait->subject, 0) || has_run_more(stall->slot, tasks);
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
