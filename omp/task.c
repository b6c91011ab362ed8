#include "omp/task.h"

#include "libfj/base/fail.h"
#include "omp/cancel.h"
#include "omp/routines.h"

#include <stdlib.h>
#include <string.h>

/* Starts the data of a task that needs more than a call of its function. */
struct wrapper {
    const void *construct;
    void (*fn)(void *);
    void *data;
    void *listeners_slot;
    bool final, discardable, has_icvs;
    bool owns_data;           /* which is then on the heap, where a sanitizer sees it as fresh */
    unsigned char outer_mode; /* the member's, while a final task runs */
    struct fjomp_icvs icvs;
};

static void run_wrapped(void *data);

static struct wrapper *wrapper_of(struct fj_task *allocated)
{
    return allocated->fn == run_wrapped ? (struct wrapper *)allocated->data : NULL;
}

/* Returns the mode to restore. */
static unsigned char enter_final(struct fjomp_member *member)
{
    unsigned char mode = member->mode;
    member->mode |= FJOMP_UNDEFERRED | FJOMP_FINAL;
    return mode;
}

static void begin_wrapped(struct fjomp_member *member, struct wrapper *wrapper)
{
    if (wrapper->has_icvs)
        fj_use_context(&member->worker, &wrapper->icvs);
    if (wrapper->final)
        wrapper->outer_mode = enter_final(member);
    FJOMP_EVENT(task_begin(wrapper->listeners_slot));
}

static void free_data(struct wrapper *wrapper)
{
    if (wrapper->owns_data)
        free(wrapper->data);
}

static void end_wrapped(struct fjomp_member *member, struct wrapper *wrapper)
{
    FJOMP_EVENT(task_end(wrapper->listeners_slot));
    if (wrapper->final)
        member->mode = wrapper->outer_mode;
    free_data(wrapper);
}

static void run_wrapped(void *data)
{
    struct wrapper *wrapper = data;
    struct fjomp_member *member = fjomp_member_if_any();
    if (wrapper->discardable && fjomp_task_is_cancelled(member)) {
        struct fj_node *node = ((struct fj_task *)data - 1)->node;
        FJOMP_EVENT(task_discarded(wrapper->listeners_slot));
        free_data(wrapper);
        if (node && fj_node_has_event(node))
            fj_node_waive_event(node);
        return;
    }
    begin_wrapped(member, wrapper);
    FJOMP_BODY();
    wrapper->fn(wrapper->data);
    end_wrapped(member, wrapper);
}

static struct fj_task *allocate_wrapped(struct fjomp_member *member, const struct fjomp_task *task,
                                        void **data)
{
    struct fj_worker *worker = &member->worker;
    bool on_heap = fjomp_listening();
    size_t header = worker->context ? sizeof(struct wrapper) : offsetof(struct wrapper, icvs);
    struct fj_task *allocated =
        fj_task_new(worker, run_wrapped, header + (on_heap ? 0 : task->alignment + task->size));
    struct wrapper *wrapper = (struct wrapper *)allocated->data;
    allocated->flags = FJ_TASK_WRAPS;
    wrapper->construct = task->construct ? task->construct : (void *)task->fn;
    wrapper->fn = task->fn;
    wrapper->data = *data = on_heap
                                ? fj_allocate_aligned(task->alignment, task->size)
                                : (void *)fj_round_up((uintptr_t)wrapper + header, task->alignment);
    wrapper->final = task->final;
    wrapper->discardable = member->team->settings->cancellation && !task->owns_objects;
    wrapper->owns_data = on_heap;
    wrapper->has_icvs = worker->context != NULL;
    if (wrapper->has_icvs)
        wrapper->icvs = *fjomp_member_icvs(member);
    return allocated;
}

struct fj_task *fjomp_task_allocate(struct fjomp_member *member, const struct fjomp_task *task,
                                    void **data)
{
    struct fj_task *allocated;
    if (task->final || task->construct || task->alignment > FJ_TASK_ALIGNMENT ||
        (member->mode & FJOMP_GENERAL) || member->worker.context) {
        allocated = allocate_wrapped(member, task, data);
    } else {
        allocated = fj_task_new(&member->worker, task->fn, task->size);
        *data = allocated->data;
    }
    allocated->flags |= task->untied ? FJ_TASK_UNTIED : 0;
    return allocated;
}

void fjomp_task_drop(struct fjomp_member *member, struct fj_task *allocated)
{
    if (wrapper_of(allocated))
        free_data(wrapper_of(allocated));
    fj_task_free(&member->worker, allocated);
}

void *fjomp_task_detach(struct fjomp_member *member, struct fj_task *allocated)
{
    struct fj_node *node = fj_node_new(&member->worker, FJ_TASK_NODE, allocated);
    fj_node_await_event(&member->worker, node);
    return node;
}

static FJ_COLD void announce(struct fjomp_member *member, struct fj_task *allocated,
                             const struct fjomp_task *task, bool at_once)
{
    struct wrapper *wrapper = wrapper_of(allocated);
    struct fjomp_new_task created = {
        .construct = task->fn == fj_do_nothing ? NULL : wrapper->construct,
        .undeferred = fjomp_task_is_undeferred(member, task),
        .serialized = at_once && task->like_libomp && (member->mode & FJOMP_ALONE),
        .final = task->final || (member->mode & FJOMP_FINAL),
        .untied = task->untied,
        .mergeable = task->mergeable,
        .target = task->target,
        .event = allocated->node,
        .data = wrapper->data,
        .size = task->size,
        .dependences = task->depend.list,
        .dependence_count = task->depend.count,
        .first = task->first,
        .iterations = task->iterations,
    };
    fjomp_on_task_created(&wrapper->listeners_slot, &created);
}

void fjomp_undeferred_begin(struct fjomp_member *member, struct fj_task *allocated,
                            const struct fjomp_task *task)
{
    struct fj_worker *worker = &member->worker;
    if (fjomp_listening())
        announce(member, allocated, task, true);
    /* A detached task outlasts its body, so later siblings may have to follow it. */
    if (allocated->node) {
        fj_task_adopt(worker, allocated);
        fj_count_ready(worker);
        fjomp_depend_declare(worker, allocated->node, task->depend);
    }
    fj_at_once_begin(worker);
    if (wrapper_of(allocated))
        begin_wrapped(member, wrapper_of(allocated));
}

void fjomp_undeferred_end(struct fjomp_member *member, struct fj_task *allocated)
{
    struct fj_worker *worker = &member->worker;
    if (wrapper_of(allocated))
        end_wrapped(member, wrapper_of(allocated));
    fj_at_once_end(worker);
    if (!allocated->node)
        return fj_task_free(worker, allocated);
    fj_graph_finish(worker, allocated); /* it has no successor yet */
    fj_credit_settle(worker);
}

enum timing { DEFERRED, PAST_MARK, UNDEFERRED };

/* The mode spares the common case a call. */
FJ_INLINE bool is_cancelled(const struct fjomp_member *member)
{
    return FJ_UNLIKELY(member->mode & FJOMP_GENERAL) && fjomp_task_is_cancelled(member);
}

/* For a task past the mark. A team of one waits for the dependences, as libgomp does, unless that
 * might be for an event. A predecessor that has only just ended may have cancelled the task, which
 * is then deferred in order to be discarded. */
static bool make_ready(struct fjomp_member *member, const struct fjomp_task *task)
{
    struct fj_worker *worker = &member->worker;
    if (fjomp_depend_is_met(worker, task->depend))
        return !is_cancelled(member);
    if (!(member->mode & FJOMP_ALONE) || fj_load(&worker->frame->task_frame->events, relaxed))
        return false;
    FJOMP_EVENT(wait_begin(FJOMP_THROTTLE));
    fjomp_depend_await(worker, task->depend);
    FJOMP_EVENT(wait_end());
    return true;
}

static void throttle(struct fj_worker *worker, size_t size, enum fj_throttling how)
{
    if (FJ_LIKELY(how == FJ_GO_ON))
        return;
    FJOMP_EVENT(wait_begin(FJOMP_THROTTLE));
    fj_throttle(worker, size, how);
    FJOMP_EVENT(wait_end());
}

/* Decides when TASK runs, and does any waiting that this calls for. */
FJ_INLINE enum timing schedule(struct fjomp_member *member, const struct fjomp_task *task,
                               bool detached)
{
    struct fj_worker *worker = &member->worker;
    /* A team of one runs each task as it comes, unless that would have to wait for an event. */
    if (task->like_libomp && !task->undeferred && !(member->mode & FJOMP_FINAL) &&
        (member->mode & (FJOMP_UNDEFERRED | FJOMP_ALONE)))
        return fjomp_depend_is_met(worker, task->depend) ? UNDEFERRED : DEFERRED;
    if (fjomp_task_is_undeferred(member, task)) {
        if (task->depend.count)
            fjomp_depend_wait(worker, task->depend);
        return UNDEFERRED;
    }
    bool past_mark = fj_is_past_mark(worker) && !task->target &&
                     (!task->like_libomp || fjomp_is_past_libomps_mark(member, task->priority));
    if (past_mark && !detached && fj_should_run_at_once(worker, task->size) &&
        (!task->depend.count || make_ready(member, task)))
        return PAST_MARK;
    if (task->depend.count)
        throttle(worker, task->size, fj_throttling_for_blocked(worker, task->size));
    else if (past_mark && !fj_holds_lock(worker)) /* it is detached, or would nest too deep */
        throttle(worker, task->size, fj_throttle_review(worker, task->size));
    return DEFERRED;
}

static void defer(struct fjomp_member *member, struct fj_task *allocated,
                  const struct fjomp_task *task)
{
    struct fj_worker *worker = &member->worker;
    if (fjomp_listening())
        announce(member, allocated, task, false);
    allocated->priority = task->priority;
    if (!allocated->node && !task->depend.count)
        return fj_task_spawn(worker, allocated);
    if (!allocated->node)
        fj_node_new(worker, FJ_TASK_NODE, allocated);
    fj_task_adopt(worker, allocated);
    fjomp_depend_declare(worker, allocated->node, task->depend);
    fj_node_commit(worker, allocated->node);
}

static void start(struct fjomp_member *member, struct fj_task *allocated,
                  const struct fjomp_task *task, enum timing timing)
{
    if (timing == DEFERRED)
        return defer(member, allocated, task);
    struct wrapper *wrapper = wrapper_of(allocated);
    if (timing == PAST_MARK)
        fj_throttle_enter(&member->worker);
    fjomp_undeferred_begin(member, allocated, task);
    FJOMP_BODY();
    task->fn(wrapper ? wrapper->data : allocated->data);
    fjomp_undeferred_end(member, allocated);
    if (timing == PAST_MARK)
        fj_throttle_leave(&member->worker);
}

void fjomp_task_submit(struct fjomp_member *member, struct fj_task *allocated,
                       const struct fjomp_task *task)
{
    start(member, allocated, task, schedule(member, task, allocated->node != NULL));
}

/* For a task that ends with its body, and that nobody listens to. It needs no descriptor. */
static void run_in_place(struct fjomp_member *member, const struct fjomp_task *task, void *source,
                         void (*copy)(void *, void *), enum timing timing)
{
    struct fj_worker *worker = &member->worker;
    unsigned char mode = task->final ? enter_final(member) : member->mode;
    if (timing == PAST_MARK)
        fj_throttle_enter(worker);
    if (copy)
        fjomp_run_on_copy(worker, task->fn, source, copy, task->size, task->alignment);
    else
        fj_run_at_once(worker, task->fn, source);
    if (timing == PAST_MARK)
        fj_throttle_leave(worker);
    member->mode = mode;
}

void fjomp_task_create(struct fjomp_member *member, const struct fjomp_task *task, void *source,
                       void (*copy)(void *, void *), void **event)
{
    if (is_cancelled(member))
        return;
    enum timing timing = schedule(member, task, event != NULL);
    if (timing != DEFERRED && !event && !fjomp_listening() &&
        (!copy || fjomp_copy_fits_on_stack(task->size + task->alignment)))
        return run_in_place(member, task, source, copy, timing);
    void *data;
    struct fj_task *allocated = fjomp_task_allocate(member, task, &data);
    if (event) {
        *event = fjomp_task_detach(member, allocated);
        if (source)
            *(void **)source = *event;
    }
    if (copy)
        fjomp_construct(&member->worker, data, source, copy);
    else if (source)
        fj_task_fill(data, source, task->size);
    start(member, allocated, task, timing);
}

void fjomp_taskwait_observed(const void *return_address, void *frame)
{
    fjomp_on_entry(return_address, frame);
    struct fjomp_member *member = fjomp_member_if_any();
    fjomp_on_wait_begin(FJOMP_TASKWAIT);
    if (member)
        fj_wait_for_children(&member->worker);
    fjomp_on_wait_end();
}

/* libomp lets a task give way at once: to a descendant, or to nearly any task if it is untied. The
 * second waits for a sign of polling, since a tied task may be suspended beneath. */
static bool give_way(struct fj_worker *worker)
{
    enum { FEW_YIELDS = 8 };
    const struct fj_frame *frame = worker->frame->task_frame;
    if (fj_holds_lock(worker))
        return false;
    if (frame->yields >= FEW_YIELDS && frame->task && (frame->task->flags & FJ_TASK_UNTIED))
        return fj_help(worker, FJ_ANY_TASK);
    return fj_help(worker, FJ_DESCENDANTS);
}

static void yield(bool eagerly)
{
    struct fjomp_member *member = fjomp_member_if_any();
    FJOMP_EVENT(wait_begin(FJOMP_TASKYIELD));
    if (member && !(member->mode & FJOMP_UNDEFERRED) && !(eagerly && give_way(&member->worker)))
        fj_yield(&member->worker);
    FJOMP_EVENT(wait_end());
}

void fjomp_taskyield(void)
{
    yield(false);
}

void fjomp_taskyield_eagerly(void)
{
    yield(true);
}

void omp_fulfill_event(omp_event_handle_t event)
{
    FJOMP_ENTRY();
    FJOMP_EVENT(event_fulfilled((void *)event));
    if (!event || !fj_node_signal(fj_self->worker[FJ_TEAMS], (struct fj_node *)event))
        fj_fatal("omp_fulfill_event: event %p is invalid or was already fulfilled", (void *)event);
}
