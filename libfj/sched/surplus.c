#include "libfj/sched/surplus.h"

#include "libfj/sched/wait.h"

enum { FIRST_STALL_NS = 1000000000, FIRST_LOCKED_STALL_NS = 5000000 };

static bool has_at_most(const void *frame, uint64_t children)
{
    return (uint32_t)fj_frame_descendants(frame) <= children;
}

void fj_throttle_slowly(struct fj_worker *worker)
{
    struct fj_frame *frame = fj_nearest_frame(worker);
    uint32_t children = (uint32_t)fj_frame_descendants(frame), goal = worker->window / 8 * 7;
    bool locked = fj_holds_lock(worker); /* any child may want that lock, so it runs none */
    /* The maker may be the one who must bring an event about, so it helps but does not wait. */
    if (fj_load(&frame->task->events, relaxed) > 0) {
        while (!locked && !has_at_most(frame, goal) && fj_help(worker))
            continue;
        return;
    }
    /* libgomp has no window, so a child may be waiting for its maker to go on. If none ends in
     * time, the window widens, and so does the time. */
    uint64_t stall_ns = (uint64_t)(locked ? FIRST_LOCKED_STALL_NS : FIRST_STALL_NS)
                        << worker->stalls;
    struct fj_wait wait = {has_at_most, frame,
                           goal,        locked ? FJ_NO_TASK : FJ_DESCENDANTS,
                           NULL,        fj_os_now() + stall_ns};
    if (!locked || fj_arena_size(worker->arena) > 1)
        fj_wait(worker, &wait);
    if (!has_at_most(frame, children - 1) && worker->window < UINT32_MAX / 4) {
        worker->window *= 4;
        worker->stalls++;
    }
}
