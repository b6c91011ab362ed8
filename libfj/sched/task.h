/* Making, queueing and running tasks. */
#ifndef FJ_SCHED_TASK_H
#define FJ_SCHED_TASK_H

#include "libfj/sched/graph.h"
#include "libfj/sched/mailbox.h"
#include "libfj/sched/sequence.h"
#include "libfj/sched/sleep.h"
#include "libfj/sched/throttle.h"

#include <string.h>

enum {
    FJ_TASK_ALIGNMENT = _Alignof(struct fj_task),
    FJ_SMALL_TASK_DATA = FJ_SMALLEST_BLOCK - sizeof(struct fj_task),
};

/* A worker keeps its free tasks of the smallest class on a list, through `parent`. They have no
 * node and no priority. */
static inline void fj_task_keep(struct fj_worker *worker, struct fj_task *task)
{
    task->parent = (struct fj_frame *)worker->spare_tasks;
    worker->spare_tasks = task;
}

static inline struct fj_task *fj_task_reuse(struct fj_worker *worker, void (*fn)(void *),
                                            unsigned flags)
{
    struct fj_task *task = worker->spare_tasks;
    worker->spare_tasks = (struct fj_task *)task->parent;
    task->fn = fn;
    task->flags = (uint8_t)flags;
    return task;
}

/* A task with SIZE bytes of data for the caller to fill. It has no parent yet. */
static inline struct fj_task *fj_task_new(struct fj_worker *worker, void (*fn)(void *), size_t size)
{
    if (FJ_LIKELY(size <= FJ_SMALL_TASK_DATA && worker->spare_tasks))
        return fj_task_reuse(worker, fn, 0);
    unsigned kind = fj_block_class(sizeof(struct fj_task) + size);
    struct fj_task *task = fj_block_take(&worker->blocks, kind, sizeof *task + size);
    *task = (struct fj_task){fn, .home = (uint16_t)worker->index, .block_class = (uint8_t)kind};
    return task;
}

static inline void fj_task_free(struct fj_worker *worker, struct fj_task *task)
{
    if (task->home != worker->index) {
        fj_block_give_remotely(&worker->blocks, &fj_arena_worker(worker->arena, task->home)->blocks,
                               task->block_class, task);
    } else if (task->block_class != 0) {
        fj_block_give(&worker->blocks, &worker->blocks, task->block_class, task);
    } else {
        task->node = NULL;
        task->priority = 0;
        fj_task_keep(worker, task);
    }
}

/* memcpy, without the call, for a few whole 32-bit words. Wider loads would span the caller's
 * recent stores, and narrower stores the task's loads, and either waits for the cache. */
FJ_INLINE void fj_task_fill_words(void *to, const void *from, size_t size)
{
    if (FJ_UNLIKELY(size % 8))
        memcpy((char *)to + size - 4, (const char *)from + size - 4, 4);
#pragma GCC unroll 12
    for (size_t at = 0; at < FJ_SMALL_TASK_DATA; at += 8) {
        uint32_t low, high;
        if (size < at + 8)
            return;
        memcpy(&low, (const char *)from + at, 4);
        memcpy(&high, (const char *)from + at + 4, 4);
        __asm__("" : "+r"(low)); /* or the compiler joins the loads */
        uint64_t both = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? (uint64_t)high << 32 | low
                                                                  : (uint64_t)low << 32 | high;
        memcpy((char *)to + at, &both, 8);
    }
}

static inline void fj_task_fill(void *to, const void *from, size_t size)
{
    if (size > FJ_SMALL_TASK_DATA || size % 4 != 0)
        memcpy(to, from, size);
    else
        fj_task_fill_words(to, from, size);
}

/* Makes TASK a child of the running task. */
static inline void fj_task_adopt(struct fj_worker *worker, struct fj_task *task)
{
    struct fj_frame *parent = task->parent = worker->frame;
    parent->local += FJ_CHILD;
}

/* Queues a task that has been counted as ready. PARENT is as for fj_wake_for_task. */
static inline void fj_task_push(struct fj_worker *worker, struct fj_task *task,
                                const struct fj_frame *parent)
{
    if (FJ_UNLIKELY(worker->is_alone) && (task->node || worker->sequence.has_priorities))
        return fj_sequence_push(worker, task);
    if (FJ_UNLIKELY(task->priority > 0)) {
        fj_mailbox_post(worker, task);
        return;
    }
    const void *construct = fj_task_construct(task);
    fj_deque_push(&worker->deque, task);
    if (fj_push_needs_announcing(worker))
        fj_announce_push(worker, parent, construct);
}

/* Queues a new task as a child of the running one. */
static inline void fj_task_spawn(struct fj_worker *worker, struct fj_task *task)
{
    fj_task_adopt(worker, task);
    fj_count_ready(worker);
    if (FJ_UNLIKELY(task->priority > 0))
        worker->frame->has_extras = true;
    fj_task_push(worker, task, task->parent);
}

/* Queues a task that the worker has taken but will not run now. */
static inline void fj_task_requeue(struct fj_worker *worker, struct fj_task *task)
{
    fj_task_push(worker, task, NULL);
}

/* The usual way to make a task, in steps that call nothing. For a task with no priority, the first
 * says whether the second may stand in for fj_task_spawn. The task is then not past the mark. */
static inline bool fj_may_spawn_quickly(const struct fj_worker *worker)
{
    return FJ_LIKELY(fj_has_quota(worker)) && FJ_LIKELY(fj_deque_has_room(&worker->deque));
}

/* CONSTRUCT is the task's. */
FJ_INLINE void fj_task_spawn_quickly(struct fj_worker *worker, struct fj_task *task,
                                     const void *construct)
{
    fj_task_adopt(worker, task);
    worker->throttle.quota--;
    fj_deque_push_with_room(&worker->deque, task);
    if (fj_push_needs_announcing(worker))
        fj_announce_push(worker, worker->frame, construct);
}

/* The same pair, with the allocation, for a call of FN on a copy of a few words of DATA. */
static inline bool fj_may_spawn_small(const struct fj_worker *worker, size_t size, size_t alignment)
{
    return fj_may_spawn_quickly(worker) && FJ_LIKELY(size <= FJ_SMALL_TASK_DATA) &&
           FJ_LIKELY(size % 4 == 0) && FJ_LIKELY(alignment <= FJ_TASK_ALIGNMENT) &&
           FJ_LIKELY(worker->spare_tasks);
}

FJ_INLINE void fj_spawn_small(struct fj_worker *worker, void (*fn)(void *), const void *data,
                              size_t size, unsigned flags)
{
    struct fj_task *task = fj_task_reuse(worker, fn, flags);
    fj_task_fill_words(task->data, data, size);
    fj_task_spawn_quickly(worker, task, (void *)fn);
}

/* The code between these two calls runs as a child of the running task. */
static inline struct fj_frame *fj_at_once_begin(struct fj_worker *worker)
{
    struct fj_frame *frame = fj_frame_enter(worker, worker->frame);
    frame->task = NULL;
    return frame;
}

static inline void fj_at_once_end(struct fj_worker *worker)
{
    fj_frame_leave(worker, worker->frame, worker->frame->holder);
}

FJ_INLINE void fj_run_at_once(struct fj_worker *worker, void (*fn)(void *), void *data)
{
    fj_at_once_begin(worker);
    fn(data);
    fj_at_once_end(worker);
}

/* Frees a task that has ended, and tells its parent. */
static inline void fj_task_retire(struct fj_worker *worker, struct fj_task *task)
{
    fj_count_ended(worker);
    fj_frame_adjust(worker, task->parent, -FJ_CHILD);
    /* The parent may be waiting, and sending the block home can take as long again. */
    if (fj_deque_size(&worker->deque) <= 0 && !task->node)
        fj_credit_settle(worker);
    fj_task_free(worker, task);
}

/* Runs a task that has a parent, and has been counted as ready. Returns a sibling that it made
 * ready, which the caller must run or requeue, or NULL. The caller must settle the credit before it
 * returns to other code. */
FJ_INLINE struct fj_task *fj_task_run(struct fj_worker *worker, struct fj_task *task)
{
    struct fj_frame *outer = worker->frame, *parent = task->parent;
    void *context = worker->context;
    if (worker->credit.frame && worker->credit.frame != parent)
        fj_credit_apply(worker);
    struct fj_frame *frame = fj_frame_enter(worker, parent);
    frame->task = task;
    if (parent != outer)
        fj_frame_make_base(frame, fj_task_construct(task));
    worker->context = NULL;
    task->fn(task->data);
    if (parent != outer)
        fj_note_stolen_task_ended(frame->construct, parent);
    fj_frame_leave(worker, frame, outer);
    if (outer->inner == frame) { /* it is no zombie, whose thieves would still read these */
        frame->construct = NULL;
        frame->is_cut = false;
    }
    worker->context = context;
    if (FJ_UNLIKELY(task->node))
        return fj_graph_finish(worker, task);
    fj_task_retire(worker, task);
    return NULL;
}

#endif
