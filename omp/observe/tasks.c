/* The events of explicit tasks, and of waits. */
#include "libfj/base/fail.h"
#include "omp/observe/notify.h"

#include <search.h>

/* The tasks whose events are unfulfilled. The lock also orders each one's end and its event. */
static struct {
    fjomp_spinlock lock;
    void *tree;
} detached;

static int compare_events(const void *a, const void *b)
{
    uintptr_t left = (uintptr_t)((const struct fjomp_task_record *)a)->what.event;
    uintptr_t right = (uintptr_t)((const struct fjomp_task_record *)b)->what.event;
    return (left > right) - (left < right);
}

void fjomp_detached_restart(void)
{
    if (detached.lock)
        detached.tree = NULL;
}

static void add_detached(struct fjomp_task_record *task)
{
    task->unfinished++;
    fjomp_spinlock_take(&detached.lock);
    bool added = tsearch(task, &detached.tree, compare_events);
    fjomp_spinlock_release(&detached.lock);
    if (!added)
        fj_fatal("out of memory: cannot record a detached task");
}

static struct fjomp_task_record *create(struct fjomp_thread_record *thread,
                                        struct fjomp_region_record *region,
                                        const struct fjomp_new_task *what)
{
    struct fjomp_task_record *task = fjomp_record_new(region);
    task->is_explicit = true;
    task->what = *what;
    task->group = thread->running->group;
    task->barriers = thread->running->barriers;
    FJOMP_NOTIFY(task_created, thread, task);
    fjomp_edges_declare(thread, task);
    task->what.dependences = NULL;
    return task;
}

void fjomp_on_task_created(void **slot, const struct fjomp_new_task *what)
{
    *slot = NULL;
    FJOMP_RECEIVE(thread, true);
    struct fjomp_task_record *task = *slot = create(thread, thread->running->region, what);
    task->parent = fjomp_record_hold(thread->running);
    if (what->event)
        add_detached(task);
    fjomp_point_release(thread, &task->start);
}

/* For the end of its body, and for its event. Whoever waits for the task follows both. */
static void release_part(struct fjomp_thread_record *thread, struct fjomp_task_record *task)
{
    fjomp_edges_release(thread, &task->edges);
    fjomp_point_release(thread, &task->parent->children);
    if (task->group)
        fjomp_point_release(thread, &task->group->end);
    fjomp_point_release(thread, fjomp_phase_of(task));
}

static void drop_part(struct fjomp_task_record *task)
{
    if (fj_sub(&task->unfinished, 1, acq_rel) == 1) {
        fjomp_edges_destroy(&task->edges);
        fjomp_record_drop(task->parent);
        fjomp_record_drop(task);
    }
}

static void begin(struct fjomp_thread_record *thread, struct fjomp_task_record *task)
{
    task->index = thread->running->index;
    fjomp_record_push(thread, task);
    fjomp_point_acquire(thread, &task->start);
    fjomp_edges_acquire(thread, &task->edges);
    FJOMP_NOTIFY(task_begin, thread);
}

static void end(struct fjomp_thread_record *thread, struct fjomp_task_record *task)
{
    bool is_detached = task->what.event;
    if (is_detached)
        fjomp_spinlock_take(&detached.lock);
    task->has_returned = true;
    task->frame.exit_frame.ptr = NULL;
    release_part(thread, task);
    if (task->what.undeferred)
        fjomp_point_release(thread, &task->start);
    FJOMP_NOTIFY(task_end, thread);
    fjomp_record_pop(thread);
    if (task->what.undeferred)
        fjomp_point_acquire(thread, &task->start);
    drop_part(task);
    if (is_detached)
        fjomp_spinlock_release(&detached.lock);
}

static void fulfil(struct fjomp_thread_record *thread, const void *event)
{
    fjomp_spinlock_take(&detached.lock);
    struct fjomp_task_record **found =
        tfind(&(struct fjomp_task_record){.what.event = event}, &detached.tree, compare_events);
    if (found) {
        struct fjomp_task_record *task = *found;
        tdelete(task, &detached.tree, compare_events);
        release_part(thread, task);
        FJOMP_NOTIFY(event_fulfilled, thread, task);
        drop_part(task);
    }
    fjomp_spinlock_release(&detached.lock);
}

void fjomp_on_task_begin(void *slot)
{
    FJOMP_RECEIVE(thread, true);
    begin(thread, slot);
}

void fjomp_on_task_end(void *slot)
{
    FJOMP_RECEIVE(thread, true);
    end(thread, slot);
}

void fjomp_on_task_discarded(void *slot)
{
    FJOMP_RECEIVE(thread, true);
    struct fjomp_task_record *task = slot;
    begin(thread, task);
    task->is_cancelled = true;
    FJOMP_NOTIFY(task_discarded, thread);
    if (task->what.event)
        fulfil(thread, task->what.event);
    end(thread, task);
}

void fjomp_on_event_fulfilled(const void *event)
{
    FJOMP_RECEIVE(thread, false);
    fulfil(thread, event);
}

void fjomp_on_group_begin(void)
{
    FJOMP_RECEIVE(thread, true);
    struct fjomp_group_record *group = fj_allocate(sizeof *group);
    *group = (struct fjomp_group_record){.outer = thread->running->group};
    thread->running->group = group;
    FJOMP_NOTIFY(group_begin, thread);
}

void fjomp_on_next_barrier(enum fjomp_wait kind)
{
    struct fjomp_thread_record *thread = fjomp_thread_record();
    if (thread)
        thread->next_barrier = kind;
}

void fjomp_on_wait_begin(enum fjomp_wait kind)
{
    FJOMP_RECEIVE(thread, true);
    struct fjomp_task_record *task = thread->running;
    if (task->has_returned)
        return; /* it is all part of the region's last barrier */
    if (kind == FJOMP_BARRIER) {
        kind = thread->next_barrier == FJOMP_BARRIER && task->work.is_open ? FJOMP_WORKSHARE_BARRIER
                                                                           : thread->next_barrier;
        thread->next_barrier = FJOMP_BARRIER;
    }
    if (fjomp_is_barrier(kind) || (kind == FJOMP_TASKGROUP && task->work.group == task->group))
        fjomp_work_close(thread);
    task->wait = kind;
    FJOMP_NOTIFY(wait_begin, thread);
    if (fjomp_is_barrier(kind))
        fjomp_point_release(thread, fjomp_phase_of(task));
}

/* It releases nothing, since later siblings follow their parent anyway. */
void fjomp_on_depend_wait(const struct fjomp_dependence *dependences, size_t count)
{
    FJOMP_RECEIVE(thread, true);
    struct fjomp_task_record *task = thread->running;
    task->awaited =
        create(thread, NULL,
               &(struct fjomp_new_task){.dependences = dependences, .dependence_count = count});
    task->wait = FJOMP_DEPEND_WAIT;
    FJOMP_NOTIFY(wait_begin, thread);
}

static struct fjomp_point *point_awaited(struct fjomp_task_record *task)
{
    if (fjomp_is_barrier(task->wait))
        return fjomp_phase_of(task);
    if (task->wait == FJOMP_TASKGROUP)
        return &task->group->end;
    return task->wait == FJOMP_TASKWAIT ? &task->children : NULL;
}

/* Nobody can release a barrier's point for a later barrier until the caller has reached the next.
 */
void fjomp_on_wait_end(void)
{
    FJOMP_RECEIVE(thread, true);
    struct fjomp_task_record *task = thread->running;
    if (task->has_returned || task->wait == FJOMP_NO_WAIT)
        return;
    struct fjomp_group_record *group = task->group;
    struct fjomp_point *point = point_awaited(task);
    if (point)
        fjomp_point_acquire(thread, point);
    if (task->awaited)
        fjomp_edges_acquire(thread, &task->awaited->edges);
    FJOMP_NOTIFY(wait_end, thread);
    if (task->awaited) {
        drop_part(task->awaited);
        task->awaited = NULL;
    } else if (group && point == &group->end) {
        task->group = group->outer;
        fjomp_point_destroy(&group->end);
        free(group);
    } else if (point) {
        fjomp_accesses_forget(task);
    }
    task->barriers += fjomp_is_barrier(task->wait);
    task->wait = FJOMP_NO_WAIT;
}
