#include "omp/observe/tasks.h"

#include "libfj/base/fail.h"
#include "libfj/base/sanitizer.h"
#include "omp/observe/accesses.h"
#include "omp/observe/process.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

struct task {
    struct fjomp_record record;
    struct fjomp_record *parent;
    struct fjomp_junction start;
    struct fjomp_moment created;
    struct fjomp_ties ties;
    _Atomic uint64_t unfinished; /* its body and its event, or a range's chunks */
    struct fj_node *event;
    bool undeferred;
    _Atomic bool marked; /* the trace shows its creation */
};

/* Those whose events are unfulfilled. */
static struct {
    fj_lock lock;
    void *tree;
} detached;

static int compare_events(const void *a, const void *b)
{
    uintptr_t left = (uintptr_t)((const struct task *)a)->event;
    uintptr_t right = (uintptr_t)((const struct task *)b)->event;
    return (left > right) - (left < right);
}

static void add_detached(struct task *task)
{
    fj_lock_take(&detached.lock);
    fj_sanitizer_look_away();
    bool added = tsearch(task, &detached.tree, compare_events);
    fj_sanitizer_look_back();
    fj_lock_release(&detached.lock);
    if (!added)
        fj_fatal("out of memory: cannot record a detached task");
}

void fjomp_detached_restart(void)
{
    detached = (__typeof__(detached)){0};
}

/* A child of PARENT in the same region, taskgroup and phase as KIN, with room for its data. */
static struct task *new_task(struct fjomp_record *parent, const struct fjomp_record *kin,
                             void (*fn)(void *))
{
    struct task *task = fj_allocate(sizeof *task);
    *task = (struct task){{fn, kin->region, kin->group, kin->phase, .references = 1,
                           .is_explicit = true, .wait = FJOMP_NO_WAIT},
                          parent,
                          .unfinished = 1};
    fj_add(&parent->references, 1, relaxed);
    return task;
}

static void launch(struct task *task)
{
    const struct fjomp_track *track = fjomp_track();
    fjomp_running_now();
    task->created = (struct fjomp_moment){track->now, track->number};
    fjomp_signal(&task->start, task->parent->span);
}

static void release(struct task *task)
{
    if (fj_sub(&task->unfinished, 1, acq_rel) == 1) {
        fjomp_ties_release(&task->ties);
        fjomp_record_release(task->parent);
        fjomp_record_release(&task->record);
    }
}

/* For the end of its body, and for its event. Whoever waits for the task follows both. */
static void finish_part(struct task *task, uint64_t span)
{
    fjomp_ties_signal(&task->ties, span);
    fjomp_signal(&task->parent->children, span);
    if (task->record.group)
        fjomp_signal(&task->record.group->end, span);
    fjomp_signal(task->record.phase, span);
    release(task);
}

/* The empty task behind `taskwait nowait` or `target update nowait` is not the program's. */
static bool is_real(const struct task *task)
{
    return task->record.fn != NULL;
}

/* Without the mark, Perfetto ties the tail to the last slice that began, even if that has ended. */
static void trace_steal(struct fjomp_track *track, struct task *origin)
{
    if (!fj_swap(&origin->marked, true, relaxed))
        fjomp_trace_arrow(track, FJOMP_CREATE_MARK, origin->created);
    fjomp_trace_arrow(track, FJOMP_STEAL_ARROW, origin->created);
}

/* ORIGIN is the task itself, or the range of which it is a chunk. */
static void begin(struct task *task, struct task *origin, bool at_once)
{
    struct fjomp_track *track = fjomp_track();
    fjomp_await(&origin->start, &task->record);
    fjomp_record_begin(&task->record);
    fjomp_ties_await(&task->ties, &task->record, is_real(task));
    if (!is_real(task))
        return;
    fjomp_count(track, FJOMP_RAN, 1);
    fjomp_count(track, FJOMP_AT_ONCE, at_once);
    if (origin->created.track != track->number) {
        fjomp_count(track, FJOMP_MOVED, 1);
        if (!at_once && fjomp_observed_by(FJOMP_TRACE))
            trace_steal(track, origin);
    }
}

/* Ends the running task, and returns its span. */
static uint64_t end(void)
{
    struct task *task = (struct task *)fjomp_record_end();
    if (is_real(task))
        fjomp_record_report(&task->record, 1);
    uint64_t span = task->record.span;
    finish_part(task, span);
    return span;
}

void fjomp_on_task_created(void **slot, const struct fjomp_new_task *created)
{
    struct fjomp_record *parent = fjomp_running();
    struct task *task = *slot = new_task(parent, parent, (void *)created->construct);
    fjomp_process_is_active();
    task->undeferred = created->undeferred;
    if (created->event) {
        task->event = (void *)created->event;
        task->unfinished = 2;
        add_detached(task);
    }
    if (created->dependence_count)
        fjomp_ties_declare(&task->ties, parent, created->dependences, created->dependence_count);
    fjomp_count(fjomp_track(), FJOMP_CREATED, is_real(task));
    launch(task);
}

void fjomp_on_task_begin(void *slot)
{
    struct task *task = slot;
    begin(task, task, fjomp_running() == task->parent && task->parent->wait == FJOMP_NO_WAIT);
}

void fjomp_on_task_end(void *slot)
{
    struct task *task = slot;
    struct fjomp_record *creator = task->undeferred ? task->parent : NULL;
    uint64_t span = end();
    if (creator)
        creator->span = FJ_MAX(creator->span, span);
}

void fjomp_on_task_discarded(void *slot)
{
    struct task *task = slot;
    fjomp_on_task_begin(task);
    if (task->event)
        fjomp_on_event_fulfilled(task->event);
    fjomp_on_task_end(task);
}

/* It keeps the lock to the end, so that a task which waives its event cannot end meanwhile. */
void fjomp_on_event_fulfilled(const void *event)
{
    const struct fjomp_record *running = fjomp_track() ? fjomp_running_now() : NULL;
    fj_lock_take(&detached.lock);
    fj_sanitizer_look_away();
    struct task **slot =
        tfind(&(struct task){.event = (void *)event}, &detached.tree, compare_events);
    if (slot) {
        struct task *task = *slot;
        tdelete(task, &detached.tree, compare_events);
        finish_part(task, running ? running->span : 0);
    }
    fj_sanitizer_look_back();
    fj_lock_release(&detached.lock);
}
