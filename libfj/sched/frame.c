#include "libfj/sched/frame.h"

#include "libfj/sched/depend.h"
#include "libfj/sched/sleep.h"
#include "libfj/sched/taskgroup.h"
#include "libfj/sched/throttle.h"

#include <string.h>

void fj_frame_init(struct fj_worker *worker, struct fj_frame *frame)
{
    frame->local = frame->has_extras = frame->seen_remote = frame->yields = 0;
    frame->ready = (struct fj_ready){0};
    frame->inner = NULL;
    frame->task = NULL;
    frame->accesses = NULL;
    frame->own_context = NULL;
    frame->task_frame = frame;
    frame->owner = worker;
    frame->construct = NULL;
    frame->is_cut = false;
    atomic_init(&frame->open, true);
    atomic_init(&frame->remote, FJ_OPEN);
    atomic_init(&frame->events, 0);
    for (int i = 0; i < FJ_KNOWN_THIEVES; i++)
        atomic_init(&frame->thief[i], 0);
    atomic_init(&frame->is_waiting, false);
}

struct fj_frame *fj_frame_add_inner(struct fj_worker *worker)
{
    struct fj_frame *frame = fj_block_take_sized(&worker->blocks, sizeof *frame);
    fj_frame_init(worker, frame);
    return worker->frame->inner = frame;
}

void fj_use_context(struct fj_worker *worker, void *context)
{
    struct fj_frame *frame = worker->frame->task_frame;
    frame->has_extras = true;
    frame->outer_context = worker->context;
    frame->own_context = worker->context = context;
    frame->context_size = 0;
}

void *fj_own_context(struct fj_worker *worker, const void *inherited, size_t size)
{
    struct fj_frame *frame = worker->frame->task_frame;
    if (!frame->own_context) {
        fj_use_context(worker, memcpy(fj_block_take_sized(&worker->blocks, size), inherited, size));
        frame->context_size = size;
    }
    return worker->context;
}

static void drop_extras(struct fj_worker *worker, struct fj_frame *frame)
{
    if (frame->accesses)
        fj_accesses_forget(worker, frame);
    if (frame->own_context) {
        worker->context = frame->outer_context;
        if (frame->context_size)
            fj_block_give_sized(&worker->blocks, frame->own_context, frame->context_size);
        frame->own_context = NULL;
    }
    frame->has_extras = frame->yields = 0;
}

void fj_root_close(struct fj_worker *worker, struct fj_frame *root)
{
    FJ_ASSERT(fj_frame_descendants(root) == 0);
    if (FJ_UNLIKELY(!fj_frame_is_clean(root))) {
        drop_extras(worker, root);
        fj_frame_reset(root);
    }
}

/* Adds AMOUNT to a frame that is foreign or a zombie. Returns its holder if that was its end. */
static struct fj_frame *add_remotely(struct fj_worker *worker, struct fj_frame *frame,
                                     uint64_t amount)
{
    struct fj_worker *owner = frame->owner; /* after the addition, the frame may be gone */
    fj_jitter();
    uint64_t count = fj_add(&frame->remote, amount, seq_cst) + amount;
    if (count != 0) {
        if (count & FJ_OPEN)
            fj_wake_worker(owner);
        return NULL;
    }
    struct fj_frame *holder = frame->holder;
    fj_block_give(&worker->blocks, &owner->blocks, fj_block_class(sizeof *frame), frame);
    return holder;
}

void fj_credit_apply(struct fj_worker *worker)
{
    struct fj_frame *frame = worker->credit.frame;
    uint64_t amount = worker->credit.amount;
    worker->credit.frame = NULL;
    for (; frame && amount; amount = -FJ_ZOMBIE) {
        if (frame->owner == worker && fj_load(&frame->open, relaxed)) {
            frame->local += amount;
            return;
        }
        frame = add_remotely(worker, frame, amount);
    }
}

static void become_zombie(struct fj_worker *worker, struct fj_frame *frame)
{
    bool cut = frame->is_cut;
    /* Credit could arrive after the zombie's own end. The holder can bear that, since it still
     * counts the task that runs here as a child, but the taskgroup cannot. */
    if (cut) {
        frame->holder = &frame->group->frame;
        fj_add(&frame->holder->remote, FJ_ZOMBIE, seq_cst);
    } else {
        fj_frame_adjust(worker, frame->holder, FJ_ZOMBIE);
    }
    fj_store(&frame->open, false, relaxed);
    struct fj_frame *holder = add_remotely(worker, frame, frame->local - FJ_OPEN);
    if (holder) {
        fj_frame_adjust(worker, holder, -FJ_ZOMBIE);
        if (cut)
            fj_credit_settle(worker);
    }
}

void fj_frame_clean_inner(struct fj_worker *worker, struct fj_frame *outer)
{
    struct fj_frame *frame = outer->inner;
    if (frame->has_extras)
        drop_extras(worker, frame);
    if (fj_frame_descendants(frame) == 0) {
        fj_frame_reset(frame);
        return;
    }
    outer->inner = frame->inner;
    become_zombie(worker, frame);
    fj_frame_fold_if_large(outer);
    fj_heed_mark(worker);
}
