#include "libfj/sched/wait.h"

#include "libfj/base/tuning.h"
#include "libfj/base/watch.h"
#include "libfj/sched/victim.h"
#include "libfj/sync/backoff.h"

enum {
    /* Counts of fruitless looks for a task. After the first, a worker counts as idle. After the
     * second, and ever more rarely up to the third, a joiner searches every queue. */
    IDLE_LOOKS = 16,
    FIRST_SEARCH = 256,
    RAREST_SEARCH = 1 << 14,
    MOST_CREDIT = 128, /* a throttled maker may be waiting behind it */
    DEEPEST_OPTIONAL_HELP = 8,
    POLLING_YIELDS = 16,
};

static bool is_over(const struct fj_wait *wait)
{
    return wait->done(wait->subject, wait->value) ||
           (wait->deadline && fj_os_now() >= wait->deadline);
}

static bool may_find_tasks(const struct fj_worker *worker, const struct fj_wait *wait)
{
    return wait->scope != FJ_NO_TASK && !(fj_load(&worker->arena->notices, seq_cst) & FJ_NO_TASKS);
}

/* LAST_RESORT is for a waiter that has long found nothing. */
static struct fj_task *search(struct fj_worker *worker, const struct fj_wait *wait,
                              bool last_resort)
{
    if (!may_find_tasks(worker, wait))
        return NULL;
    struct fj_task *task = fj_search(worker, wait->scope);
    /* A member may depend on a sibling from before the group. */
    if (!task && wait->scope == FJ_MEMBERS && worker->frame->task_frame->accesses)
        task = fj_search(worker, FJ_PREDECESSORS);
    if (!task && last_resort && fj_last_resort(wait->scope) != FJ_NO_TASK)
        task = fj_search(worker, fj_last_resort(wait->scope));
    return task;
}

static FJ_NOINLINE struct fj_task *sleep_once(struct fj_worker *worker, const struct fj_wait *wait)
{
    struct fj_task *task = NULL;
    fj_watch(FJ_SLEEPS);
    fj_sleep_announce(worker, wait->scope, wait->topic);
    if (may_find_tasks(worker, wait) && fj_arena_size(worker->arena) > 1)
        fj_publish_by_force(worker->arena);
    if (!is_over(wait) && !(task = search(worker, wait, true))) {
        bool tells = worker->arena->on_joiner_sleep && wait->scope != FJ_ANY_TASK;
        if (tells)
            worker->arena->on_joiner_sleep(worker, true);
        fj_sleep(worker, wait->deadline);
        if (tells)
            worker->arena->on_joiner_sleep(worker, false);
    }
    if (!fj_sleep_end(worker, wait->topic))
        return task;
    if (!task && !is_over(wait))
        return search(worker, wait, false);
    fj_wake_idler(worker->arena, worker->phase, worker->index);
    return task;
}

static struct fj_task *look(struct fj_worker *worker, enum fj_scope scope,
                            struct fj_searched *searched)
{
    struct fj_task *task = fj_take_own(worker, scope, searched);
    if (task)
        return task;
    fj_credit_settle(worker);
    return fj_steal(worker, scope);
}

struct search_schedule {
    unsigned looks, next;
};

/* After a look that found nothing. */
static struct fj_task *look_harder(struct fj_worker *worker, const struct fj_wait *wait,
                                   struct search_schedule *schedule)
{
    struct fj_arena *arena = worker->arena;
    if (schedule->looks == 0)
        fj_worker_locate(worker);
    if (fj_thief_is_backing_off(worker) || ++schedule->looks < IDLE_LOOKS)
        return NULL;
    if (wait->scope == FJ_ANY_TASK) {
        if (!fj_load(&arena->has_idle_worker, relaxed))
            fj_store(&arena->has_idle_worker, true, relaxed);
        return NULL;
    }
    /* The one task that a joiner may start can lie deep in one deque of many. */
    if (schedule->looks / fj_arena_size(arena) < schedule->next && fj_arena_size(arena) > 1)
        return NULL;
    bool last_resort = schedule->next == RAREST_SEARCH || fj_arena_size(arena) == 1;
    *schedule = (struct search_schedule){0, FJ_MIN(4 * schedule->next, RAREST_SEARCH)};
    return search(worker, wait, last_resort);
}

static FJ_NOINLINE struct fj_task *await_task(struct fj_worker *worker, const struct fj_wait *wait,
                                              struct fj_searched *searched)
{
    const struct fj_backoff fresh = {worker->arena, worker->index,
                                     .crowded = fj_arena_is_crowded(worker->arena)};
    struct fj_backoff backoff = fresh;
    struct search_schedule schedule = {0, FIRST_SEARCH};
    struct fj_task *task = NULL;
    fj_watch(FJ_GOES_IDLE);
    worker->thief.refused = NULL;
    while (!task && !is_over(wait)) {
        backoff.has_work = may_find_tasks(worker, wait);
        if (backoff.has_work && ((task = look(worker, wait->scope, searched)) ||
                                 (task = look_harder(worker, wait, &schedule))))
            break;
        if (wait->sleeps_at_once || !fj_backoff_step(&backoff)) {
            task = sleep_once(worker, wait);
            backoff = fresh;
        }
    }
    fj_watch(FJ_GETS_BUSY);
    return task;
}

/* The next task to run, or NULL when the wait is over. */
FJ_INLINE struct fj_task *next_task(struct fj_worker *worker, const struct fj_wait *wait,
                                    struct fj_searched *searched)
{
    if (wait->scope != FJ_NO_TASK && fj_deque_size(&worker->deque) > 0) {
        if (is_over(wait))
            return NULL;
        struct fj_task *task = fj_take_own(worker, wait->scope, searched);
        if (task)
            return task;
    }
    return await_task(worker, wait, searched);
}

/* Runs TASK, and returns a sibling that it released, or NULL. Only a task that is not the waiter's
 * own child nests deeper than a team of one would. */
FJ_INLINE struct fj_task *run(struct fj_worker *worker, struct fj_task *task, enum fj_scope scope)
{
    bool helps = scope != FJ_ANY_TASK && task->parent != worker->frame;
    if (helps)
        fj_nesting_enter(&worker->helping, worker->stack_allowance);
    task = fj_task_run(worker, task);
    if (helps)
        fj_nesting_leave(&worker->helping);
    if (worker->credit.frame && (int32_t)worker->credit.amount < -MOST_CREDIT * (int)FJ_CHILD)
        fj_credit_settle(worker);
    return task;
}

void fj_wait(struct fj_worker *worker, const struct fj_wait *wait)
{
    if (worker->is_alone && wait->scope != FJ_NO_TASK)
        return fj_sequence_wait(worker, wait);
    struct fj_searched searched = {0};
    for (struct fj_task *task = NULL; task || (task = next_task(worker, wait, &searched));) {
        task = run(worker, task, wait->scope);
        if (task && (is_over(wait) || !fj_may_start(worker, wait->scope, task))) {
            fj_task_requeue(worker, task);
            task = NULL;
        }
    }
    fj_credit_settle(worker);
}

static bool has_no_children(const void *worker, FJ_UNUSED uint64_t value)
{
    return !fj_has_children((struct fj_worker *)worker);
}

static bool is_empty(const void *frame, FJ_UNUSED uint64_t value)
{
    return fj_frame_descendants(frame) == 0;
}

static bool has_no_descendants(const void *subject, FJ_UNUSED uint64_t value)
{
    const struct fj_frame *frame = subject;
    while (frame != frame->task_frame && is_empty(frame, 0))
        frame = frame->holder;
    return is_empty(frame, 0);
}

static FJ_NOINLINE void wait_for_children_slowly(struct fj_worker *worker)
{
    struct fj_frame *frame = worker->frame;
    if (worker->is_alone)
        fj_sequence_run_children(worker);
    if (fj_has_children(worker)) {
        uint64_t awaits = fj_load(&worker->awaits, relaxed);
        fj_store(&frame->is_waiting, true, relaxed);
        fj_wait(worker, &(struct fj_wait){has_no_children, worker, .scope = FJ_AWAITED});
        fj_store(&frame->is_waiting, false, relaxed);
        fj_store(&worker->awaits, awaits, relaxed);
    }
    if (is_empty(frame, 0))
        fj_frame_reset(frame);
    else
        fj_frame_fold(frame);
}

/* Runs the children of the innermost FRAME while they lie at the bottom of the deque, as they
 * usually do, for little more than a call each. None may have a priority, and the running task no
 * context. Only a taskgroup's may have nodes. */
FJ_INLINE void run_newest_children(struct fj_worker *worker, struct fj_frame *frame, bool is_group)
{
    struct fj_frame *inner = frame->inner;
    fj_frame_enter_inner(worker, inner, frame);
    while ((uint32_t)frame->local) {
        struct fj_task *task;
        if (FJ_UNLIKELY(!fj_deque_pop_private(&worker->deque, &task))) {
            task = fj_pop_public(worker);
            if (!task)
                break;
            if (!is_group && task->parent == frame)
                fj_note_awaited(fj_task_construct(task));
        }
        if (FJ_UNLIKELY(task->parent != frame || (is_group && task->node))) {
            if (task != &fj_hole)
                fj_task_requeue(worker, task);
            break;
        }
        inner->task = task;
        task->fn(task->data);
        if (FJ_LIKELY(task->block_class == 0))
            fj_task_keep(worker, task);
        else
            fj_task_free(worker, task);
        fj_count_ended(worker);
        if (FJ_UNLIKELY(!fj_frame_is_clean(inner))) {
            fj_frame_clean_inner(worker, frame);
            worker->frame = frame;
            inner = fj_frame_enter(worker, frame);
        }
        frame->local -= FJ_CHILD;
    }
    worker->frame = frame;
}

void fj_wait_for_children(struct fj_worker *worker)
{
    struct fj_frame *frame = worker->frame;
    if (FJ_UNLIKELY(frame->has_extras || !frame->inner))
        return wait_for_children_slowly(worker);
    run_newest_children(worker, frame, false);
    if (FJ_UNLIKELY((uint32_t)frame->local))
        wait_for_children_slowly(worker);
}

void fj_wait_for_members(struct fj_worker *worker)
{
    struct fj_frame *frame = worker->frame;
    if (frame->inner && !worker->context && !fj_load(&worker->arena->has_mail, relaxed))
        run_newest_children(worker, frame, true);
    if (!is_empty(frame, 0))
        fj_wait(worker, &(struct fj_wait){is_empty, frame, .scope = FJ_MEMBERS});
}

void fj_wait_for_descendants_slowly(struct fj_worker *worker)
{
    fj_wait(worker, &(struct fj_wait){has_no_descendants, worker->frame, .scope = FJ_ANY_TASK});
    fj_frame_reset(worker->frame);
}

/* Nobody has to help, so a chain of tasks that each help with the next must not nest. */
static bool may_help(const struct fj_worker *worker)
{
    return worker->optional_helps < DEEPEST_OPTIONAL_HELP;
}

static bool help_with(struct fj_worker *worker, struct fj_task *task)
{
    if (!task)
        return false;
    worker->optional_helps++;
    task = fj_task_run(worker, task);
    worker->optional_helps--;
    if (task)
        fj_task_requeue(worker, task);
    fj_credit_settle(worker);
    return true;
}

bool fj_help(struct fj_worker *worker, enum fj_scope scope)
{
    if (scope == FJ_DESCENDANTS && has_no_descendants(worker->frame, 0))
        return false; /* a look would go through every queued task */
    return may_help(worker) &&
           help_with(worker, worker->is_alone ? fj_sequence_take(worker, scope)
                                              : look(worker, scope, &(struct fj_searched){0}));
}

void fj_yield(struct fj_worker *worker)
{
    struct fj_frame *frame = worker->frame->task_frame;
    if (fj_load(&worker->arena->notices, relaxed) & FJ_NO_TASKS)
        return;
    frame->has_extras = true;
    if (++frame->yields == POLLING_YIELDS)
        frame->polling_since = fj_os_now();
    if (frame->yields <= POLLING_YIELDS || fj_os_now() - frame->polling_since < FJ_POLLING_NS ||
        fj_holds_lock(worker) || !may_help(worker))
        return;
    bool untied = frame->task && (frame->task->flags & FJ_TASK_UNTIED);
    enum fj_scope scope = untied ? FJ_ANY_TASK : FJ_DESCENDANTS;
    struct fj_task *task = (worker->is_alone ? fj_sequence_take : fj_search)(worker, scope);
    if (!task && worker->thief.asked) {
        worker->thief.asked = NULL;
        fj_publish_by_force(worker->arena);
        task = fj_search(worker, scope);
    }
    if (!help_with(worker, task))
        frame->yields = 0;
}
