/* The runtime gets a stand-in for each task, whose only data is a pointer to the task's record.
 * The real data lies in the record, so the sanitizer never sees the runtime reuse its memory. */
#include "gomp_shim/observe/tasks.h"

#include "gomp_shim/cancel.h"
#include "gomp_shim/depend.h"
#include "gomp_shim/observe/accesses.h"
#include "gomp_shim/observe/process.h"
#include "gomp_shim/task.h"
#include "libfj/fail.h"
#include "libfj/sanitizer.h"
#include "libfj/wait.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

struct task {
    struct shim_record record;
    struct shim_record *parent;
    struct shim_junction start;
    struct shim_moment created;
    struct shim_ties ties;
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

void shim_detached_restart(void)
{
    detached = (__typeof__(detached)){0};
}

/* A child of PARENT in the same region, taskgroup and phase as KIN, with room for its data. */
static struct task *new_task(struct shim_record *parent, const struct shim_record *kin,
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
    const struct shim_track *track = shim_track();
    if (shim_observed_by(SHIM_TRACE))
        shim_running_now();
    task->created = (struct shim_moment){track->now, track->number};
    shim_signal(&task->start, task->parent->span);
}

static void release(struct task *task)
{
    if (fj_sub(&task->unfinished, 1, acq_rel) == 1) {
        shim_ties_release(&task->ties);
        shim_record_release(task->parent);
        shim_record_release(&task->record);
    }
}

/* For the end of its body, and for its event. Whoever waits for the task follows both. */
static void finish_part(struct task *task, uint64_t span)
{
    shim_ties_signal(&task->ties, span);
    shim_signal(&task->parent->children, span);
    if (task->record.group)
        shim_signal(&task->record.group->end, span);
    shim_signal(task->record.phase, span);
    release(task);
}

/* The empty task behind `taskwait nowait` or `target update nowait` is not the program's. */
static bool is_real(const struct task *task)
{
    return task->record.fn != fj_do_nothing;
}

/* Without the mark, Perfetto ties the tail to the last slice that began, even if that has ended. */
static void trace_steal(struct shim_track *track, struct task *origin)
{
    if (!fj_swap(&origin->marked, true, relaxed))
        shim_trace_arrow(track, SHIM_CREATE_MARK, origin->created);
    shim_trace_arrow(track, SHIM_STEAL_ARROW, origin->created);
}

/* ORIGIN is the task itself, or the range of which it is a chunk. */
static void begin(struct task *task, struct task *origin, bool at_once)
{
    struct shim_track *track = shim_track();
    shim_await(&origin->start, &task->record);
    shim_record_begin(&task->record);
    shim_ties_await(&task->ties, &task->record, is_real(task));
    if (!is_real(task))
        return;
    shim_count(track, SHIM_RAN, 1);
    shim_count(track, SHIM_AT_ONCE, at_once);
    if (origin->created.track != track->number) {
        shim_count(track, SHIM_MOVED, 1);
        if (!at_once && shim_observed_by(SHIM_TRACE))
            trace_steal(track, origin);
    }
}

/* Ends the running task, and returns its span. */
static uint64_t end(void)
{
    struct task *task = (struct task *)shim_record_end();
    if (is_real(task))
        shim_record_report(&task->record, 1);
    uint64_t span = task->record.span;
    finish_part(task, span);
    return span;
}

static void run(void *data)
{
    struct task *task = *(struct task **)data;
    bool at_once = shim_running() == task->parent && task->parent->newborn == &task->record;
    begin(task, task, at_once);
    if (at_once || !task->discardable || !shim_task_cancelled()) {
        task->record.fn(task->data);
    } else if (task->event) {
        shim_observe_fulfil(task->event);
        fj_node_waive_event(task->event);
    }
    end();
}

struct creation {
    void *event; /* the runtime puts it first in a task's data */
    const struct shim_task *real;
    bool undeferred, cancellation;
    struct shim_ties ties; /* the creator's, to an undeferred task */
};

/* Copy constructors are the creator's own code. */
static void copy_data(struct task *task, const struct shim_task *real)
{
    struct shim_record *parent = task->parent;
    if (real->copy) {
        unsigned pauses = shim_running_now()->pauses;
        parent->pauses = 0;
        real->copy(task->data, real->data);
        shim_running_now()->pauses = pauses;
    } else if (real->data) {
        memcpy(task->data, real->data, real->size);
    }
}

/* The stand-in's copy function, which the runtime calls once the task is sure to exist. */
static void create(void *to, void *from)
{
    struct creation *creation = from;
    const struct shim_task *real = creation->real;
    struct shim_record *parent = shim_running();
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
        shim_ties_declare(&task->ties, parent, real->depend);
    if (creation->undeferred)
        shim_ties_join(&task->ties, &creation->ties);
    shim_count(shim_track(), SHIM_CREATED, is_real(task));
    launch(task);
    parent->newborn = &task->record;
    *(struct task **)to = task;
}

/* Without a frame, the running task would pass a taskwait unobserved. */
static void become_parent(void)
{
    shim_process_is_active();
    fj_own_frame(&shim_member()->worker);
}

void shim_observe_task(struct shim_member *member, const struct shim_task *task)
{
    struct creation creation = {
        .real = task,
        .undeferred = !task->deferrable || (member->mode & SHIM_UNDEFERRED),
        .cancellation = member->team->settings->cancellation,
    };
    struct shim_task stand_in = *task;
    stand_in.fn = run;
    stand_in.data = &creation;
    stand_in.copy = create;
    stand_in.size = stand_in.alignment = sizeof(struct task *);
    stand_in.observed = true;
    stand_in.plain_copy = !task->copy;
    shim_observe_pause();
    become_parent();
    shim_task_create(member, &stand_in);
    struct shim_record *parent = shim_running();
    parent->newborn = NULL;
    shim_ties_await(&creation.ties, parent, false);
    shim_ties_release(&creation.ties);
    shim_observe_resume();
}

/* It keeps the lock to the end, so that a task which waives its event cannot end meanwhile. */
void shim_observe_fulfil(const void *event)
{
    const struct shim_record *running = shim_track() ? shim_running_now() : NULL;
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

void shim_observe_taskwait(struct shim_member *member)
{
    struct shim_record *record = shim_wait_begin();
    fj_wait_for_children(&member->worker);
    shim_await(&record->children, record);
    shim_accesses_forget(record);
    shim_wait_end(SHIM_TASKWAIT_SLICE);
}

/* It signals nothing, since later siblings follow their parent anyway. */
void shim_observe_taskwait_depend(struct shim_member *member, void **depend)
{
    struct shim_record *record = shim_wait_begin();
    struct shim_ties ties = {0};
    shim_depend_wait(&member->worker, depend);
    shim_ties_declare(&ties, record, depend);
    shim_ties_await(&ties, record, false);
    shim_ties_release(&ties);
    shim_wait_end(SHIM_TASKWAIT_SLICE);
}

void shim_observe_range(void **range, void (*fn)(void *), uint64_t chunks, bool deferrable)
{
    struct shim_record *parent = shim_running();
    struct task *task = *range = new_task(parent, parent, fn, 0, 1);
    become_parent();
    task->unfinished = chunks;
    task->in_turn = !deferrable;
    shim_count(shim_track(), SHIM_CREATED, chunks);
    launch(task);
}

/* Of each piece that was queued, the first chunk counts as deferred. */
void shim_observe_chunk_begin(void *range)
{
    struct shim_track *track = shim_track();
    struct task *origin = range;
    begin(new_task(origin->parent, &origin->record, origin->record.fn, 0, 1), origin,
          !track->has_queued_piece);
    track->has_queued_piece = false;
}

void shim_observe_chunk_end(void *range)
{
    struct task *origin = range;
    uint64_t span = end();
    if (origin->in_turn) {
        shim_signal(&origin->start, span);
        origin->parent->span = span;
    }
    release(origin);
}
