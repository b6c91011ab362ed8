/* Frames: the records of running tasks, which count their descendants.
 *
 * Each frame keeps a clean one for the task that runs on top of it, so starting a task allocates
 * and clears nothing. A taskgroup is a further frame within a task.
 *
 * Counting. A frame counts its unfinished children (FJ_CHILD each) and its zombies: frames that
 * began in it and ended before their own descendants (FJ_ZOMBIE each). The count is local + remote,
 * modulo 2^64. While the frame is open, its owner changes `local` with no atomic operation, and
 * `remote` carries FJ_OPEN so that it cannot be zero. Only the owner adds children, so while
 * `local` shows none, none is unfinished. A frame that ends with descendants becomes a zombie of
 * its holder, and trades FJ_OPEN for `local`. Whoever then brings `remote` to zero frees it.
 * Changes to `remote` are seq_cst, and pair with each other and with the owner's loads.
 *
 * Credit. A worker gathers changes to a foreign frame, and applies them as one. It may hold them
 * while it runs another child of that frame, since whoever waits for them waits for that child too.
 *
 * Ancestors. A frame's holder counts it, and so outlives it. But a chain of tasks that each start
 * the next would then keep all their frames. So now and then a task is marked `is_cut` as it
 * starts, and its zombie moves to its taskgroup. Other threads must not follow the holder of such a
 * frame. Only a base is cut, so a frame's base outlives it too. */
#ifndef FJ_SCHED_FRAME_H
#define FJ_SCHED_FRAME_H

#include "libfj/sched/worker.h"

#define FJ_OPEN ((uint64_t)1)
#define FJ_CHILD ((uint64_t)2)
#define FJ_ZOMBIE ((uint64_t)1 << 32)

/* These two are for the owner, while the frame is open. */
static inline uint64_t fj_frame_descendants(const struct fj_frame *frame)
{
    return frame->local + fj_load(&frame->remote, seq_cst) - FJ_OPEN;
}

static inline uint32_t fj_frame_children(const struct fj_frame *frame)
{
    return (uint32_t)fj_frame_descendants(frame) / FJ_CHILD;
}

/* Owner only, once the frame has no descendants. */
static inline void fj_frame_reset(struct fj_frame *frame)
{
    frame->local = 0;
    if (fj_load(&frame->remote, relaxed) == FJ_OPEN)
        return;
    fj_store(&frame->remote, FJ_OPEN, relaxed);
    for (int i = 0; i < FJ_KNOWN_THIEVES; i++)
        fj_store(&frame->thief[i], 0, relaxed);
}

/* Owner only: moves what others have counted into `local`. */
static inline void fj_frame_fold(struct fj_frame *frame)
{
    if (fj_load(&frame->remote, relaxed) != FJ_OPEN)
        frame->local += fj_swap(&frame->remote, FJ_OPEN, seq_cst) - FJ_OPEN;
}

/* Call now and then: neither half of `local` may wrap round to zero. */
static inline void fj_frame_fold_if_large(struct fj_frame *frame)
{
    if (FJ_UNLIKELY(frame->local & (FJ_ZOMBIE << 30 | FJ_CHILD << 29)))
        fj_frame_fold(frame);
}

void fj_frame_init(struct fj_worker *worker, struct fj_frame *frame);
struct fj_frame *fj_frame_add_inner(struct fj_worker *worker);

/* Makes FRAME, the running frame's inner one, that of a child of HOLDER, which now runs. */
static inline void fj_frame_enter_inner(struct fj_worker *worker, struct fj_frame *frame,
                                        struct fj_frame *holder)
{
    struct fj_frame *base = holder->base;
    struct fj_taskgroup *group = holder->group;
    frame->base = base;
    frame->group = group;
    frame->holder = holder;
    frame->depth = holder->depth + 1;
    worker->frame = frame;
}

static inline struct fj_frame *fj_frame_enter(struct fj_worker *worker, struct fj_frame *holder)
{
    struct fj_frame *frame = worker->frame->inner;
    if (FJ_UNLIKELY(!frame))
        frame = fj_frame_add_inner(worker);
    fj_frame_enter_inner(worker, frame, holder);
    return frame;
}

static inline bool fj_frame_is_clean(const struct fj_frame *frame)
{
    return (frame->local | frame->has_extras) == 0;
}

/* Ends the task whose frame is OUTER's inner one, and leaves OUTER a clean one, or none. */
void fj_frame_clean_inner(struct fj_worker *worker, struct fj_frame *outer);

/* Ends the running task, which has FRAME, and returns to the frame OUTER. */
static inline void fj_frame_leave(struct fj_worker *worker, struct fj_frame *frame,
                                  struct fj_frame *outer)
{
    FJ_ASSERT(worker->frame == frame && outer->inner == frame);
    if (FJ_UNLIKELY(!fj_frame_is_clean(frame)))
        fj_frame_clean_inner(worker, outer);
    worker->frame = outer;
}

/* Ends the task of ROOT, which has no descendants. */
void fj_root_close(struct fj_worker *worker, struct fj_frame *root);

/* Gives the running task, which has none of its own yet, the CONTEXT that came with it. */
void fj_use_context(struct fj_worker *worker, void *context);

/* The running task's private copy of its context, made from the SIZE bytes at INHERITED. */
void *fj_own_context(struct fj_worker *worker, const void *inherited, size_t size);

void fj_credit_apply(struct fj_worker *worker);

static inline void fj_credit_settle(struct fj_worker *worker)
{
    if (worker->credit.frame)
        fj_credit_apply(worker);
}

/* Changes FRAME's count, now or as credit. The caller's own share keeps the frame alive. */
static inline void fj_frame_adjust(struct fj_worker *worker, struct fj_frame *frame,
                                   uint64_t amount)
{
    if (frame == worker->credit.frame) {
        worker->credit.amount += amount;
    } else if (frame->owner == worker && fj_load(&frame->open, relaxed)) {
        frame->local += amount;
    } else {
        fj_credit_settle(worker);
        worker->credit = (struct fj_credit){frame, amount};
    }
}

#endif
