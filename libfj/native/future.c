/* A future's task runs as a group, so its result waits for what it spawns, and it can be cancelled.
 *
 * Its stage changes under its lock. Whoever moves it out of HELD or QUEUED completes it: the pool's
 * thread that finds it in a queue, one that would otherwise block on it, or a canceller. The entry
 * in the queue remains, and only ends the pool's count. The result is written before the store of
 * DONE, which pairs with a waiter's load.
 *
 * A continuation's entry is queued once, by the first of three: the earlier future's end, its own
 * cancellation, or its pool's. Until then the pool counts it, and so is still there. */
#include "libfj/base/fail.h"
#include "libfj/native/blocking.h"
#include "libfj/native/call.h"
#include "libfj/native/submit.h"
#include "libfj/native/threads.h"

#include <stdlib.h>

enum stage { HELD /* by an earlier future */, QUEUED, RUNNING, DONE };

struct fj_future {
    void *(*function)(void *argument);
    void *(*continuation)(void *result, int error, void *argument);
    void (*dispose)(void *argument); /* or NULL */
    void *argument;
    struct fj_pool *pool; /* may be gone once this is done */
    unsigned generation;
    _Atomic unsigned references; /* the program's, and that of its entry in a queue */
    _Atomic unsigned pins; /* on its memory: one for all the references, and those of its posters */
    struct fj_future *next_held, **held_link; /* in fj_pool.held, under the pool's lock */

    fj_lock lock;
    _Atomic enum stage stage;
    bool is_posted;
    struct fj_eventcount done;
    struct fj_group *group;         /* while it runs */
    struct fj_future *later, *next; /* those that it holds, newest first; its link in such a list */

    struct outcome {
        void *result;
        int error;
    } earlier, own;
    _Atomic bool is_seen;        /* its error needs no handler */
    struct fj_reporter reporter; /* if it failed */
};

static void unpin(struct fj_future *future)
{
    if (fj_sub(&future->pins, 1, acq_rel) == 1)
        free(future);
}

void fj_future_release(fj_future *future)
{
    if (!future)
        return;
    if (future->dispose)
        fj_sanitizer_release(&future->references);
    if (fj_sub(&future->references, 1, acq_rel) > 1)
        return;
    if (future->own.error && !fj_load(&future->is_seen, relaxed)) {
        fj_sanitizer_acquire(future);
        fj_report(future->reporter, future->own.error, future->argument);
    }
    if (future->dispose) {
        fj_sanitizer_acquire(&future->references);
        future->dispose(future->argument);
    }
    unpin(future);
}

static bool start(struct fj_future *future, struct fj_group *group)
{
    fj_lock_take(&future->lock);
    bool moves = fj_load(&future->stage, relaxed) == QUEUED;
    if (moves) {
        fj_store(&future->stage, RUNNING, relaxed);
        future->group = group;
    }
    fj_lock_release(&future->lock);
    return moves;
}

static void run_queued(void *data);

static void unlink_held(struct fj_future *future)
{
    if (!future->held_link)
        return;
    *future->held_link = future->next_held;
    if (future->next_held)
        future->next_held->held_link = future->held_link;
    future->held_link = NULL;
}

static void post(struct fj_future *future, struct outcome earlier)
{
    fj_lock_take(&future->lock);
    bool was_posted = future->is_posted;
    future->is_posted = true;
    if (fj_load(&future->stage, relaxed) == HELD) {
        future->earlier = earlier;
        fj_store(&future->stage, QUEUED, relaxed);
    }
    fj_lock_release(&future->lock);
    if (was_posted)
        return;
    fj_lock_take(&future->pool->lock);
    unlink_held(future);
    fj_lock_release(&future->pool->lock);
    fj_submission_post(fj_submitter(future->pool), run_queued, &future, sizeof future);
}

void fj_futures_post_held(struct fj_pool *pool)
{
    fj_lock_take(&pool->lock);
    for (struct fj_future *future; (future = pool->held) != NULL; fj_lock_take(&pool->lock)) {
        unlink_held(future);
        fj_add(&future->pins, 1, relaxed);
        fj_lock_release(&pool->lock);
        post(future, (struct outcome){NULL, ECANCELED});
        unpin(future);
    }
    fj_lock_release(&pool->lock);
}

/* Takes the lock held, and releases it. */
static void complete(struct fj_future *future, struct outcome outcome)
{
    fj_sanitizer_release(future);
    future->own = outcome;
    struct fj_future *oldest = NULL, *next;
    for (struct fj_future *later = future->later; later; later = next) {
        next = later->next;
        later->next = oldest;
        oldest = later;
    }
    fj_swap(&future->stage, DONE, seq_cst);
    fj_lock_release(&future->lock);
    fj_eventcount_notify(&future->done);
    for (; oldest; oldest = next) {
        next = oldest->next;
        post(oldest, outcome);
        unpin(oldest);
    }
}

static void run_if_queued(void *data)
{
    struct fj_future *future = data;
    struct fj_slot *slot = fj_running_slot();
    struct outcome outcome = {0};
    struct fj_group group;
    struct fj_call apart; /* from the group of a waiter that runs it */
    fj_job_begin(slot, &apart, NULL,
                 future->function ? (const void *)future->function
                                  : (const void *)future->continuation);
    fj_group_enter(slot, &group);
    bool runs = start(future, &group);
    fj_sanitizer_acquire(future);
    if (runs && fj_is_cancelled(slot->pool, &group))
        fj_fail(ECANCELED);
    else if (runs && future->function)
        outcome.result = future->function(future->argument);
    else if (runs)
        outcome.result =
            future->continuation(future->earlier.result, future->earlier.error, future->argument);
    fj_group_wait(slot, &group);
    fj_job_end(slot, &apart);
    fj_submission_ends(slot);
    if (!runs)
        return;
    fj_lock_take(&future->lock);
    outcome.error = fj_group_leave(&group);
    if (outcome.error)
        future->reporter = fj_pool_reporter(slot->pool);
    complete(future, outcome);
}

static void run_queued(void *data)
{
    struct fj_future *future = *(struct fj_future **)data;
    struct fj_slot *slot = fj_pool_task_begins(data, FJ_SUBMISSION);
    run_if_queued(future);
    fj_future_release(future);
    fj_pool_task_ended(slot);
}

/* Makes *MADE a copy of MODEL that is held, and that POOL has accepted. */
static int create(struct fj_pool *pool, const struct fj_future *model, struct fj_future **made)
{
    struct fj_slot *submitter;
    int error = fj_submission_accept(pool, &submitter);
    if (error)
        return error;
    struct fj_future *future = *made = fj_allocate(sizeof *future);
    *future = *model;
    future->pool = pool;
    future->generation = fj_generation;
    atomic_init(&future->references, 2);
    atomic_init(&future->pins, 1);
    fj_sanitizer_release(future);
    return 0;
}

static bool is_done(const void *future)
{
    if (fj_load(&((const struct fj_future *)future)->stage, seq_cst) != DONE)
        return false;
    fj_sanitizer_acquire((void *)future);
    return true;
}

/* A parent process's future is of use only if it was done at the fork(). */
static int check(const struct fj_future *future)
{
    return !future ? EINVAL : future->generation != fj_generation && !is_done(future) ? ESRCH : 0;
}

/* Returns false if FUTURE has nothing to wait for. */
static bool hold(struct fj_future *future, struct fj_future *earlier)
{
    struct fj_pool *pool = future->pool;
    if (is_done(earlier))
        return false;
    fj_lock_take(&pool->lock);
    future->next_held = pool->held;
    future->held_link = &pool->held;
    if (pool->held)
        pool->held->held_link = &future->next_held;
    pool->held = future;
    fj_lock_release(&pool->lock);
    if (fj_is_cancelled(pool, NULL))
        fj_futures_post_held(pool);
    fj_lock_take(&earlier->lock);
    bool holds = !is_done(earlier);
    if (holds) {
        fj_add(&future->pins, 1, relaxed);
        future->next = earlier->later;
        earlier->later = future;
    }
    fj_lock_release(&earlier->lock);
    return holds;
}

/* MODEL has a function or a continuation. EARLIER is valid, or NULL. */
static int submit(struct fj_pool *pool, struct fj_future *earlier, struct fj_future *model,
                  struct fj_future **future)
{
    struct fj_future *made = NULL;
    atomic_init(&model->stage, earlier ? HELD : QUEUED);
    int error = model->function || model->continuation ? create(pool, model, &made) : EINVAL;
    if (future)
        *future = made;
    if (error)
        return error;
    if (earlier)
        fj_store(&earlier->is_seen, true, relaxed);
    if (!earlier)
        fj_submission_post(fj_submitter(pool), run_queued, &made, sizeof made);
    else if (!hold(made, earlier))
        post(made, earlier->own);
    if (!future)
        fj_future_release(made);
    return 0;
}

int fj_submit(fj_pool *pool, void *(*function)(void *), void *argument, fj_future **future)
{
    return submit(pool, NULL, &(struct fj_future){.function = function, .argument = argument},
                  future);
}

int fj_abi_submit(fj_pool *pool, fj_future *earlier, void *(*function)(void *, int, void *),
                  void (*dispose)(void *), void *argument, fj_future **future)
{
    struct fj_future model = {.continuation = function, .dispose = dispose, .argument = argument};
    int error = earlier ? check(earlier) : 0;
    if (error && future)
        *future = NULL;
    return error ? error : submit(pool, earlier, &model, future);
}

int fj_submit_after(fj_pool *pool, fj_future *earlier, void *(*function)(void *, int, void *),
                    void *argument, fj_future **future)
{
    return fj_abi_submit(pool, earlier, earlier ? function : NULL, NULL, argument, future);
}

/* A thread of the future's pool runs it rather than wait for another to. */
static void run_if_own(struct fj_future *future)
{
    struct fj_slot *slot = fj_slot_if_any();
    if (!slot || slot->role != FJ_INTERNAL || slot->pool != future->pool ||
        fj_load(&future->stage, relaxed) != QUEUED)
        return;
    fj_pool_accept(slot);
    fj_run_at_once(&slot->worker, run_if_queued, future);
    fj_pool_task_ended(slot);
}

/* Whether the calling thread is the one that runs FUTURE, further up its stack. */
static bool runs_here(struct fj_future *future)
{
    if (!fj_self->worker[FJ_POOLS] || is_done(future))
        return false;
    fj_lock_take(&future->lock);
    bool here = fj_load(&future->stage, relaxed) == RUNNING &&
                future->group->taskgroup.frame.owner == fj_self->worker[FJ_POOLS];
    fj_lock_release(&future->lock);
    return here;
}

/* As fj_block_on. The caller's team may hold one of the threads that FUTURE needs. */
static int block_on(struct fj_future *future, bool (*done)(const void *), double seconds)
{
    struct fj_pool *pool = NULL;
    if (FJ_UNLIKELY(fj_self->worker[FJ_TEAMS]) && seconds > 0) {
        fj_lock_take(&future->lock);
        if (!is_done(future) && fj_load(&future->pool->regions, seq_cst) > 0) {
            pool = future->pool;
            fj_add(&pool->references, 1, relaxed);
        }
        fj_lock_release(&future->lock);
    }
    if (pool)
        fj_threads_count_member(pool, true);
    int error = fj_block_on(&future->done, done, future, seconds);
    if (pool) {
        fj_threads_count_member(pool, false);
        fj_pool_release(pool);
    }
    return error;
}

int fj_future_wait(fj_future *future, double seconds)
{
    int error = check(future);
    if (error || (seconds > 0 && runs_here(future)))
        return error ? error : EDEADLK;
    if (seconds >= FJ_UNTIMED)
        run_if_own(future);
    return block_on(future, is_done, seconds);
}

int fj_future_get(fj_future *future, void **result)
{
    int error = fj_future_wait(future, FJ_UNTIMED);
    if (result)
        *result = error ? NULL : future->own.result;
    if (error)
        return error;
    fj_store(&future->is_seen, true, relaxed);
    return future->own.error;
}

int fj_future_cancel(fj_future *future)
{
    int error = check(future);
    if (error || is_done(future))
        return error ? error : EALREADY;
    fj_lock_take(&future->lock);
    enum stage stage = fj_load(&future->stage, relaxed);
    if (stage != DONE)
        fj_store(&future->is_seen, true, relaxed);
    if (stage == HELD || stage == QUEUED) {
        complete(future, (struct outcome){NULL, ECANCELED});
        if (stage == HELD)
            post(future, future->own);
        return 0;
    }
    if (stage == RUNNING)
        fj_group_cancel(future->group, ECANCELED);
    fj_lock_release(&future->lock);
    return stage == DONE && is_done(future) ? EALREADY : EINPROGRESS;
}

struct invocation {
    const struct fj_abi_kind *kind;
    void *arguments, *value;
};

static void *run_invocation(void *data)
{
    const struct invocation *invocation = data;
    invocation->kind->run(invocation->arguments, invocation->value);
    return NULL;
}

static bool is_done_or_unwanted(const void *future)
{
    return is_done(future) || fj_cancelled();
}

/* Waits for FUTURE, and passes a cancellation of the caller on to it. The caller publishes the
 * eventcount and then looks for one; a canceller sets its flag and then looks for the eventcount.
 * All are seq_cst.
 */
static void relay_cancellation(struct fj_slot *slot, struct fj_future *future)
{
    fj_swap(&slot->invocation, &future->done, seq_cst);
    block_on(future, is_done_or_unwanted, FJ_UNTIMED);
    fj_lock_take(&slot->pool->lock);
    fj_store(&slot->invocation, NULL, relaxed);
    fj_lock_release(&slot->pool->lock);
    fj_future_cancel(future);
}

void fj_abi_invoke(fj_pool *pool, const struct fj_abi_kind *kind, void *arguments, void *value)
{
    struct fj_slot *slot = fj_slot_if_any();
    if (fj_cancelled()) {
        fj_fail(ECANCELED);
        return;
    }
    /* A task's call in its own pool is part of its work, which a shutdown lets it finish. */
    if (slot && slot->role == FJ_INTERNAL && slot->pool == pool) {
        struct fj_group group;
        fj_group_enter(slot, &group);
        int saved = errno;
        kind->run(arguments, value);
        errno = saved;
        fj_group_wait(slot, &group);
        fj_fail(fj_group_leave(&group));
        return;
    }
    struct invocation invocation = {kind, arguments, value};
    fj_future *future;
    int error = fj_submit(pool, run_invocation, &invocation, &future);
    if (!error && slot && (slot->role == FJ_INTERNAL || slot->call->group))
        relay_cancellation(slot, future);
    fj_fail(error ? error : fj_future_get(future, NULL));
    fj_future_release(future);
}
