#include "libfj/sched/throttle.h"

#include "libfj/base/tuning.h"
#include "libfj/sched/wait.h"

#include <limits.h>

enum {
    /* A report usually leaves this balance, from which a tree of tasks rarely strays far enough for
       another. */
    USUAL_BALANCE = 8,
    REVIEW_EVERY = 32,
    /* With so many unfinished children, a graph has enough look-ahead, and still fits in a cache.
     */
    LEAST_WINDOW = 4096,
    WINDOW_PER_WORKER = 256,
    CAP_BYTES = 32 << 20,
    CAP_BYTES_PER_WORKER = 256 << 10,
};

void fj_throttle_reset(struct fj_worker *worker)
{
    int quota = worker->is_alone ? FJ_MARK_PER_WORKER + 1 : FJ_MOST_AHEAD;
    int size = (int)fj_load(&worker->arena->size, relaxed);
    worker->throttle = (struct fj_throttle){
        .quota = quota,
        .most_quota = quota + FJ_MOST_BEHIND,
        .raised_mark = worker->is_alone ? INT_MIN : (FJ_MARK_PER_WORKER + FJ_MOST_BEHIND) * size};
}

void fj_throttle_report(struct fj_worker *worker)
{
    struct fj_throttle *throttle = &worker->throttle;
    if (worker->is_alone)
        return;
    int trend = fj_has_quota(worker) ? -1 : 1, balance = USUAL_BALANCE;
    /* A producer or a consumer will go on in the same direction. */
    if (trend == throttle->trend)
        balance = trend > 0 ? -FJ_MOST_BEHIND + USUAL_BALANCE : FJ_MOST_AHEAD - USUAL_BALANCE;
    fj_add(&worker->arena->outstanding, fj_balance(worker) - balance, relaxed);
    throttle->trend = trend;
    throttle->most_quota = FJ_MOST_AHEAD + FJ_MOST_BEHIND;
    throttle->quota = FJ_MOST_AHEAD - balance;
    fj_frame_fold_if_large(worker->frame);
}

/* In tasks of SIZE bytes, each with EXTRA more. */
static int64_t cap(const struct fj_worker *worker, size_t size, size_t extra)
{
    size_t bytes = CAP_BYTES + (size_t)CAP_BYTES_PER_WORKER * fj_arena_size(worker->arena);
    size_t each = fj_block_size(sizeof(struct fj_task) + size) + extra;
    return FJ_MAX((int64_t)(bytes / each), 2 * fj_mark(worker));
}

bool fj_is_past_cap(const struct fj_worker *worker, size_t size)
{
    size_t place_in_queue = worker->is_alone ? FJ_SMALLEST_BLOCK : sizeof(struct fj_task *);
    return fj_outstanding(worker) > cap(worker, size, place_in_queue);
}

static bool has_at_most(const void *frame, uint64_t children)
{
    return fj_frame_children(frame) <= children;
}

/* A maker that runs its children keeps the graph in its cache, and is no loss if everybody is busy.
 * But a child may be waiting for its maker, so it does that only while the graph is seen to move.
 */
static bool should_help(struct fj_worker *worker, struct fj_frame *frame)
{
    struct fj_arena *arena = worker->arena;
    uint64_t remote = fj_load(&frame->remote, relaxed), seen = frame->seen_remote;
    frame->seen_remote = remote;
    if (fj_load(&arena->has_idle_worker, relaxed)) {
        fj_store(&arena->has_idle_worker, false, relaxed);
        return false;
    }
    return seen && remote != seen && fj_load(&arena->notices, relaxed) % FJ_JOINING_SLEEPER == 0;
}

static void help_until(struct fj_worker *worker, uint64_t children)
{
    while (!has_at_most(worker->frame, children) && fj_help(worker, FJ_CHILDREN))
        continue;
}

/* libgomp has no cap, so the children may be waiting for their maker to go on. If none ends in
 * time, the cap doubles. */
static void wait_at_cap(struct fj_worker *worker, uint64_t goal)
{
    struct fj_frame *frame = worker->frame;
    uint32_t children = fj_frame_children(frame);
    bool locked = fj_holds_lock(worker); /* any child may want that lock, so it runs none */
    /* The maker may be the one who must bring an event about. */
    if (fj_load(&frame->task_frame->events, relaxed) > 0) {
        if (!locked)
            help_until(worker, goal);
        return;
    }
    if (!locked || fj_arena_size(worker->arena) > 1)
        fj_wait(worker,
                &(struct fj_wait){has_at_most, frame, goal, locked ? FJ_NO_TASK : FJ_CHILDREN,
                                  .deadline = fj_os_now() + FJ_STALL_NS});
    if (fj_frame_children(frame) == children && children > goal)
        worker->throttle.stalls++;
}

static uint32_t window(const struct fj_worker *worker)
{
    return FJ_MAX(LEAST_WINDOW, WINDOW_PER_WORKER * fj_arena_size(worker->arena));
}

static int64_t most_children(const struct fj_worker *worker, size_t size)
{
    return cap(worker, size, FJ_SMALLEST_BLOCK) << worker->throttle.stalls;
}

enum fj_throttling fj_throttle_review(struct fj_worker *worker, size_t size)
{
    struct fj_frame *frame = worker->frame;
    int64_t most = most_children(worker, size);
    worker->throttle.next_review = REVIEW_EVERY;
    /* `local` is an upper bound that costs no cache miss. */
    if ((uint32_t)frame->local / FJ_CHILD <= (uint64_t)FJ_MIN(window(worker), most))
        return FJ_GO_ON;
    uint32_t children = fj_frame_children(frame);
    if (children > most)
        return FJ_AWAIT_CHILDREN;
    if (children > window(worker))
        return !fj_holds_lock(worker) && should_help(worker, frame) ? FJ_HELP_CHILDREN : FJ_GO_ON;
    fj_frame_fold(frame);
    frame->seen_remote = FJ_OPEN;
    return FJ_GO_ON;
}

void fj_throttle(struct fj_worker *worker, size_t size, enum fj_throttling how)
{
    if (how == FJ_HELP_CHILDREN)
        help_until(worker, window(worker) / 8 * 7);
    else
        wait_at_cap(worker, (uint64_t)most_children(worker, size) / 8 * 7);
}
