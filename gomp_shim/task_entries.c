/* The entry points for single tasks, with the fast paths of GOMP_task. */
#include "gomp_shim/abi.h"
#include "libfj/base/fail.h"
#include "libfj/sched/surplus.h"
#include "libfj/sched/wait.h"
#include "omp/task.h"

static FJ_NOINLINE void run_undeferred(struct fj_worker *worker, void (*fn)(void *), void *data)
{
    fj_run_at_once(worker, fn, data);
}

static FJ_NOINLINE void create_plain(struct fj_worker *worker, void (*fn)(void *), void *data,
                                     size_t size)
{
    if (fj_is_surplus(worker, fn)) {
        run_undeferred(worker, fn, data);
        return;
    }
    fj_throttle(worker);
    struct fj_task *task = fj_task_new(worker, fn, size);
    fj_task_fill(task->data, data, size);
    fj_task_queue(worker, task);
}

static __attribute__((noipa)) void create_any(void (*fn)(void *), void *data,
                                              void (*copy)(void *, void *), long size,
                                              long alignment, bool if_clause, unsigned flags,
                                              void **depend, int priority, void *detach)
{
    struct fjomp_member *member = fjomp_member();
    struct fjomp_task task = {
        .fn = fn,
        .data = data,
        .copy = copy,
        .size = (size_t)size,
        .alignment = (size_t)alignment,
        .site = fjomp_task_site(member, fn),
        .depend = flags & FJOMP_TASK_DEPEND ? depend : NULL,
        .event = flags & FJOMP_TASK_DETACH ? detach : NULL,
        .priority = flags & FJOMP_TASK_PRIORITY ? fjomp_task_priority(member, priority) : 0,
        .deferrable = if_clause,
        .final = flags & FJOMP_TASK_FINAL,
    };
    fjomp_task_create(member, &task);
}

/* Older compilers pass fewer arguments, so each of the last three exists only if its flag is set.
 * They are volatile to stay on the stack: loading them early would cost the fast path registers. */
void GOMP_task(void (*fn)(void *), void *data, void (*copy)(void *, void *), long size,
               long alignment, bool if_clause, unsigned flags, void **volatile depend,
               volatile int priority, void *volatile detach)
{
    struct fjomp_member *member = fjomp_member_if_any();
    if (FJ_LIKELY(member && !copy && !(flags & (FJOMP_TASK_DEPEND | FJOMP_TASK_DETACH)))) {
        struct fj_worker *worker = &member->worker;
        if (FJ_LIKELY(member->mode == 0 && !(flags & FJOMP_TASK_FINAL))) {
            if (FJ_LIKELY(fj_is_plainly_surplus(worker, fn)) || !if_clause)
                return run_undeferred(worker, fn, data);
            if (!worker->context && alignment <= FJ_TASK_ALIGNMENT)
                return create_plain(worker, fn, data, (size_t)size);
        } else if (member->mode == FJOMP_UNDEFERRED &&
                   (member->in_final || !(flags & FJOMP_TASK_FINAL))) {
            return run_undeferred(worker, fn, data);
        }
    }
    FJOMP_ENTRY();
    create_any(fn, data, copy, size, alignment, if_clause, flags, depend, priority, detach);
    __asm__(""); /* A tail call could write to arguments that an older caller never passed. */
}

void GOMP_taskwait(void)
{
    FJOMP_ENTRY();
    struct fjomp_member *member = fjomp_member_if_any();
    FJOMP_EVENT(wait_begin(FJOMP_TASKWAIT));
    if (member && !(member->worker.running & FJ_BARE))
        fj_wait_for_children(&member->worker);
    FJOMP_EVENT(wait_end());
}

void GOMP_taskwait_depend_nowait(void **depend)
{
    FJOMP_ENTRY();
    struct fjomp_task empty = {fj_do_nothing, .alignment = 1, .depend = depend, .deferrable = true};
    fjomp_task_create(fjomp_member(), &empty);
}

/* libgomp runs nothing here, so a program may yield while it holds a lock that its tasks take. */
void GOMP_taskyield(void)
{
    FJOMP_ENTRY();
    struct fjomp_member *member = fjomp_member_if_any();
    FJOMP_EVENT(wait_begin(FJOMP_TASKYIELD));
    if (member && !(member->worker.running & FJ_BARE) && !(member->mode & FJOMP_UNDEFERRED) &&
        !fj_holds_lock(&member->worker))
        fj_help(&member->worker);
    FJOMP_EVENT(wait_end());
}

void omp_fulfill_event(omp_event_handle_t event)
{
    FJOMP_ENTRY();
    FJOMP_EVENT(event_fulfilled((void *)event));
    if (!event || !fj_node_signal((struct fj_node *)event))
        fj_fatal("omp_fulfill_event: event %p is invalid or was already fulfilled", (void *)event);
}
