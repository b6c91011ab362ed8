/* Making, queueing and running tasks. */
#ifndef FJ_SCHED_TASK_H
#define FJ_SCHED_TASK_H

#include "libfj/os/os.h"
#include "libfj/sched/frame.h"
#include "libfj/sched/graph.h"
#include "libfj/sched/mailbox.h"
#include "libfj/sched/sleep.h"

#include <string.h>

enum { FJ_TASK_ALIGNMENT = _Alignof(struct fj_task), FJ_BYTES_MOVED_PER_NS = 4 };

/* A child of the running task, with SIZE bytes of data for the caller to fill. It must be queued.
 */
static inline struct fj_task *fj_task_new(struct fj_worker *worker, void (*fn)(void *), size_t size)
{
    struct fj_frame *parent = fj_own_frame(worker);
    unsigned kind = fj_block_class(sizeof(struct fj_task) + size);
    struct fj_task *task = fj_block_take(&worker->blocks, kind, sizeof *task + size);
    task->fn = fn;
    task->parent = parent;
    task->node = NULL;
    task->priority = 0;
    task->home = (uint16_t)worker->index;
    task->block_class = (uint8_t)kind;
    task->move_bits = (uint8_t)(63 - __builtin_clzll(size / FJ_BYTES_MOVED_PER_NS | 1));
    parent->local += FJ_CHILD;
    return task;
}

/* memcpy, without the call for the few words that most tasks have. */
static inline void fj_task_fill(void *to, const void *from, size_t size)
{
    if (size > 64 || size % 4 != 0) {
        memcpy(to, from, size);
        return;
    }
    /* Wider loads would span the caller's recent stores, and wait for those to reach the cache. */
    for (size_t at = 0; at < size; at += 4) {
        memcpy((char *)to + at, (const char *)from + at, 4);
        __asm__("" : "+r"(at)); /* or the compiler makes this a call again */
    }
}

/* PARENT is as for fj_wake_for_task. */
static inline void fj_task_push(struct fj_worker *worker, struct fj_task *task,
                                const struct fj_frame *parent)
{
    if (FJ_UNLIKELY(task->priority > 0)) {
        fj_mailbox_post(worker, task);
        return;
    }
    fj_deque_push(&worker->deque, task);
    fj_wake_for_task(worker, parent);
}

/* Queues a task whose parent the caller keeps alive, such as a child of the running task. */
static inline void fj_task_queue(struct fj_worker *worker, struct fj_task *task)
{
    fj_task_push(worker, task, task->parent);
}

/* Queues any other task that the worker has taken but will not run now. */
static inline void fj_task_requeue(struct fj_worker *worker, struct fj_task *task)
{
    fj_task_push(worker, task, NULL);
}

/* The code between these two calls runs as a child of the running task. */
static inline uintptr_t fj_at_once_begin(struct fj_worker *worker)
{
    uintptr_t outer = worker->running;
    worker->running = outer | FJ_BARE;
    worker->run_at_once++;
    return outer;
}

static inline void fj_at_once_end(struct fj_worker *worker, uintptr_t outer)
{
    if (FJ_UNLIKELY(!(worker->running & FJ_BARE)))
        fj_frame_close(worker);
    worker->running = outer;
}

FJ_INLINE void fj_run_at_once(struct fj_worker *worker, void (*fn)(void *), void *data)
{
    uintptr_t outer = fj_at_once_begin(worker);
    fn(data);
    fj_at_once_end(worker, outer);
}

/* Frees a task that has ended, and tells its parent. */
static inline void fj_task_retire(struct fj_worker *worker, struct fj_task *task)
{
    struct fj_frame *parent = task->parent;
    struct fj_worker *home =
        task->home == worker->index ? worker : fj_arena_worker(worker->arena, task->home);
    fj_block_give(&worker->blocks, &home->blocks, task->block_class, task);
    fj_frame_adjust(worker, parent, -FJ_CHILD);
}

/* Runs a task that was taken from a queue. Returns a sibling that it made ready, which the caller
 * must run or requeue, or NULL. The caller must settle the credit before it returns to other code.
 */
FJ_INLINE struct fj_task *fj_task_run(struct fj_worker *worker, struct fj_task *task)
{
    uintptr_t running = worker->running, stack_floor = worker->stack_floor;
    void *context = worker->context;
    if (worker->credit.frame != task->parent)
        fj_credit_settle(worker);
    worker->running = (uintptr_t)task->parent | FJ_BARE;
    worker->stack_floor = fj_os_stack_pointer() - worker->stack_allowance;
    worker->context = NULL;
    task->fn(task->data);
    if (!(worker->running & FJ_BARE))
        fj_frame_close(worker);
    worker->running = running;
    worker->stack_floor = stack_floor;
    worker->context = context;
    if (FJ_UNLIKELY(task->node))
        return fj_graph_finish(worker, task);
    fj_task_retire(worker, task);
    return NULL;
}

#endif
