#include "omp/task.h"

#include "gomp_shim/abi.h"
#include "libfj/base/fail.h"
#include "libfj/sched/surplus.h"
#include "libfj/sched/wait.h"
#include "omp/cancel.h"
#include "omp/depend.h"
#include "omp/settings/settings.h"

#include <stdlib.h>
#include <string.h>

enum { SMALL_COPY = 256, TASKS_PER_SAMPLE = 7 };

void fjomp_call_on_copy(void (*fn)(void *), void *data, void (*copy)(void *, void *), size_t size,
                        size_t alignment)
{
    bool small = size + alignment <= SMALL_COPY ||
                 fj_os_stack_pointer() > fjomp_member()->worker.stack_floor + size + alignment;
    void *own = small ? (void *)fj_round_up((uintptr_t)alloca(size + alignment), alignment)
                      : fj_allocate_aligned(alignment, size);
    copy(own, data);
    fn(own);
    if (!small)
        free(own);
}

void fjomp_call_as_final(struct fjomp_member *member, void (*fn)(void *), void *data)
{
    unsigned char mode = member->mode;
    bool was_final = member->in_final;
    member->mode |= FJOMP_UNDEFERRED;
    member->in_final = true;
    fn(data);
    member->mode = mode;
    member->in_final = was_final;
}

static void call_body(void *description)
{
    const struct fjomp_task *task = description;
    if (task->copy)
        fjomp_call_on_copy(task->fn, task->data, task->copy, task->size, task->alignment);
    else
        task->fn(task->data);
}

static void run_at_once(struct fjomp_member *member, const struct fjomp_task *task)
{
    uintptr_t outer = fj_at_once_begin(&member->worker);
    if (task->final)
        fjomp_call_as_final(member, call_body, (void *)task);
    else
        call_body((void *)task);
    fj_at_once_end(&member->worker, outer);
}

/* Starts the data of a deferred task that needs more than a call of its function. */
struct wrapper {
    void (*fn)(void *);
    void *data;
    bool final, detached, discardable, has_icvs;
    struct fjomp_icvs icvs;
};

static void run_wrapped(void *data)
{
    struct wrapper *wrapper = data;
    struct fjomp_member *member = fjomp_member_if_any();
    if (wrapper->discardable && fjomp_task_cancelled()) {
        if (wrapper->detached)
            fj_node_waive_event(((struct fj_task *)data - 1)->node);
        return;
    }
    if (wrapper->has_icvs)
        member->worker.context = &wrapper->icvs;
    if (wrapper->final)
        fjomp_call_as_final(member, wrapper->fn, wrapper->data);
    else
        wrapper->fn(wrapper->data);
}

/* Makes the queued form of TASK, and sets *DATA to where its data belongs. */
static struct fj_task *allocate(struct fjomp_member *member, const struct fjomp_task *task,
                                void **data)
{
    struct fj_worker *worker = &member->worker;
    /* Only its body destroys what a task's copy function has made. */
    bool discardable = member->team->settings->cancellation && !task->copy;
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
    wrapper->detached = task->event != NULL;
    wrapper->discardable = discardable;
    wrapper->has_icvs = worker->context != NULL;
    if (wrapper->has_icvs)
        wrapper->icvs = *fjomp_member_icvs(member);
    return wrapped;
}

static void hand_out_event(const struct fjomp_task *task, struct fj_node *node)
{
    fj_node_await_event(node);
    *task->event = node;
    /* The task's own copy of the handle is the first of its data. */
    if (task->data)
        *(void **)task->data = node;
}

/* Constructed data is dear to move, as it often owns heap memory that the thief must free. */
static bool is_laden(const struct fjomp_task *task)
{
    return task->copy && !task->plain_copy;
}

static void defer(struct fjomp_member *member, const struct fjomp_task *task)
{
    struct fj_worker *worker = &member->worker;
    fj_throttle(worker);
    void *data;
    struct fj_task *queued = allocate(member, task, &data);
    queued->priority = task->priority;
    if (is_laden(task))
        queued->move_bits = FJ_MAX(queued->move_bits, __builtin_ctz(FJ_LADEN_NS));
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
        fjomp_depend_link(worker, queued->node, task->depend);
    else
        fj_task_queue(worker, queued);
}

/* Like libgomp, this waits for the event too. An empty task stands in for that. */
static FJ_NOINLINE void run_detached_at_once(struct fjomp_member *member,
                                             const struct fjomp_task *task)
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

/* This and the next return false if the task must be deferred after all. */
static bool run_dependent_if_surplus(struct fjomp_member *member, const struct fjomp_task *task)
{
    struct fj_worker *worker = &member->worker;
    if (!fj_may_run_at_once(worker))
        return false;
    struct fj_site *site = task->site ? fj_site_count(&worker->sites, task->site) : NULL;
    bool brief = site && fj_brief_task_is_ready(worker, site, fjomp_depend_is_met, task->depend);
    if (!brief && !(fj_is_past_mark(worker) && fjomp_depend_is_met(worker, task->depend)))
        return false;
    run_at_once(member, task);
    if (brief)
        fj_brief_task_ended(worker, site);
    return true;
}

static bool run_if_surplus(struct fjomp_member *member, const struct fjomp_task *task)
{
    struct fj_worker *worker = &member->worker;
    if (fj_is_surplus(worker, task->site)) {
        run_at_once(member, task);
        return true;
    }
    struct fj_site *site = is_laden(task) ? fj_brief_sibling(worker, task->site) : NULL;
    if (!site)
        return false;
    uint64_t began = worker->run_at_once % TASKS_PER_SAMPLE == 0 ? fj_os_now() : 0;
    run_at_once(member, task);
    if (began)
        fj_site_timed(site, fj_os_now() - began, FJ_LADEN_NS);
    return true;
}

static void create(struct fjomp_member *member, const struct fjomp_task *task)
{
    if (!task->deferrable || (member->mode & FJOMP_UNDEFERRED)) {
        if (task->depend)
            fjomp_depend_wait(&member->worker, task->depend);
        if (task->event)
            run_detached_at_once(member, task);
        else
            run_at_once(member, task);
    } else if (task->event || !(task->depend ? run_dependent_if_surplus(member, task)
                                             : run_if_surplus(member, task))) {
        defer(member, task);
    }
}

/* While anybody listens, a task's queued data is only a pointer to this, which holds the rest. */
struct announced {
    void *slot;
    void (*fn)(void *);
    void *data, *event;
    bool discardable;
};

struct announcement {
    void *event; /* hand_out_event puts it first in a task's data */
    const struct fjomp_task *task;
    bool undeferred, cancellation;
};

static void run_announced(void *data)
{
    struct announced *task = *(struct announced **)data;
    if (task->discardable && fjomp_task_cancelled()) {
        fjomp_on_task_discarded(task->slot);
        if (task->event)
            fj_node_waive_event(task->event);
    } else {
        fjomp_on_task_begin(task->slot);
        FJOMP_BODY();
        task->fn(task->data);
        fjomp_on_task_end(task->slot);
    }
    free(task);
}

static void announce(void *to, void *from)
{
    const struct announcement *announcement = from;
    const struct fjomp_task *real = announcement->task;
    struct announced *task = *(struct announced **)to =
        fj_allocate(sizeof *task + real->alignment + real->size);
    *task = (struct announced){NULL, real->fn,
                               (void *)fj_round_up((uintptr_t)(task + 1), real->alignment),
                               announcement->event,
                               announcement->cancellation && !announcement->undeferred &&
                                   (!real->copy || real->plain_copy)};
    if (real->event && real->data)
        *(void **)real->data = task->event;
    if (real->copy)
        real->copy(task->data, real->data);
    else if (real->data)
        memcpy(task->data, real->data, real->size);
    struct fjomp_new_task created =
        real->chunk
            ? *real->chunk
            : (struct fjomp_new_task){.construct = real->fn == fj_do_nothing ? NULL : real->fn};
    struct fjomp_dependence *list = fjomp_depend_list(real->depend, &created.dependence_count);
    created.dependences = list;
    created.undeferred = announcement->undeferred;
    created.final = real->final;
    created.event = task->event;
    created.data = task->data;
    created.size = real->size;
    fjomp_on_task_created(&task->slot, &created);
    free(list);
}

static FJ_COLD void create_announced(struct fjomp_member *member, const struct fjomp_task *task)
{
    struct announcement announcement = {NULL, task,
                                        !task->deferrable || (member->mode & FJOMP_UNDEFERRED),
                                        member->team->settings->cancellation};
    struct fjomp_task pointer = *task;
    pointer.fn = run_announced;
    pointer.data = &announcement;
    pointer.copy = announce;
    pointer.size = pointer.alignment = sizeof(struct announced *);
    pointer.plain_copy = !task->copy || task->plain_copy;
    create(member, &pointer);
}

void fjomp_task_create(struct fjomp_member *member, const struct fjomp_task *task)
{
    if (FJ_UNLIKELY(member->mode & FJOMP_GENERAL)) {
        if (fjomp_task_cancelled())
            return;
        if (fjomp_listening())
            return create_announced(member, task);
    }
    create(member, task);
}
