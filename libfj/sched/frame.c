#include "libfj/sched/frame.h"

#include "libfj/sched/depend.h"
#include "libfj/sched/sleep.h"

#include <string.h>

/* At every so many levels, a remnant leaves its holder for its group. Otherwise a chain of tasks
 * that each start the next would keep all their frames. */
enum { CUT_DEPTH = 64 };

/* So many tiny tasks make hauls that are worth their cache misses. */
enum { MANY_SIBLINGS = 512 };

_Static_assert(sizeof(struct fj_frame) == FJ_SMALLEST_BLOCK, "frames use block class 0");

static uint64_t next_stamp(struct fj_worker *worker)
{
    return worker->stamp += (uint64_t)1 << FJ_WORKER_BITS;
}

static void begin(struct fj_worker *worker, struct fj_frame *frame, struct fj_frame *holder)
{
    frame->phase = worker->phase;
    frame->owner = worker;
    frame->local = 0;
    atomic_init(&frame->remote, FJ_OPEN);
    frame->holder = holder;
    frame->accesses = NULL;
    frame->own_context = NULL;
    frame->open = true;
    atomic_init(&frame->events, 0);
    /* Siblings may be all the work there is, so a few are not enough unless older tasks wait too.
     */
    bool has_elders = fj_deque_size(&worker->deque) >= worker->enough;
    frame->enough = (unsigned)(has_elders ? worker->enough : FJ_MAX(worker->mark, MANY_SIBLINGS));
    worker->running = (uintptr_t)frame;
}

struct fj_frame *fj_frame_open(struct fj_worker *worker)
{
    struct fj_frame *holder = fj_nearest_frame(worker);
    struct fj_frame *frame = fj_block_take(&worker->blocks, 0, 0);
    /* This worker's entry moves to the front. If it has none, the oldest entry drops out. */
    memcpy(frame->lineage, holder->lineage, sizeof frame->lineage);
    for (unsigned i = 1; i < FJ_LINEAGE && fj_stamp_worker(holder->lineage[i - 1]) != worker->index;
         i++)
        frame->lineage[i] = holder->lineage[i - 1];
    frame->lineage[0] = next_stamp(worker);
    frame->group = holder->group;
    frame->depth = holder->depth + 1;
    frame->task = frame;
    begin(worker, frame, holder);
    return frame;
}

void fj_group_open(struct fj_worker *worker, struct fj_frame *group)
{
    struct fj_frame *holder = fj_own_frame(worker);
    memcpy(group->lineage, holder->lineage, sizeof group->lineage);
    group->group = group;
    group->depth = 0;
    group->task = holder->task;
    begin(worker, group, holder);
}

void fj_root_open(struct fj_worker *worker, struct fj_frame *root)
{
    uint64_t stamp = next_stamp(worker);
    for (unsigned i = 0; i < FJ_LINEAGE; i++)
        root->lineage[i] = stamp;
    root->group = root->task = root;
    begin(worker, root, NULL);
}

/* A context is kept in a block that starts with its size. */
struct context {
    size_t size;
    _Alignas(max_align_t) char bytes[];
};

void *fj_own_context(struct fj_worker *worker, const void *inherited, size_t size)
{
    struct fj_frame *frame = fj_own_frame(worker)->task;
    if (!frame->own_context) {
        struct context *context = fj_block_take_sized(&worker->blocks, sizeof *context + size);
        context->size = sizeof *context + size;
        frame->own_context = context;
        frame->outer_context = worker->context;
        worker->context = memcpy(context->bytes, inherited, size);
    }
    return worker->context;
}

static void drop_belongings(struct fj_worker *worker, struct fj_frame *frame)
{
    struct context *context = frame->own_context;
    if (frame->accesses)
        fj_accesses_forget(worker, frame);
    if (context) {
        worker->context = frame->outer_context;
        fj_block_give_sized(&worker->blocks, context, context->size);
    }
}

void fj_root_close(struct fj_worker *worker, struct fj_frame *root)
{
    FJ_ASSERT(fj_frame_descendants(root) == 0);
    drop_belongings(worker, root);
}

/* Adds AMOUNT to a frame that is foreign or closed. Returns its holder if that was the end of it.
 */
static struct fj_frame *add_remotely(struct fj_worker *worker, struct fj_frame *frame,
                                     int64_t amount)
{
    struct fj_worker *owner = frame->owner; /* after the addition, the frame may be gone */
    fj_jitter();
    if (fj_add(&frame->remote, amount, seq_cst) + amount != 0) {
        fj_wake_worker(owner);
        return NULL;
    }
    struct fj_frame *holder = frame->holder;
    fj_block_give(&worker->blocks, &owner->blocks, 0, frame);
    return holder;
}

void fj_credit_apply(struct fj_worker *worker)
{
    struct fj_frame *frame = worker->credit.frame;
    int64_t amount = worker->credit.amount;
    worker->credit.frame = NULL;
    for (; frame; amount = -FJ_REMNANT) {
        if (frame->owner == worker && frame->open) {
            frame->local += amount;
            return;
        }
        frame = add_remotely(worker, frame, amount);
    }
}

static FJ_NOINLINE void become_remnant(struct fj_worker *worker, struct fj_frame *frame)
{
    bool cut = frame->depth % CUT_DEPTH == 0;
    /* Credit could arrive after the remnant's own end. The holder can bear that, since it still
     * counts the task that runs here as a child, but the group cannot. */
    if (cut) {
        frame->holder = frame->group;
        fj_add(&frame->holder->remote, FJ_REMNANT, acq_rel);
    } else {
        fj_frame_adjust(worker, frame->holder, FJ_REMNANT);
    }
    frame->open = false;
    struct fj_frame *holder = add_remotely(worker, frame, frame->local - FJ_OPEN);
    if (holder) {
        fj_frame_adjust(worker, holder, -FJ_REMNANT);
        if (cut)
            fj_credit_settle(worker);
    }
}

void fj_frame_close(struct fj_worker *worker)
{
    struct fj_frame *frame = (struct fj_frame *)worker->running;
    FJ_ASSERT(frame->task == frame && frame->owner == worker);
    worker->running = (uintptr_t)frame->holder | FJ_BARE;
    drop_belongings(worker, frame);
    if (FJ_LIKELY(fj_frame_descendants(frame) == 0))
        fj_block_give(&worker->blocks, &worker->blocks, 0, frame);
    else
        become_remnant(worker, frame);
}

bool fj_frame_descends(const struct fj_frame *parent, const struct fj_frame *frame)
{
    if (parent->lineage[0] == frame->lineage[0] || parent->group == frame)
        return true;
    /* libgomp starts no other task here, so a program may hold a lock that those tasks take. */
    if (fj_holds_lock(frame->owner))
        return false;
    for (unsigned i = 0; i < FJ_LINEAGE; i++) {
        uint64_t later_by = parent->lineage[i] - frame->lineage[0];
        if (fj_stamp_worker(later_by) == 0)
            return (int64_t)later_by >= 0;
    }
    return false;
}
