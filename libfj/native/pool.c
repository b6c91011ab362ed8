/* Quiescence. Each slot counts the tasks that it has accepted and those that it has ended, so no
 * line is shared for each task. Forks and the tasks of groups are left out, as a counted task or a
 * external thread waits for them. A pool is quiescent if the sum of `ended` equals the sum of
 * `accepted`, read afterwards: both only grow, so they were equal at a moment between the two
 * passes.
 *
 * Shutdown.   submitter                            fj_pool_shutdown, or a check after a task
 *             1. raise `accepted`                  1. set SHUT_DOWN, or touch `ended`
 *             2. read the state                    2. if SHUT_DOWN and quiescent, set DRAINED
 *             3. queue the task, or else end it
 *
 * All are seq_cst, or as good (fencing.c). So a submitter is refused, or else its task keeps the
 * pool from draining. */
#include "libfj/native/pool.h"

#include "libfj/base/fail.h"
#include "libfj/base/sanitizer.h"
#include "libfj/native/blocking.h"
#include "libfj/native/call.h"
#include "libfj/native/submit.h"
#include "libfj/native/threads.h"
#include "libfj/os/cpus.h"
#include "libfj/sched/arena.h"
#include "libfj/sync/membarrier.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_SPARES = 256 };

struct fj_pool *fj_pool_new(const struct fj_pool_options *options)
{
    struct fj_pool *pool = fj_allocate_lines(sizeof *pool);
    struct fj_pool_options *own = &pool->options;
    *own = *options;
    pool->mask = fj_self->is_bound ? fj_mask_at_load() : NULL;
    pool->mask = pool->mask ? pool->mask : fj_mask_now();
    pool->cpus = fj_cpus_within_quota(fj_cpu_set_count(pool->mask));
    own->threads = own->threads ? own->threads : (int)FJ_MIN(pool->cpus, FJ_MOST_THREADS);
    own->spare_threads = own->spare_threads ? FJ_MAX(own->spare_threads, 0) : DEFAULT_SPARES;
    /* Any thread may start the worker that reads it, in an order that the sanitizer cannot see. */
    fj_sanitizer_look_away();
    snprintf(pool->name, sizeof pool->name, "%s", own->name ? own->name : "fj");
    fj_sanitizer_look_back();
    pool->threads = fj_allocate_zeroed(own->threads + own->spare_threads, sizeof(void *));
    pool->arena.on_theft = fj_slot_stolen_from;
    pool->arena.on_joiner_sleep = fj_set_stalled;
    fj_membarrier_register_if_quick(); /* before its first thread */
    pool->generation = fj_generation;
    /* A program that asks for one thread may rely on its tasks never running together. */
    pool->may_overtake = options->threads != 1 && own->spare_threads > 0;
    atomic_init(&pool->references, 1);
    return pool;
}

void fj_pool_release(struct fj_pool *pool)
{
    if (fj_sub(&pool->references, 1, acq_rel) > 1)
        return;
    fj_slots_destroy(pool);
    free(pool->mask);
    free(pool->threads);
    free(pool);
}

int fj_pool_create(fj_pool **pool, const struct fj_pool_options *options)
{
    static const struct fj_pool_options defaults;
    if (!pool)
        return EINVAL;
    *pool = NULL;
    options = options ? options : &defaults;
    if (options->threads < 0 || options->threads > FJ_MOST_THREADS ||
        options->spare_threads > FJ_MOST_SPARES)
        return EINVAL;
    fj_pools_watch_fork();
    int saved = errno;
    struct fj_pool *made = fj_pool_new(options);
    errno = saved;
    int error = fj_threads_adjust(made);
    if (error)
        fj_pool_destroy(made);
    else
        *pool = made;
    return error;
}

bool fj_pool_is_quiescent(struct fj_pool *pool)
{
    uint64_t ended = 0, accepted = 0;
    fj_counts_refence(pool);
    for (unsigned i = 0, size = fj_arena_size(&pool->arena); i < size; i++)
        ended += fj_load(&fj_slot_at(&pool->arena, i)->counts.ended, seq_cst);
    fj_jitter();
    for (unsigned i = 0, size = fj_arena_size(&pool->arena); i < size; i++)
        accepted += fj_load(&fj_slot_at(&pool->arena, i)->counts.accepted, seq_cst);
    return ended == accepted;
}

int64_t fj_queued_submissions(struct fj_pool *pool)
{
    uint64_t count = 0;
    fj_counts_refence(pool);
    for (unsigned i = 0, size = fj_arena_size(&pool->arena); i < size; i++)
        count -= fj_load(&fj_slot_at(&pool->arena, i)->counts.started, acquire);
    for (unsigned i = 0, size = fj_arena_size(&pool->arena); i < size; i++)
        count += fj_load(&fj_slot_at(&pool->arena, i)->counts.submitted, seq_cst);
    return (int64_t)count;
}

static void notice_quiescence(struct fj_pool *pool)
{
    bool shut_down = fj_load(&pool->state, seq_cst) & FJ_POOL_SHUT_DOWN;
    if (!(shut_down || fj_eventcount_has_sleepers(&pool->quiet)) || !fj_pool_is_quiescent(pool))
        return;
    fj_eventcount_notify(&pool->quiet);
    if (!shut_down || (atomic_fetch_or(&pool->state, FJ_POOL_DRAINED) & FJ_POOL_DRAINED))
        return;
    uint64_t dropped = fj_load(&pool->dropped, relaxed);
    if (dropped)
        fj_warn("pool %s was shut down, and %" PRIu64 " of its tasks did not finish", pool->name,
                dropped);
    fj_threads_adjust(pool);
}

void fj_pool_check_quiescence(struct fj_slot *slot)
{
    slot->owes_check = false;
    fj_add(&slot->counts.ended, 0, seq_cst);
    fj_jitter();
    notice_quiescence(slot->pool);
}

void fj_pool_task_ended(struct fj_slot *slot)
{
    fj_sanitizer_release(slot->pool);
    fj_store(&slot->counts.ended, fj_load(&slot->counts.ended, relaxed) + 1, release);
    /* A check is a fence, and may read every slot. A thread with more work queued puts it off. */
    slot->owes_check = true;
    if (slot->role != FJ_INTERNAL || slot->call != &slot->base ||
        fj_deque_size(&slot->worker.deque) <= 0)
        fj_pool_check_quiescence(slot);
}

static int check(const struct fj_pool *pool)
{
    return !pool ? EINVAL : pool->generation != fj_generation ? ESRCH : 0;
}

static void set_shut_down(struct fj_pool *pool, unsigned bits)
{
    fj_sanitizer_release(pool);
    atomic_fetch_or(&pool->state, bits);
    fj_jitter();
    if (bits & FJ_POOL_CANCELLED) {
        fj_slots_alert(pool);
        fj_futures_post_held(pool);
    }
    notice_quiescence(pool);
}

static int shut_down(struct fj_pool *pool, unsigned bits)
{
    int error = check(pool);
    if (error || pool->is_common)
        return error ? error : EPERM;
    fj_add(&pool->references, 1, relaxed); /* another thread may see it terminate, and destroy it */
    set_shut_down(pool, bits);
    fj_pool_release(pool);
    return 0;
}

int fj_pool_shutdown(fj_pool *pool)
{
    return shut_down(pool, FJ_POOL_SHUT_DOWN);
}

int fj_pool_shutdown_now(fj_pool *pool)
{
    return shut_down(pool, FJ_POOL_SHUT_DOWN | FJ_POOL_CANCELLED);
}

static bool is_quiescent(const void *pool)
{
    return fj_pool_is_quiescent((struct fj_pool *)pool);
}

static bool is_terminated(const void *pool)
{
    return fj_load(&((const struct fj_pool *)pool)->state, seq_cst) & FJ_POOL_TERMINATED;
}

/* Whether POOL may be waiting for the calling thread. */
static bool depends_on_caller(struct fj_pool *pool)
{
    const struct fj_slot *slot = fj_slot_if_any();
    bool found = slot && slot->pool == pool && fj_is_in_task(slot);
    fj_lock_take(&pool->lock);
    for (unsigned rank = 0; rank < pool->ranks; rank++) {
        const struct fj_slot_thread *thread = &pool->threads[rank]->thread;
        found |= fj_load(&thread->state, relaxed) != FJ_ABSENT &&
                 pthread_equal(thread->id, pthread_self());
    }
    fj_lock_release(&pool->lock);
    return found;
}

static int await(struct fj_pool *pool, bool (*done)(const void *), double seconds)
{
    int error = check(pool);
    if (error || depends_on_caller(pool))
        return error ? error : EDEADLK;
    fj_add(&pool->references, 1, relaxed); /* another waiter may wake first, and destroy it */
    error = fj_block_on(&pool->quiet, done, pool, seconds);
    if (!error)
        fj_sanitizer_acquire(pool);
    fj_pool_release(pool);
    return error;
}

int fj_pool_await_quiescence(fj_pool *pool, double seconds)
{
    return await(pool, is_quiescent, seconds);
}

int fj_pool_await_termination(fj_pool *pool, double seconds)
{
    return pool && pool->is_common ? EPERM : await(pool, is_terminated, seconds);
}

int fj_pool_destroy(fj_pool *pool)
{
    int error = check(pool);
    if (error || pool->is_common)
        return error ? error : EPERM;
    if (depends_on_caller(pool))
        return EDEADLK;
    set_shut_down(pool, FJ_POOL_SHUT_DOWN);
    fj_block_on(&pool->quiet, is_terminated, pool, FJ_UNTIMED);
    fj_sanitizer_acquire(pool);
    fj_threads_join(pool);
    fj_submitters_sweep();
    fj_pool_release(pool);
    return 0;
}

int fj_pool_get_stats(fj_pool *pool, struct fj_pool_stats *stats)
{
    int error = stats ? check(pool) : EINVAL;
    if (error)
        return error;
    fj_lock_take(&pool->lock);
    unsigned state = fj_load(&pool->state, acquire);
    *stats = (struct fj_pool_stats){.parallelism = pool->options.threads,
                                    .threads = (int)pool->live,
                                    .fifo = pool->options.fifo,
                                    .shut_down = state & FJ_POOL_SHUT_DOWN,
                                    .terminated = state & FJ_POOL_TERMINATED};
    int64_t queued = 0, submissions = fj_queued_submissions(pool);
    for (unsigned i = 0; i < pool->arena.enrolled; i++) {
        const struct fj_slot *slot = fj_slot_at(&pool->arena, i);
        bool active = slot->role == FJ_INTERNAL && fj_load(&slot->calls, relaxed) > 0;
        stats->active += active;
        stats->running += active && !fj_load(&slot->thread.is_replaced, relaxed);
        stats->steals += fj_load(&slot->counts.steals, relaxed);
        queued += FJ_MAX(fj_deque_size(&slot->worker.deque), 0);
    }
    fj_lock_release(&pool->lock);
    stats->queued_submissions = (uint64_t)submissions;
    stats->queued_tasks = (uint64_t)FJ_MAX(queued - submissions, 0);
    return 0;
}

int fj_pool_on_error(fj_pool *pool, fj_error_handler *handler, void *context)
{
    int error = check(pool);
    if (error)
        return error;
    fj_lock_take(&pool->lock);
    fj_sanitizer_release(&pool->handler);
    pool->handler = handler;
    pool->handler_context = context;
    fj_lock_release(&pool->lock);
    return 0;
}

struct fj_reporter fj_pool_reporter(struct fj_pool *pool)
{
    fj_lock_take(&pool->lock);
    struct fj_reporter reporter = {pool->handler, pool->handler_context};
    fj_sanitizer_acquire(&pool->handler);
    fj_lock_release(&pool->lock);
    return reporter;
}

void fj_report(struct fj_reporter reporter, int error, void *argument)
{
    int saved = errno;
    if (reporter.handler)
        reporter.handler(error, argument, reporter.context);
    else
        fj_warn("a task that nobody joined failed with error %d%s", error,
                error == -1 ? ", which in C++ stands for an exception" : "");
    errno = saved;
}

void fj_pool_report(struct fj_pool *pool, int error, void *argument)
{
    struct fj_reporter reporter = fj_pool_reporter(pool);
    if (!reporter.handler && error == ECANCELED &&
        (fj_load(&pool->state, relaxed) & FJ_POOL_CANCELLED))
        fj_add(&pool->dropped, 1, relaxed);
    else
        fj_report(reporter, error, argument);
}
