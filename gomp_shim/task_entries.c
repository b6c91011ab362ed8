/* The entry points for single tasks, with the fast paths of GOMP_task. */
#include "gomp_shim/abi.h"
#include "gomp_shim/task.h"
#include "libfj/fail.h"
#include "libfj/surplus.h"
#include "libfj/wait.h"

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
    struct shim_member *member = shim_member();
    struct shim_task task = {
        .fn = fn,
        .data = data,
        .copy = copy,
        .size = (size_t)size,
        .alignment = (size_t)alignment,
        .site = shim_task_site(member, fn),
        .depend = flags & SHIM_TASK_DEPEND ? depend : NULL,
        .event = flags & SHIM_TASK_DETACH ? detach : NULL,
        .priority = flags & SHIM_TASK_PRIORITY ? shim_task_priority(member, priority) : 0,
        .deferrable = if_clause,
        .final = flags & SHIM_TASK_FINAL,
    };
    shim_task_create(member, &task);
}

/* Older compilers pass fewer arguments, so each of the last three exists only if its flag is set.
 * They are volatile to stay on the stack: loading them early would cost the fast path registers. */
void GOMP_task(void (*fn)(void *), void *data, void (*copy)(void *, void *), long size,
               long alignment, bool if_clause, unsigned flags, void **volatile depend,
               volatile int priority, void *volatile detach)
{
    struct shim_member *member = shim_member_if_any();
    if (FJ_LIKELY(member && !copy && !(flags & (SHIM_TASK_DEPEND | SHIM_TASK_DETACH)))) {
        struct fj_worker *worker = &member->worker;
        if (FJ_LIKELY(member->mode == 0 && !(flags & SHIM_TASK_FINAL))) {
            if (FJ_LIKELY(fj_is_plainly_surplus(worker, fn)) || !if_clause)
                return run_undeferred(worker, fn, data);
            if (!worker->context && alignment <= FJ_TASK_ALIGNMENT)
                return create_plain(worker, fn, data, (size_t)size);
        } else if (member->mode == SHIM_UNDEFERRED &&
                   (member->in_final || !(flags & SHIM_TASK_FINAL))) {
            return run_undeferred(worker, fn, data);
        }
    }
    create_any(fn, data, copy, size, alignment, if_clause, flags, depend, priority, detach);
    __asm__(""); /* A tail call could write to arguments that an older caller never passed. */
}

void GOMP_taskwait(void)
{
    struct shim_member *member = shim_member_if_any();
    if (!member || (member->worker.running & FJ_BARE))
        return;
    if (shim_observed_by(SHIM_ANYBODY))
        return shim_observe_taskwait(member);
    fj_wait_for_children(&member->worker);
}

void GOMP_taskwait_depend_nowait(void **depend)
{
    struct shim_task empty = {fj_do_nothing, .alignment = 1, .depend = depend, .deferrable = true};
    shim_task_create(shim_member(), &empty);
}

/* libgomp runs nothing here, so a program may yield while it holds a lock that its tasks take. */
void GOMP_taskyield(void)
{
    struct shim_member *member = shim_member_if_any();
    if (member && !(member->worker.running & FJ_BARE) && !(member->mode & SHIM_UNDEFERRED) &&
        !fj_holds_lock(&member->worker))
        fj_help(&member->worker);
}

void omp_fulfill_event(omp_event_handle_t event)
{
    SHIM_OBSERVE(fulfil((void *)event));
    if (!event || !fj_node_signal((struct fj_node *)event))
        fj_fatal("omp_fulfill_event: event %p is invalid or was already fulfilled", (void *)event);
}
