#include "libfj/sched/wait.h"

#include "libfj/base/watch.h"
#include "libfj/sched/steal.h"
#include "libfj/sched/victim.h"
#include "libfj/sync/backoff.h"

static bool is_over(const struct fj_wait *wait)
{
    return wait->done(wait->subject, wait->value) ||
           (wait->deadline && fj_os_now() >= wait->deadline);
}

static bool may_find_tasks(const struct fj_worker *worker, const struct fj_wait *wait)
{
    return wait->scope != FJ_NO_TASK && !(fj_load(&worker->arena->notices, seq_cst) & FJ_NO_TASKS);
}

static const struct fj_frame *waiter_of(const struct fj_worker *worker, const struct fj_wait *wait)
{
    FJ_ASSERT(wait->scope != FJ_DESCENDANTS || !(worker->running & FJ_BARE));
    return wait->scope == FJ_DESCENDANTS ? fj_nearest_frame(worker) : NULL;
}

static struct fj_task *search(struct fj_worker *worker, const struct fj_wait *wait)
{
    return may_find_tasks(worker, wait) ? fj_search(worker, waiter_of(worker, wait)) : NULL;
}

static FJ_NOINLINE struct fj_task *sleep_once(struct fj_worker *worker, const struct fj_wait *wait)
{
    struct fj_task *task = NULL;
    fj_watch(FJ_SLEEPS);
    fj_sleep_announce(worker, wait->scope, wait->topic);
    for (unsigned naps = 0; !is_over(wait) && !(task = search(worker, wait)); naps++)
        if (fj_sleep_nap(worker, naps, wait->deadline))
            break;
    if (!fj_sleep_end(worker, wait->topic))
        return task;
    if (!task && !is_over(wait))
        return search(worker, wait);
    fj_wake_idler(worker->arena, worker->phase, worker->index);
    return task;
}

static struct fj_task *look(struct fj_worker *worker, const struct fj_frame *waiter)
{
    struct fj_task *task = fj_take_own(worker, waiter);
    if (task)
        return task;
    fj_credit_settle(worker);
    return fj_steal(worker, waiter);
}

/* The next task to run, or NULL when the wait is over. */
static FJ_NOINLINE struct fj_task *await_task(struct fj_worker *worker, const struct fj_wait *wait)
{
    const struct fj_backoff fresh = {worker->arena, worker->index,
                                     .crowded = fj_arena_is_crowded(worker->arena)};
    struct fj_backoff backoff = fresh;
    struct fj_task *task = NULL;
    unsigned next_search = 1;
    fj_watch(FJ_GOES_IDLE);
    while (!task && !is_over(wait)) {
        backoff.has_work = may_find_tasks(worker, wait);
        if (backoff.has_work) {
            task = look(worker, waiter_of(worker, wait));
            /* Now and then: the one task that may start can lie deep in one deque of many. */
            if (!task && backoff.yields >= next_search && !worker->thief.resume_at) {
                next_search *= 4;
                fj_worker_locate(worker);
                task = search(worker, wait);
            }
            if (task)
                break;
        }
        if (!fj_backoff_step(&backoff)) {
            task = sleep_once(worker, wait);
            backoff = fresh;
            next_search = 1;
        }
    }
    fj_watch(FJ_GETS_BUSY);
    return task;
}

/* A task that a producer waits behind must not stay on credit for long. */
enum { MOST_CREDIT = 128 };

enum { DEEPEST_HELP = 8 };

/* Runs TASK, then the tasks that it and they release, and requeues what is left when WAIT ends. */
FJ_INLINE void run_chain(struct fj_worker *worker, struct fj_task *task, const struct fj_wait *wait)
{
    while (FJ_UNLIKELY((task = fj_task_run(worker, task)) != NULL)) {
        if (worker->credit.amount < -MOST_CREDIT)
            fj_credit_settle(worker);
        if (!wait || is_over(wait)) {
            fj_task_requeue(worker, task);
            break;
        }
    }
}

void fj_wait(struct fj_worker *worker, const struct fj_wait *wait)
{
    for (struct fj_task *task; (task = await_task(worker, wait)) != NULL;)
        run_chain(worker, task, wait);
    fj_credit_settle(worker);
}

static bool has_no_children(const void *frame, FJ_UNUSED uint64_t value)
{
    return fj_task_children(frame) == 0;
}

static bool group_is_empty(const void *group, FJ_UNUSED uint64_t value)
{
    return fj_frame_descendants(group) == 0;
}

static bool has_no_descendants(const void *frame, FJ_UNUSED uint64_t value)
{
    return fj_task_descendants(frame) == 0;
}

static FJ_NOINLINE struct fj_task *await_descendant(struct fj_worker *worker,
                                                    bool (*done)(const void *, uint64_t))
{
    struct fj_wait wait = {done, fj_nearest_frame(worker), .scope = FJ_DESCENDANTS};
    return await_task(worker, &wait);
}

/* fj_wait for the waits that recurse: it pops the usual task itself, and keeps its stack small. */
FJ_INLINE void join(struct fj_worker *worker, bool (*done)(const void *, uint64_t))
{
    struct fj_task *task = NULL;
    while (task || !done(fj_nearest_frame(worker), 0)) {
        if (!task && (fj_load(&worker->arena->notices, relaxed) & FJ_NO_MAIL)) {
            task = fj_deque_pop(&worker->deque);
            if (task && !fj_may_start(worker, fj_nearest_frame(worker), task->parent)) {
                fj_task_requeue(worker, task);
                task = NULL;
            }
        }
        if (!task && !(task = await_descendant(worker, done)))
            break;
        task = fj_task_run(worker, task);
        if (FJ_UNLIKELY(task) && done(fj_nearest_frame(worker), 0)) {
            fj_task_requeue(worker, task);
            break;
        }
    }
    fj_credit_settle(worker);
}

void fj_wait_for_children(struct fj_worker *worker)
{
    join(worker, has_no_children);
}

void fj_wait_for_group(struct fj_worker *worker, struct fj_frame *group)
{
    FJ_ASSERT(worker->running == (uintptr_t)group);
    join(worker, group_is_empty);
}

void fj_wait_for_descendants_slowly(struct fj_worker *worker)
{
    struct fj_wait wait = {has_no_descendants, fj_nearest_frame(worker), .scope = FJ_ANY_TASK};
    fj_wait(worker, &wait);
}

bool fj_help(struct fj_worker *worker)
{
    /* Nobody has to help, so a chain of tasks that each help with the next must not nest. */
    if (worker->helping == DEEPEST_HELP)
        return false;
    struct fj_task *task = look(worker, fj_nearest_frame(worker));
    if (!task)
        return false;
    worker->helping++;
    run_chain(worker, task, NULL);
    worker->helping--;
    fj_credit_settle(worker);
    return true;
}
