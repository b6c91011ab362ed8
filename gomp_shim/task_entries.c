/* The entry points for tasks, taskgroups and cancellation. */
#include "gomp_shim/abi.h"
#include "gomp_shim/depend_array.h"
#include "gomp_shim/task_flags.h"
#include "omp/cancel.h"
#include "omp/taskgroup.h"

_Static_assert((int)GCC_TASK_UNTIED == (int)FJ_TASK_UNTIED, "the flag passes straight through");

/* What only some tasks need. A clause's field is valid only if its flag is set. */
struct extras {
    void (*copy)(void *, void *);
    void **depend;
    int priority;
    void *detach;
    const void *return_address;
    void *frame;
};

/* Here and below, FLAGS has GCC_TASK_IF unless an if clause is false. */
static FJ_OPAQUE void create_any(void (*fn)(void *), void *data, const struct extras *extras,
                                 long size, long alignment, unsigned flags)
{
    FJOMP_EVENT(entry(extras->return_address, extras->frame));
    struct fjomp_member *member = fjomp_member();
    struct gcc_dependences decoded;
    struct fjomp_task task = gcc_task(fn, extras->copy, size, alignment, flags);
    task.undeferred = !(flags & GCC_TASK_IF);
    if (flags & GCC_TASK_PRIORITY)
        task.priority = fjomp_task_priority(member, extras->priority);
    if (flags & GCC_TASK_DEPEND)
        task.depend = gcc_dependences_decode(&decoded, extras->depend);
    fjomp_task_create(member, &task, data, extras->copy,
                      flags & GCC_TASK_DETACH ? extras->detach : NULL);
    if (flags & GCC_TASK_DEPEND)
        gcc_dependences_release(&decoded);
}

static FJ_NOINLINE void run_undeferred(struct fj_worker *worker, void (*fn)(void *), void *data)
{
    fj_run_at_once(worker, fn, data);
}

FJ_INLINE void run_past_mark(struct fj_worker *worker, void (*fn)(void *), void *data)
{
    fj_throttle_enter(worker);
    fj_run_at_once(worker, fn, data);
    fj_throttle_leave(worker);
}

/* For a task with no copy function, dependence, event or listener, that is final or deferrable. It
 * is called in place of a return, so its arguments must fit in registers. */
static FJ_NOINLINE void create_simple(void (*fn)(void *), void *data, int priority, long size,
                                      long alignment, unsigned flags)
{
    struct fjomp_member *member = fjomp_member_if_any();
    struct fj_worker *worker = &member->worker;
    if (!(flags & GCC_TASK_FINAL)) {
        if (fj_should_run_unlocked_at_once(worker))
            return run_past_mark(worker, fn, data);
        if (!worker->context && !fj_is_past_mark(worker) && alignment <= FJ_TASK_ALIGNMENT) {
            struct fj_task *task = fj_task_new(worker, fn, (size_t)size);
            task->flags = flags & GCC_TASK_UNTIED;
            task->priority = priority > 0 ? fjomp_task_priority(member, priority) : 0;
            fj_task_fill(task->data, data, (size_t)size);
            return fj_task_spawn(worker, task);
        }
    }
    create_any(fn, data, &(struct extras){.priority = priority}, size, alignment, flags);
}

/* The same for one that is deferrable and has no other clause, where tasks are plain. */
static FJ_NOINLINE void create_usual(void (*fn)(void *), void *data, struct fj_worker *worker,
                                     long size, long alignment, unsigned flags)
{
    if (fj_should_run_unlocked_at_once(worker))
        return run_past_mark(worker, fn, data);
    create_simple(fn, data, 0, size, alignment, flags | GCC_TASK_IF);
}

/* The same with a copy function. */
static FJ_NOINLINE void create_constructed(void (*fn)(void *), void *data,
                                           void (*copy)(void *, void *), long size, long alignment,
                                           unsigned flags)
{
    struct fj_worker *worker = &fjomp_member_if_any()->worker;
    if (!fj_is_past_mark(worker) && alignment <= FJ_TASK_ALIGNMENT) {
        struct fj_task *task = fj_task_new(worker, fn, (size_t)size);
        task->flags = flags & GCC_TASK_UNTIED;
        fjomp_construct(worker, task->data, data, copy);
        fj_task_spawn(worker, task);
    } else if (fj_should_run_unlocked_at_once(worker) &&
               fjomp_copy_fits_on_stack((size_t)(size + alignment))) {
        fj_throttle_enter(worker);
        fjomp_run_on_copy(worker, fn, data, copy, (size_t)size, (size_t)alignment);
        fj_throttle_leave(worker);
    } else {
        create_any(fn, data, &(struct extras){.copy = copy}, size, alignment, flags | GCC_TASK_IF);
    }
}

/* Older compilers pass fewer arguments, so each of the last three exists only if its flag is set.
 * They are volatile to stay on the stack: loading them early would cost the fast paths registers.
 */
void GOMP_task(void (*fn)(void *), void *data, void (*copy)(void *, void *), long size,
               long alignment, bool if_clause, unsigned flags, void **volatile depend,
               volatile int priority, void *volatile detach)
{
    struct fjomp_member *member = fjomp_member_if_any();
    if (FJ_LIKELY(member) && FJ_LIKELY(!(flags & (GCC_TASK_DEPEND | GCC_TASK_DETACH)))) {
        struct fj_worker *worker = &member->worker;
        if (FJ_LIKELY(if_clause) && FJ_LIKELY(!(flags & (GCC_TASK_FINAL | GCC_TASK_PRIORITY))) &&
            fjomp_tasks_are_plain(member)) {
            if (FJ_UNLIKELY(copy))
                return create_constructed(fn, data, copy, size, alignment, flags);
            if (fj_may_spawn_small(worker, (size_t)size, (size_t)alignment))
                return fj_spawn_small(worker, fn, data, (size_t)size, flags & GCC_TASK_UNTIED);
            return create_usual(fn, data, worker, size, alignment, flags);
        }
        if (!copy && !(member->mode & FJOMP_GENERAL)) {
            if ((member->mode & FJOMP_FINAL) ||
                (!(flags & GCC_TASK_FINAL) && (!if_clause || (member->mode & FJOMP_UNDEFERRED))))
                return run_undeferred(worker, fn, data);
            return create_simple(fn, data, flags & GCC_TASK_PRIORITY ? priority : 0, size,
                                 alignment, flags | (if_clause ? GCC_TASK_IF : 0));
        }
    }
    struct extras extras = {
        copy, depend, priority, detach, __builtin_return_address(0), __builtin_dwarf_cfa()};
    create_any(fn, data, &extras, size, alignment, flags | (if_clause ? GCC_TASK_IF : 0));
}

void GOMP_taskwait(void)
{
    fjomp_taskwait();
}

void GOMP_taskwait_depend(void **depend)
{
    FJOMP_ENTRY();
    struct fjomp_member *member = fjomp_member();
    struct gcc_dependences decoded;
    if (fjomp_task_is_cancelled(member)) /* as for the undeferred task that it stands for */
        return;
    fjomp_depend_wait(&member->worker, gcc_dependences_decode(&decoded, depend));
    gcc_dependences_release(&decoded);
}

void GOMP_taskwait_depend_nowait(void **depend)
{
    struct extras extras = {.depend = depend,
                            .return_address = __builtin_return_address(0),
                            .frame = __builtin_dwarf_cfa()};
    create_any(fj_do_nothing, NULL, &extras, 0, 1, GCC_TASK_DEPEND | GCC_TASK_IF);
}

void GOMP_taskyield(void)
{
    FJOMP_ENTRY();
    fjomp_taskyield();
}

void GOMP_taskgroup_start(void)
{
    FJOMP_ENTRY();
    fjomp_group_begin(fjomp_member(), true);
}

void GOMP_taskgroup_end(void)
{
    FJOMP_ENTRY();
    fjomp_group_end(fjomp_member());
}

/* GCC numbers the constructs as the engine does. */
bool GOMP_cancellation_point(int construct)
{
    FJOMP_ENTRY();
    return fjomp_cancellation_point(fjomp_member(), construct);
}

bool GOMP_cancel(int construct, bool condition)
{
    FJOMP_ENTRY();
    return (condition ? fjomp_cancel : fjomp_cancellation_point)(fjomp_member(), construct);
}
