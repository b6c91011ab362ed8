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
#include "libfj/native/guard.h"
#include "libfj/os/machine.h"
#include "libfj/sched/threads.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OVERTAKERS = 4 };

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
    /* A thread that opened a region waits at its barriers for the members that wait for the pool.
     */
    unsigned blocked = fj_load(&pool->blocked, relaxed),
             members = fj_load(&pool->waiting_members, relaxed);
    unsigned regions = members ? fj_load(&pool->regions, seq_cst) : 0;
    blocked += FJ_MIN(members, regions);
    blocked += blocked ? fj_load(&pool->stalled, seq_cst) : 0;
    return pool->options.threads - !!(state & FJ_POOL_ONE_RESERVED) +
           FJ_MIN(blocked, (unsigned)pool->options.spare_threads);
}

static void publish_excess(struct fj_pool *pool)
{
    bool has_excess = pool->working > wanted_threads(pool);
    if (has_excess != fj_load(&pool->has_excess, relaxed))
        fj_swap(&pool->has_excess, has_excess, seq_cst);
}

static unsigned *count_of(struct fj_pool *pool, enum fj_thread_state state)
{
    return state == FJ_WORKING ? &pool->working : &pool->overtaking;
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
    bool has_overtaken = state_of(slot) == FJ_OVERTAKING;
    if (has_overtaken || pool->working > wanted_threads(pool)) {
        --*count_of(pool, state_of(slot));
        fj_store(&slot->thread.state, FJ_PARKED, seq_cst);
        publish_excess(pool);
        if (has_overtaken) /* it may have had the last rank */
            fj_threads_adjust_locked(pool);
        fj_lock_release(&pool->lock);
        fj_overtake_again(slot);
        fj_lock_take(&pool->lock);
    }
    for (bool waited_long = false; state_of(slot) == FJ_PARKED;) {
        if (is_drained(pool) || (waited_long && has_spares(pool))) {
            fj_store(&slot->thread.state, FJ_EXITING, relaxed);
            pool->exiting++;
            break;
        }
        double seconds = has_spares(pool) ? FJ_SPARE_THREAD_IDLE_NS / 1e9 : FJ_UNTIMED;
        fj_lock_release(&pool->lock);
        fj_watch(FJ_GOES_IDLE);
        waited_long = fj_eventcount_wait(&slot->thread.unparked, is_unparked, slot, seconds) != 0;
        fj_watch(FJ_GETS_BUSY);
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
    fj_self->pools_regions = &pool->regions;
    if (slot->thread.sets_mask)
        fj_os_set_affinity(pool->mask->words, fj_cpu_set_bytes(pool->mask));
    take_name(slot);
    if (pool->options.on_start) {
        fj_sanitizer_acquire(&slot->thread);
        pool->options.on_start((int)slot->thread.rank, pool->options.context);
        fj_base_end(slot);
        fj_pool_task_ended(slot);
    }
    fj_watch(FJ_JOINS_POOL);
    do
        (state_of(slot) == FJ_OVERTAKING ? fj_overtake : fj_work)(slot);
    while (park(slot));
    fj_watch(FJ_LEAVES_POOL);
    /* It runs nothing more for this pool, so the last hook's forks go to the common one. */
    fj_guard_detach(slot);
    fj_self->pools_regions = NULL;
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

/* Starts up to COUNT threads in STATE, as far as there are ranks for them. */
static int start_threads(struct fj_pool *pool, enum fj_thread_state state, unsigned count)
{
    struct fj_thread_request *requests = fj_allocate_zeroed(count, sizeof *requests);
    unsigned most = pool->options.threads + pool->options.spare_threads, asked = 0;
    /* The first hook counts as a task, so that the pool is still there for what it spawns. */
    unsigned hooks = pool->options.on_start != NULL;
    bool sets_mask = !caller_has_pools_mask(pool);
    for (unsigned rank = 0; rank < most && asked < count; rank++) {
        if (rank == pool->ranks) {
            pool->threads[pool->ranks++] = fj_slot_take(pool, FJ_INTERNAL);
            pool->threads[rank]->thread.rank = rank;
        }
        struct fj_slot *slot = pool->threads[rank];
        if (state_of(slot) != FJ_ABSENT)
            continue;
        fj_add(&slot->counts.accepted, hooks, seq_cst);
        fj_swap(&slot->thread.state, state, seq_cst);
        slot->thread.sets_mask = sets_mask;
        requests[asked++].argument = slot;
    }
    int error =
        asked ? fj_threads_start(requests, asked, pool->options.stack_size, thread_main) : 0;
    for (const struct fj_thread_request *request = requests; request < requests + asked;
         request++) {
        struct fj_slot *slot = request->argument;
        slot->thread.id = request->handle;
        pool->live += request->has_started;
        *count_of(pool, state) += request->has_started;
        if (!request->has_started) {
            fj_add(&slot->counts.ended, hooks, seq_cst);
            fj_swap(&slot->thread.state, FJ_ABSENT, seq_cst);
        }
    }
    free(requests);
    return error;
}

/* Brings the threads in STATE up to WANTED. */
static int add_threads(struct fj_pool *pool, enum fj_thread_state state, unsigned wanted)
{
    unsigned *count = count_of(pool, state);
    for (unsigned rank = 0; rank < pool->ranks && *count < wanted; rank++) {
        struct fj_slot *slot = pool->threads[rank];
        if (state_of(slot) == FJ_PARKED) {
            ++*count;
            fj_swap(&slot->thread.state, state, seq_cst);
            fj_eventcount_notify(&slot->thread.unparked);
        }
    }
    if (*count >= wanted)
        return 0;
    int saved = errno, error = start_threads(pool, state, wanted - *count);
    errno = saved;
    return error;
}

void fj_threads_call_overtaker(struct fj_pool *pool)
{
    fj_lock_take(&pool->lock);
    unsigned before = pool->overtaking;
    if (!is_drained(pool) &&
        !(atomic_fetch_or(&pool->contention, FJ_OVERTAKER_CALLED) & FJ_OVERTAKER_CALLED)) {
        add_threads(pool, FJ_OVERTAKING, FJ_MIN(before + 1, MOST_OVERTAKERS));
        if (pool->overtaking == before) {
            atomic_fetch_or(&pool->contention, FJ_MAY_NOT_OVERTAKE);
            atomic_fetch_and(&pool->contention, ~FJ_OVERTAKER_CALLED);
        }
    }
    fj_lock_release(&pool->lock);
}

/* An idle thread may be asleep, and would not see the excess. */
static void wake_to_park(struct fj_pool *pool, unsigned count)
{
    for (unsigned rank = pool->ranks; count > 0 && rank-- > 0;) {
        struct fj_slot *slot = pool->threads[rank];
        if (state_of(slot) == FJ_WORKING && !fj_load(&slot->thread.is_replaced, relaxed) &&
            !fj_load(&slot->thread.is_stalled, relaxed)) {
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
    int error = add_threads(pool, FJ_WORKING, wanted);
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

void fj_threads_count_member(struct fj_pool *pool, bool waits)
{
    fj_lock_take(&pool->lock);
    fj_add(&pool->waiting_members, waits ? 1U : -1U, seq_cst);
    fj_threads_adjust_locked(pool);
    fj_lock_release(&pool->lock);
}

int fj_threads_need_all_slowly(struct fj_pool *pool)
{
    fj_lock_take(&pool->lock);
    /* The state is 0 only once there is a thread, so that each submitter learns of a failure. */
    int error = add_threads(pool, FJ_WORKING, 1);
    if (!error) {
        fj_swap(&pool->state, 0, seq_cst);
        fj_threads_adjust_locked(pool);
    }
    fj_lock_release(&pool->lock);
    return error;
}

void fj_threads_need_helpers(struct fj_pool *pool)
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
            fj_os_thread_join(pool->threads[rank]->thread.id);
}
