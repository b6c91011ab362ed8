/* A worker arrives only when its own tasks have no descendants left. Every task in the arena thus
 * belongs to somebody who has not arrived, and no shared count of tasks is needed.
 *
 * Sleepers are woken down a tree. A child announces its sleep and then looks at the round. Its
 * parent sees the round end and then looks for sleepers. All four steps are seq_cst, so a child
 * that missed the end is seen. The last to arrive wakes worker 0, the top of that tree. */
#include "libfj/sched/barrier.h"

#include "libfj/sched/arena.h"
#include "libfj/sched/wait.h"
#include "libfj/sync/backoff.h"

/* Most waits end within so many, and these cost less than fj_wait's. */
enum { QUICK_LOOKS = 32 };

/* A woken thread takes several times longer to start than its waker takes to wake the next. So the
 * quickest tree is lopsided: at each step, the oldest 1 / WAKE_LAG of the workers wake one each. */
enum { WAKE_LAG = 4 };

void fj_wake_children(struct fj_arena *arena, unsigned index, unsigned size)
{
    for (unsigned first = 1, wakers; first + index < size; first += wakers) {
        wakers = FJ_MAX(first / WAKE_LAG, 1);
        if (index < wakers)
            fj_wake_worker(fj_arena_worker(arena, first + index));
    }
}

void fj_barrier_reset(struct fj_barrier *barrier, const struct fj_arena *arena)
{
    if (fj_barrier_is_broken(barrier)) {
        fj_tree_clear(&barrier->tree);
        fj_store(&barrier->broken, false, relaxed);
    }
    fj_tree_resize(&barrier->tree, fj_arena_size(arena), !fj_arena_is_crowded(arena));
}

void fj_barrier_destroy(struct fj_barrier *barrier)
{
    fj_tree_destroy(&barrier->tree);
}

static bool may_leave(const void *subject, uint64_t round)
{
    const struct fj_barrier *barrier = subject;
    return fj_tree_has_passed(&barrier->tree, (uint32_t)round) || fj_barrier_is_broken(barrier);
}

static bool await_round(struct fj_barrier *barrier, struct fj_worker *worker, uint32_t round)
{
    if (!fj_arena_is_crowded(worker->arena) && fj_backoff_may_spin())
        for (int i = 0; i < QUICK_LOOKS; i++, fj_os_relax())
            if (fj_tree_has_passed(&barrier->tree, round))
                return true;
    fj_wait(worker,
            &(struct fj_wait){may_leave, barrier, round, FJ_ANY_TASK, .topic = &barrier->topic});
    return fj_tree_has_passed(&barrier->tree, round);
}

static FJ_NOINLINE void wake_sleepers(struct fj_worker *worker, unsigned size, bool was_last)
{
    if (was_last && worker->index > 0) {
        fj_wake_worker(fj_arena_worker(worker->arena, 0));
        fj_wake_children(worker->arena, 0, size); /* sooner than worker 0 can */
    }
    fj_wake_children(worker->arena, worker->index, size);
}

bool fj_barrier_pass(struct fj_barrier *barrier, struct fj_worker *worker)
{
    fj_wait_for_descendants(worker);
    if (fj_barrier_is_broken(barrier))
        return false;
    uint32_t round;
    bool is_last = fj_tree_arrive(&barrier->tree, worker->index, &round);
    if (!is_last && !await_round(barrier, worker, round))
        return false;
    fj_jitter();
    if (FJ_UNLIKELY(fj_load(&barrier->topic.sleepers, seq_cst)))
        wake_sleepers(worker, barrier->tree.size, is_last);
    fj_worker_set_phase(worker, worker->phase + 1);
    return true;
}

void fj_barrier_break(struct fj_barrier *barrier, struct fj_arena *arena)
{
    fj_swap(&barrier->broken, true, seq_cst);
    for (unsigned i = fj_arena_size(arena); i-- > 0;)
        fj_wake_worker(fj_arena_worker(arena, i));
}

void fj_gather_report(struct fj_barrier *gather, struct fj_worker *worker)
{
    if (fj_tree_arrive(&gather->tree, worker->index, NULL))
        fj_wake_topic(worker->arena, &gather->topic, 0, 1);
}

void fj_gather_wait(struct fj_barrier *gather, struct fj_worker *worker)
{
    uint32_t round;
    if (!fj_tree_arrive(&gather->tree, 0, &round))
        await_round(gather, worker, round);
}
