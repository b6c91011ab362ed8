/* The runtime gets a stand-in for each task, whose only data is a pointer to the task's record.
 * The real data lies in the record, so the sanitizer never sees the runtime reuse its memory. */
#include "omp/observe/tasks.h"

#include "libfj/base/fail.h"
#include "libfj/base/sanitizer.h"
#include "libfj/sched/wait.h"
#include "omp/cancel.h"
#include "omp/depend.h"
#include "omp/observe/accesses.h"
#include "omp/observe/process.h"
#include "omp/task.h"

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
    void *data;
    bool discardable;
    bool in_turn;        /* a range whose chunks are undeferred */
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
                             void (*fn)(void *), size_t size, size_t alignment)
{
    struct task *task = fj_allocate(sizeof *task + alignment + size);
    *task = (struct task){
        {fn, kin->region, kin->group, kin->phase, .references = 1, .is_explicit = true},
        parent,
        .unfinished = 1};
    task->data = (void *)fj_round_up((uintptr_t)(task + 1), alignment);
    fj_add(&parent->references, 1, relaxed);
    return task;
}

static void launch(struct task *task)
{
    const struct fjomp_track *track = fjomp_track();
    if (fjomp_observed_by(FJOMP_TRACE))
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
    return task->record.fn != fj_do_nothing;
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

static void run(void *data)
{
    struct task *task = *(struct task **)data;
    bool at_once = fjomp_running() == task->parent && task->parent->newborn == &task->record;
    begin(task, task, at_once);
    if (at_once || !task->discardable || !fjomp_task_cancelled()) {
        task->record.fn(task->data);
    } else if (task->event) {
        fjomp_observe_fulfil(task->event);
        fj_node_waive_event(task->event);
    }
    end();
}

struct creation {
    void *event; /* the runtime puts it first in a task's data */
    const struct fjomp_task *real;
    bool undeferred, cancellation;
    struct fjomp_ties ties; /* the creator's, to an undeferred task */
};

/* Copy constructors are the creator's own code. */
static void copy_data(struct task *task, const struct fjomp_task *real)
{
    struct fjomp_record *parent = task->parent;
    if (real->copy) {
        unsigned pauses = fjomp_running_now()->pauses;
        parent->pauses = 0;
        real->copy(task->data, real->data);
        fjomp_running_now()->pauses = pauses;
    } else if (real->data) {
        memcpy(task->data, real->data, real->size);
    }
}

/* The stand-in's copy function, which the runtime calls once the task is sure to exist. */
static void create(void *to, void *from)
{
    struct creation *creation = from;
    const struct fjomp_task *real = creation->real;
    struct fjomp_record *parent = fjomp_running();
    struct task *task = new_task(parent, parent, real->fn, real->size, real->alignment);
    task->discardable = creation->cancellation && !real->copy;
    if (real->event) {
        task->event = creation->event;
        task->unfinished = 2;
        if (real->data)
            *(void **)real->data = creation->event;
        add_detached(task);
    }
    copy_data(task, real);
    if (real->depend)
        fjomp_ties_declare(&task->ties, parent, real->depend);
    if (creation->undeferred)
        fjomp_ties_join(&task->ties, &creation->ties);
    fjomp_count(fjomp_track(), FJOMP_CREATED, is_real(task));
    launch(task);
    parent->newborn = &task->record;
    *(struct task **)to = task;
}

/* Without a frame, the running task would pass a taskwait unobserved. */
static void become_parent(void)
{
    fjomp_process_is_active();
    fj_own_frame(&fjomp_member()->worker);
}

void fjomp_observe_task(struct fjomp_member *member, const struct fjomp_task *task)
{
    struct creation creation = {
        .real = task,
        .undeferred = !task->deferrable || (member->mode & FJOMP_UNDEFERRED),
        .cancellation = member->team->settings->cancellation,
    };
    struct fjomp_task stand_in = *task;
    stand_in.fn = run;
    stand_in.data = &creation;
    stand_in.copy = create;
    stand_in.size = stand_in.alignment = sizeof(struct task *);
    stand_in.observed = true;
    stand_in.plain_copy = !task->copy;
    fjomp_observe_pause();
    become_parent();
    fjomp_task_create(member, &stand_in);
    struct fjomp_record *parent = fjomp_running();
    parent->newborn = NULL;
    fjomp_ties_await(&creation.ties, parent, false);
    fjomp_ties_release(&creation.ties);
    fjomp_observe_resume();
}

/* It keeps the lock to the end, so that a task which waives its event cannot end meanwhile. */
void fjomp_observe_fulfil(const void *event)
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

void fjomp_observe_taskwait(struct fjomp_member *member)
{
    struct fjomp_record *record = fjomp_wait_begin();
    fj_wait_for_children(&member->worker);
    fjomp_await(&record->children, record);
    fjomp_accesses_forget(record);
    fjomp_wait_end(FJOMP_TASKWAIT_SLICE);
}

/* It signals nothing, since later siblings follow their parent anyway. */
void fjomp_observe_taskwait_depend(struct fjomp_member *member, void **depend)
{
    struct fjomp_record *record = fjomp_wait_begin();
    struct fjomp_ties ties = {0};
    fjomp_depend_wait(&member->worker, depend);
    fjomp_ties_declare(&ties, record, depend);
    fjomp_ties_await(&ties, record, false);
    fjomp_ties_release(&ties);
    fjomp_wait_end(FJOMP_TASKWAIT_SLICE);
}

void fjomp_observe_range(void **range, void (*fn)(void *), uint64_t chunks, bool deferrable)
{
    struct fjomp_record *parent = fjomp_running();
    struct task *task = *range = new_task(parent, parent, fn, 0, 1);
    become_parent();
    task->unfinished = chunks;
    task->in_turn = !deferrable;
    fjomp_count(fjomp_track(), FJOMP_CREATED, chunks);
    launch(task);
}

/* Of each piece that was queued, the first chunk counts as deferred. */
void fjomp_observe_chunk_begin(void *range)
{
    struct fjomp_track *track = fjomp_track();
    struct task *origin = range;
    begin(new_task(origin->parent, &origin->record, origin->record.fn, 0, 1), origin,
          !track->has_queued_piece);
    track->has_queued_piece = false;
}

void fjomp_observe_chunk_end(void *range)
{
    struct task *origin = range;
    uint64_t span = end();
    if (origin->in_turn) {
        fjomp_signal(&origin->start, span);
        origin->parent->span = span;
    }
    release(origin);
}
