/* Explicit tasks. A face either has the engine make a task from a description (fjomp_task_create),
 * or allocates one, fills it, and then submits it or runs it itself. */
#ifndef FJOMP_TASK_H
#define FJOMP_TASK_H

#include "libfj/sched/wait.h"
#include "omp/depend.h"
#include "omp/settings/settings.h"
#include "omp/team.h"

/* What a task construct says. Allocating reads only the fields down to `owns_objects`. */
struct fjomp_task {
    void (*fn)(void *data);
    const void *construct;  /* the compiler's function for its body, if that is not `fn` */
    size_t size, alignment; /* of its data */
    bool final, untied;
    bool owns_objects; /* that its body destroys, so cancellation does not discard it */

    bool undeferred; /* by an if clause */
    bool mergeable, target;
    bool like_libomp; /* its rules say when the task runs at once, and not libgomp's */
    int priority;
    struct fjomp_dependences depend;
    uint64_t first, iterations; /* of a taskloop's chunk */
};

/* By its own clause, or by where MEMBER creates it. */
FJ_INLINE bool fjomp_task_is_undeferred(const struct fjomp_member *member,
                                        const struct fjomp_task *task)
{
    return task->undeferred || (member->mode & FJOMP_UNDEFERRED);
}

/* Makes TASK, with data that COPY (or memcpy, if that is NULL) makes from SOURCE. For a detach
 * clause, EVENT is where its handle goes, which is also put first in SOURCE. */
void fjomp_task_create(struct fjomp_member *member, const struct fjomp_task *task, void *source,
                       void (*copy)(void *to, void *from), void **event);

/* Sets *DATA to the task's data, for the caller to fill. The running task must then pass the result
 * to fjomp_task_submit, fjomp_undeferred_begin or fjomp_task_drop. */
struct fj_task *fjomp_task_allocate(struct fjomp_member *member, const struct fjomp_task *task,
                                    void **data);

/* Before that: makes the task a detached one, and returns the handle of its event. */
void *fjomp_task_detach(struct fjomp_member *member, struct fj_task *allocated);

/* Defers the task, or runs it at once. */
void fjomp_task_submit(struct fjomp_member *member, struct fj_task *allocated,
                       const struct fjomp_task *task);

/* Between these the caller runs the body itself. It has already waited for the dependences. */
void fjomp_undeferred_begin(struct fjomp_member *member, struct fj_task *allocated,
                            const struct fjomp_task *task);
void fjomp_undeferred_end(struct fjomp_member *member, struct fj_task *allocated);

/* Frees a task that will not run, and is not detached. */
void fjomp_task_drop(struct fjomp_member *member, struct fj_task *allocated);

/* Whether a task that is not final, and has no dependence, event or priority, needs nothing but its
 * function and data. A face may then use libfj/sched/task.h and throttle.h directly. */
static inline bool fjomp_tasks_are_plain(const struct fjomp_member *member)
{
    return FJ_LIKELY(!(member->mode & ~FJOMP_ALONE)) && FJ_LIKELY(!member->worker.context);
}

/* Constructors run as the new task, so a taskwait in one does not wait for its siblings. */
FJ_INLINE void fjomp_construct(struct fj_worker *worker, void *data, void *source,
                               void (*copy)(void *to, void *from))
{
    fj_at_once_begin(worker);
    copy(data, source);
    fj_at_once_end(worker);
}

/* libgomp puts a copy of any size there, but perhaps never had to for this task. */
static inline bool fjomp_copy_fits_on_stack(size_t size)
{
    return FJ_LIKELY(size <= 1024) ||
           (size <= fj_self->stack_allowance && fj_thread_has_ample_stack(fj_os_stack_pointer()));
}

/* Runs a task at once, on data that COPY makes on the stack. */
FJ_INLINE void fjomp_run_on_copy(struct fj_worker *worker, void (*fn)(void *), void *source,
                                 void (*copy)(void *to, void *from), size_t size, size_t alignment)
{
    void *data = (void *)fj_round_up((uintptr_t)__builtin_alloca(size + alignment), alignment);
    fj_at_once_begin(worker);
    copy(data, source);
    fn(data);
    fj_at_once_end(worker);
}

/* libomp runs a new task at once only when the queue that it would join is full. */
static inline bool fjomp_is_past_libomps_mark(const struct fjomp_member *member, int priority)
{
    enum { QUEUE_SIZE = 256 };
    const struct fj_worker *worker = &member->worker;
    return (priority > 0 ? fj_outstanding(worker) : fj_deque_size(&worker->deque)) >= QUEUE_SIZE &&
           member->team->settings->libomp_throttles;
}

/* The priority that a clause really gives. */
static inline int fjomp_task_priority(const struct fjomp_member *member, int priority)
{
    return FJ_MAX(0, FJ_MIN(priority, member->team->settings->max_task_priority));
}

void fjomp_taskwait_observed(const void *return_address, void *frame);

/* For an entry point to inline. It includes FJOMP_ENTRY. */
FJ_INLINE void fjomp_taskwait(void)
{
    struct fjomp_member *member = fjomp_member_if_any();
    if (fjomp_listening())
        fjomp_taskwait_observed(__builtin_return_address(0), __builtin_dwarf_cfa());
    else if (FJ_LIKELY(member) && !fj_frame_is_clean(member->worker.frame))
        fj_wait_for_children(&member->worker);
}

void fjomp_taskyield(void);
void fjomp_taskyield_eagerly(void);

#endif
