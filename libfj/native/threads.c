/* A pool wants as many working threads as its parallelism, plus one for each that is blocked. While
 * it has more, whichever thread is next between two tasks parks. One that stays parked retires, if
 * that leaves the pool its parallelism. All of this changes under the pool's lock.
 *
 * An external thread helps with its own forks, so while the common pool has no other work, it wants
 * one thread fewer. The external thread sets ONE_RESERVED and then looks for accepted tasks; a
 * submitter accepts its task and then looks for the bit. All four steps are seq_cst, so one of the
 * two clears it again. */
#include "libfj/native/threads.h"

#include "libfj/base/fail.h"
#include "libfj/base/tuning.h"
#include "libfj/native/call.h"
#include "libfj/os/machine.h"
#include "libfj/sched/threads.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static enum fj_thread_state state_of(const struct fj_slot *slot)
{
    return fj_load(&slot->thread.state, seq_cst);
}

static bool is_drained(const struct fj_pool *pool)
{
    return fj_load(&pool->state, seq_cst) & FJ_POOL_DRAINED;
}

static unsigned wanted_threads(const struct fj_pool *pool)
{
    unsigned state = fj_load(&pool->state, seq_cst);
    if (state & (FJ_POOL_UNSTARTED | FJ_POOL_DRAINED))
        return 0;
    return pool->options.threads - !!(state & FJ_POOL_ONE_RESERVED) +
           FJ_MIN(fj_load(&pool->blocked, relaxed), (unsigned)pool->options.spare_threads);
}

static void publish_excess(struct fj_pool *pool)
{
    bool has_excess = pool->working > wanted_threads(pool);
    if (has_excess != fj_load(&pool->has_excess, relaxed))
        fj_swap(&pool->has_excess, has_excess, seq_cst);
}

static bool has_spares(const struct fj_pool *pool)
{
    return pool->live - pool->exiting > (unsigned)pool->options.threads;
}

static bool is_unparked(const void *subject)
{
    const struct fj_slot *slot = subject;
    return state_of(slot) != FJ_PARKED || is_drained(slot->pool);
}

/* Parks, if the pool can still do without this thread. Returns false if it must exit. */
static bool park(struct fj_slot *slot)
{
    struct fj_pool *pool = slot->pool;
    fj_lock_take(&pool->lock);
    if (pool->working > wanted_threads(pool)) {
        pool->working--;
        fj_store(&slot->thread.state, FJ_PARKED, relaxed);
        publish_excess(pool);
    }
    for (bool waited_long = false; state_of(slot) == FJ_PARKED;) {
        if (is_drained(pool) || (waited_long && has_spares(pool))) {
            fj_store(&slot->thread.state, FJ_EXITING, relaxed);
            pool->exiting++;
            break;
        }
        double seconds = has_spares(pool) ? FJ_SPARE_THREAD_IDLE_NS / 1e9 : FJ_UNTIMED;
        fj_lock_release(&pool->lock);
        waited_long = fj_eventcount_wait(&slot->thread.unparked, is_unparked, slot, seconds) != 0;
        fj_lock_take(&pool->lock);
    }
    bool stays = state_of(slot) != FJ_EXITING;
    fj_lock_release(&pool->lock);
    return stays;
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
    if (pool->live == 0 && is_drained(pool)) {
        atomic_fetch_or(&pool->state, FJ_POOL_TERMINATED);
        fj_eventcount_notify(&pool->quiet);
    }
}

/* A retiring thread gives up its rank only after its last hook, so no two threads share one. Nobody
 * joins it, so it keeps the pool's memory until it has let go of the lock. */
static void leave(struct fj_slot *slot)
{
    struct fj_pool *pool = slot->pool;
    fj_lock_take(&pool->lock);
    pool->live--;
    pool->exiting--;
    bool retires = !is_drained(pool);
    if (retires) {
        fj_add(&pool->references, 1, relaxed);
        fj_os_thread_detach(slot->thread.id);
        fj_store(&slot->thread.state, FJ_ABSENT, relaxed);
        fj_threads_adjust_locked(pool);
    }
    terminate_if_last(pool);
    fj_lock_release(&pool->lock);
    if (retires)
        fj_pool_release(pool);
}

static void thread_main(void *argument)
{
    struct fj_slot *slot = argument;
    struct fj_pool *pool = slot->pool;
    fj_slot_occupy(slot);
    fj_self->cpu_share = FJ_MAX(pool->cpus / (unsigned)pool->options.threads, 1);
    if (slot->thread.sets_mask)
        fj_os_set_affinity(pool->mask->words, fj_cpu_set_bytes(pool->mask));
    take_name(slot);
    if (pool->options.on_start) {
        fj_sanitizer_acquire(&slot->thread);
        pool->options.on_start((int)slot->thread.rank, pool->options.context);
        fj_base_end(slot);
        fj_pool_task_ended(slot);
    }
    do
        fj_work(slot);
    while (park(slot));
    /* It runs nothing more for this pool, so the last hook's forks go to the common one. */
    fj_self->worker[FJ_POOLS] = NULL;
    fj_sanitizer_acquire(pool);
    if (pool->options.on_exit)
        pool->options.on_exit((int)slot->thread.rank, pool->options.context);
    fj_sanitizer_release(pool);
    fj_sanitizer_release(&slot->thread);
    leave(slot);
}

static bool caller_has_pools_mask(const struct fj_pool *pool)
{
    struct fj_cpu_set *mask = fj_mask_now();
    bool same = fj_cpu_set_equal(mask, pool->mask);
    free(mask);
    return same;
}

static int start_thread(struct fj_slot *slot, bool sets_mask)
{
    struct fj_pool *pool = slot->pool;
    /* The first hook counts as a task, so that the pool is still there for what it spawns. */
    unsigned hooks = pool->options.on_start != NULL;
    fj_add(&slot->counts.accepted, hooks, seq_cst);
    slot->thread.sets_mask = sets_mask;
    int error = fj_thread_start(&slot->thread.id, pool->options.stack_size, thread_main, slot);
    if (error)
        fj_add(&slot->counts.ended, hooks, seq_cst);
    else
        pool->live++;
    return error;
}

static void set_working(struct fj_slot *slot)
{
    slot->pool->working++;
    fj_swap(&slot->thread.state, FJ_WORKING, seq_cst);
    fj_eventcount_notify(&slot->thread.unparked);
}

/* Brings the working threads up to WANTED, as far as there are ranks for them. */
static int add_threads(struct fj_pool *pool, unsigned wanted)
{
    for (unsigned rank = 0; rank < pool->ranks && pool->working < wanted; rank++)
        if (state_of(pool->threads[rank]) == FJ_PARKED)
            set_working(pool->threads[rank]);
    if (pool->working >= wanted)
        return 0;
    int error = 0, saved = errno;
    bool sets_mask = !caller_has_pools_mask(pool);
    unsigned most = pool->options.threads + pool->options.spare_threads;
    for (unsigned rank = 0; rank < most && pool->working < wanted && !error; rank++) {
        if (rank == pool->ranks) {
            pool->threads[pool->ranks++] = fj_slot_take(pool, FJ_INTERNAL);
            pool->threads[rank]->thread.rank = rank;
        }
        struct fj_slot *slot = pool->threads[rank];
        if (state_of(slot) == FJ_ABSENT && (error = start_thread(slot, sets_mask)) == 0)
            set_working(slot);
    }
    errno = saved;
    return error;
}

/* An idle thread may be asleep, and would not see the excess. */
static void wake_to_park(struct fj_pool *pool, unsigned count)
{
    for (unsigned rank = pool->ranks; count > 0 && rank-- > 0;) {
        struct fj_slot *slot = pool->threads[rank];
        if (state_of(slot) == FJ_WORKING && !slot->thread.is_replaced) {
            fj_wake_worker(&slot->worker);
            count--;
        }
    }
}

int fj_threads_adjust_locked(struct fj_pool *pool)
{
    bool is_new = !pool->is_common && pool->ranks == 0;
    unsigned wanted = wanted_threads(pool);
    publish_excess(pool);
    if (pool->working > wanted)
        wake_to_park(pool, pool->working - wanted);
    for (unsigned rank = 0; is_drained(pool) && rank < pool->ranks; rank++)
        fj_eventcount_notify(&pool->threads[rank]->thread.unparked);
    terminate_if_last(pool);
    int error = add_threads(pool, wanted);
    /* Only the threads of a new private pool have a caller to tell. */
    if (error && !is_new && !pool->has_warned) {
        pool->has_warned = true;
        fj_warn("pool %s goes on with %u threads, as it cannot create another: %s", pool->name,
                pool->live, strerror(error));
    }
    return error;
}

int fj_threads_adjust(struct fj_pool *pool)
{
    fj_lock_take(&pool->lock);
    int error = fj_threads_adjust_locked(pool);
    fj_lock_release(&pool->lock);
    return error;
}

int fj_threads_need_all_slowly(struct fj_pool *pool)
{
    fj_lock_take(&pool->lock);
    /* The state is 0 only once there is a thread, so that each submitter learns of a failure. */
    int error = add_threads(pool, 1);
    if (!error) {
        fj_swap(&pool->state, 0, seq_cst);
        fj_threads_adjust_locked(pool);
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
    if (pool->live && !fj_pool_is_quiescent(pool))
        fj_swap(&pool->state, 0, seq_cst);
    fj_threads_adjust_locked(pool);
    fj_lock_release(&pool->lock);
}

void fj_threads_join(struct fj_pool *pool)
{
    for (unsigned rank = 0; rank < pool->ranks; rank++)
        if (state_of(pool->threads[rank]) == FJ_EXITING)
            fj_thread_join(pool->threads[rank]->thread.id);
}
