/* Frames: counting a task's descendants, and recognising them.
 *
 * A task runs "bare" until it defers a child or otherwise needs a record. A group is a further
 * frame within a task, whose end waits for all that began in it.
 *
 * Counting. A frame counts its unfinished children (FJ_CHILD each), and its "remnants": frames that
 * began in it and ended before their own descendants (FJ_REMNANT each). The count is local +
 * remote. While the frame is open, its owner changes `local` with no atomic operation, and `remote`
 * carries FJ_OPEN so that it cannot reach zero. A frame that ends with descendants becomes a
 * remnant of its holder, and trades FJ_OPEN for `local`. Whoever then brings `remote` to zero frees
 * it. Changes to `remote` are acq_rel, and pair with each other and with the owner's acquire load.
 *
 * Credit. A worker gathers changes to a foreign frame, and applies them as one. It may hold them
 * while it runs another child of that frame, since whoever waits for them waits for that child too.
 *
 * Lineage. Each frame gets a stamp, serial << 16 | worker. A worker waiting in a task starts only
 * that task's descendants, so whatever it stamps later, while the task lives, is a descendant. A
 * frame lists the newest stamps of itself and its ancestors on the last FJ_LINEAGE workers that
 * they ran on. That answers "is this a descendant?" with no pointer to an ancestor that may be
 * gone. Beyond those workers the answer is a safe no, and never for a task's own children or group.
 */
#ifndef FJ_SCHED_FRAME_H
#define FJ_SCHED_FRAME_H

#include "libfj/sched/worker.h"

#define FJ_CHILD ((int64_t)1)
#define FJ_REMNANT ((int64_t)1 << 32)
#define FJ_OPEN ((int64_t)1 << 62)

/* Owner only, while the frame is open. */
static inline int64_t fj_frame_descendants(const struct fj_frame *frame)
{
    return frame->local + fj_load(&frame->remote, acquire) - FJ_OPEN;
}

/* Over all the frames of the running task, of which FRAME is the innermost. */
static inline int64_t fj_task_descendants(const struct fj_frame *frame)
{
    int64_t count = fj_frame_descendants(frame);
    while (FJ_UNLIKELY(frame != frame->task)) {
        frame = frame->holder;
        count += fj_frame_descendants(frame);
    }
    return count;
}

static inline uint32_t fj_task_children(const struct fj_frame *frame)
{
    return (uint32_t)fj_task_descendants(frame);
}

struct fj_frame *fj_frame_open(struct fj_worker *worker);

/* The running task's innermost frame, made if it has none. */
static inline struct fj_frame *fj_own_frame(struct fj_worker *worker)
{
    return worker->running & FJ_BARE ? fj_frame_open(worker) : (struct fj_frame *)worker->running;
}

/* Ends the running task's frame, and leaves the worker bare in the frame's holder. */
void fj_frame_close(struct fj_worker *worker);

/* ROOT is zeroed memory at first, and can be opened again after fj_root_close. */
void fj_root_open(struct fj_worker *worker, struct fj_frame *root);
void fj_root_close(struct fj_worker *worker, struct fj_frame *root);

/* GROUP is the caller's memory. Close it once it has no descendants. */
void fj_group_open(struct fj_worker *worker, struct fj_frame *group);

static inline void fj_group_close(struct fj_worker *worker, struct fj_frame *group)
{
    FJ_ASSERT(worker->running == (uintptr_t)group && fj_frame_descendants(group) == 0);
    worker->running = (uintptr_t)group->holder;
}

/* The running task's private copy of its context, made from the SIZE bytes at INHERITED. */
void *fj_own_context(struct fj_worker *worker, const void *inherited, size_t size);

void fj_credit_apply(struct fj_worker *worker);

static inline void fj_credit_settle(struct fj_worker *worker)
{
    if (worker->credit.frame)
        fj_credit_apply(worker);
}

/* Changes FRAME's count, now or as credit. The caller's own share keeps the frame alive. */
static inline void fj_frame_adjust(struct fj_worker *worker, struct fj_frame *frame, int64_t amount)
{
    if (frame == worker->credit.frame) {
        worker->credit.amount += amount;
    } else if (frame->owner == worker && frame->open) {
        frame->local += amount;
    } else {
        fj_credit_settle(worker);
        worker->credit = (struct fj_credit){frame, amount};
    }
}

static inline unsigned fj_stamp_worker(uint64_t stamp)
{
    return stamp & FJ_MAX_WORKERS;
}

/* Whether the children of PARENT are known to descend from the running task, which has FRAME. */
bool fj_frame_descends(const struct fj_frame *parent, const struct fj_frame *frame);

#endif
