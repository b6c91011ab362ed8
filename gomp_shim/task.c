#include "gomp_shim/task.h"

#include "gomp_shim/abi.h"
#include "gomp_shim/cancel.h"
#include "gomp_shim/depend.h"
#include "gomp_shim/settings/settings.h"
#include "libfj/fail.h"
#include "libfj/surplus.h"
#include "libfj/wait.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_STACK_COPY = 1024 };

void shim_call_on_copy(void (*fn)(void *), void *data, void (*copy)(void *, void *), size_t size,
                       size_t alignment)
{
    bool small = size + alignment <= LARGEST_STACK_COPY;
    void *own = small ? (void *)fj_round_up((uintptr_t)alloca(size + alignment), alignment)
                      : fj_allocate_aligned(alignment, size);
    copy(own, data);
    fn(own);
    if (!small)
        free(own);
}

/* Returns the mode to restore, with leave_final. */
static unsigned char enter_final(struct shim_member *member)
{
    unsigned char mode = member->mode;
    member->mode |= SHIM_UNDEFERRED;
    member->in_final = true;
    return mode;
}

static void leave_final(struct shim_member *member, unsigned char mode)
{
    member->mode = mode;
    member->in_final = false;
}

static void run_at_once(struct shim_member *member, const struct shim_task *task)
{
    bool becomes_final = task->final && !member->in_final;
    unsigned char mode = becomes_final ? enter_final(member) : 0;
    uintptr_t outer = fj_at_once_begin(&member->worker);
    if (task->copy)
        shim_call_on_copy(task->fn, task->data, task->copy, task->size, task->alignment);
    else
        task->fn(task->data);
    fj_at_once_end(&member->worker, outer);
    if (becomes_final)
        leave_final(member, mode);
}

/* Starts the data of a deferred task that needs more than a call of its function. */
struct wrapper {
    void (*fn)(void *);
    void *data;
    bool final, discardable, has_icvs;
    struct shim_icvs icvs;
};

static void run_wrapped(void *data)
{
    struct wrapper *wrapper = data;
    struct shim_member *member = shim_member_if_any();
    if (wrapper->discardable && shim_task_cancelled())
        return;
    if (wrapper->has_icvs)
        member->worker.context = &wrapper->icvs;
    bool becomes_final = wrapper->final && !member->in_final;
    unsigned char mode = becomes_final ? enter_final(member) : 0;
    wrapper->fn(wrapper->data);
    if (becomes_final)
        leave_final(member, mode);
}

/* Makes the queued form of TASK, and sets *DATA to where its data belongs. */
static struct fj_task *allocate(struct shim_member *member, const struct shim_task *task,
                                void **data)
{
    struct fj_worker *worker = &member->worker;
    /* Destructors must run, and an event may be fulfilled by its own task. */
    bool discardable = member->team->settings->cancellation && !task->copy && !task->event;
    if (!task->final && !discardable && !worker->context && task->alignment <= FJ_TASK_ALIGNMENT) {
        struct fj_task *plain = fj_task_new(worker, task->fn, task->size);
        *data = plain->data;
        return plain;
    }
    size_t header = worker->context ? sizeof(struct wrapper) : offsetof(struct wrapper, icvs);
    struct fj_task *wrapped =
        fj_task_new(worker, run_wrapped, header + task->alignment + task->size);
    struct wrapper *wrapper = (struct wrapper *)wrapped->data;
    wrapper->fn = task->fn;
    wrapper->data = *data = (void *)fj_round_up((uintptr_t)wrapper + header, task->alignment);
    wrapper->final = task->final;
    wrapper->discardable = discardable;
    wrapper->has_icvs = worker->context != NULL;
    if (wrapper->has_icvs)
        wrapper->icvs = *shim_member_icvs(member);
    return wrapped;
}

static void hand_out_event(const struct shim_task *task, struct fj_node *node)
{
    fj_node_await_event(node);
    *task->event = node;
    /* The task's own copy of the handle is the first of its data. */
    if (task->data)
        *(void **)task->data = node;
}

static void defer(struct shim_member *member, const struct shim_task *task)
{
    struct fj_worker *worker = &member->worker;
    fj_throttle(worker);
    void *data;
    struct fj_task *queued = allocate(member, task, &data);
    queued->priority = task->priority;
    if (task->depend || task->event)
        fj_node_new(worker, FJ_TASK_NODE, queued);
    if (task->event)
        hand_out_event(task, queued->node);
    if (task->copy) {
        /* Apart from the creator, so that a taskwait in a constructor does not wait for this task.
         */
        uintptr_t outer = worker->running;
        worker->running |= FJ_BARE;
        task->copy(data, task->data);
        fj_at_once_end(worker, outer);
    } else {
        fj_task_fill(data, task->data, task->size);
    }
    if (queued->node)
        shim_depend_link(worker, queued->node, task->depend);
    else
        fj_task_queue(worker, queued);
}

/* Like libgomp, this waits for the event too. An empty task stands in for that. */
static FJ_NOINLINE void run_detached_at_once(struct shim_member *member,
                                             const struct shim_task *task)
{
    struct fj_worker *worker = &member->worker;
    uintptr_t outer = fj_at_once_begin(worker);
    struct fj_node *node = fj_node_new(worker, FJ_TASK_NODE, fj_task_new(worker, fj_do_nothing, 0));
    hand_out_event(task, node);
    run_at_once(member, task);
    fj_node_commit(worker, node);
    fj_wait_for_children(worker);
    fj_at_once_end(worker, outer);
}

/* Returns false if the task must be deferred after all. */
static bool run_dependent_at_once(struct shim_member *member, const struct shim_task *task)
{
    struct fj_worker *worker = &member->worker;
    if (!fj_may_run_at_once(worker))
        return false;
    struct fj_site *site = task->site ? fj_site_count(&worker->sites, task->site) : NULL;
    if (site && fj_brief_task_is_ready(worker, site, shim_depend_is_met, task->depend)) {
        uint64_t began = worker->enough > 0 ? fj_os_now() : 0;
        run_at_once(member, task);
        if (began)
            fj_site_timed(site, fj_os_now() - began);
        return true;
    }
    if (!fj_is_past_mark(worker) || !shim_depend_is_met(worker, task->depend))
        return false;
    run_at_once(member, task);
    return true;
}

void shim_task_create(struct shim_member *member, const struct shim_task *task)
{
    if (FJ_UNLIKELY(member->mode & SHIM_GENERAL) && shim_task_cancelled())
        return;
    if (shim_observed_by(SHIM_ANYBODY) && !task->observed)
        return shim_observe_task(member, task);
    if (!task->deferrable || (member->mode & SHIM_UNDEFERRED)) {
        if (task->depend)
            shim_depend_wait(&member->worker, task->depend);
        if (task->event)
            run_detached_at_once(member, task);
        else
            run_at_once(member, task);
    } else if (task->event) {
        defer(member, task);
    } else if (task->depend) {
        if (!run_dependent_at_once(member, task))
            defer(member, task);
    } else if (fj_is_surplus(&member->worker, task->site)) {
        run_at_once(member, task);
    } else {
        defer(member, task);
    }
}
