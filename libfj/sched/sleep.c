/*   sleeper                                        waker
 *   1. announce: set bed.state, raise the counts   1. make the change (queue a task, set a word)
 *   2. look for the change                         2. read the counts, then the beds
 *   3. nap on bed.state; go to 2 until woken       3. CAS bed.state to awake, futex wake
 *
 * One of the two must see the other's first step. The sleeper's steps are seq_cst. So are the
 * wakers' where step 1 is a read-modify-write anyway. But a fence after each push would stall it
 * for a cache miss, so there the change may still be in a store buffer while the sleeper looks.
 * That is why a sleeper looks again after each nap. The naps grow eightfold, so an idle thread soon
 * costs nothing. (membarrier would close the same gap, but interrupts every running thread for each
 * sleeper, and registering for it takes milliseconds.) A checked build fences every waker and never
 * looks again, so that a missing wake-up shows as a hang.
 *
 * bed.state is AWAKE, CALLED (woken to run a task), or sleeps << 2 | scope. The count of sleeps
 * makes a waker's CAS fail if the topic and phase that it read belong to an earlier sleep. Whoever
 * ends a sleep lowers the count in fj_arena.notices, so that a producer makes one system call a
 * sleeper.
 *
 * Each queued task wakes one idle sleeper if there is any, and otherwise every choosy sleeper that
 * might start it. A sleeper that was CALLED but does not search afterwards passes the call on. */
#include "libfj/sched/sleep.h"

#include "libfj/os/os.h"
#include "libfj/sched/frame.h"
#include "libfj/sync/backoff.h"

enum { AWAKE = 0, CALLED = 4, SCOPE_MASK = 3 };

static uint64_t notice_of(uint32_t state)
{
    uint32_t scope = state & SCOPE_MASK;
    return scope == FJ_ANY_TASK ? FJ_IDLE_SLEEPER : scope == FJ_DESCENDANTS ? FJ_CHOOSY_SLEEPER : 0;
}

static bool end_sleep(struct fj_worker *worker, uint32_t state, uint32_t outcome)
{
    fj_jitter();
    if (!(state & SCOPE_MASK) || !fj_cas(&worker->bed.state, &state, outcome, seq_cst, seq_cst))
        return false;
    if (notice_of(state))
        fj_sub(&worker->arena->notices, notice_of(state), seq_cst);
    return true;
}

static bool wake(struct fj_worker *worker, uint32_t state, uint32_t outcome)
{
    if (!end_sleep(worker, state, outcome))
        return false;
    fj_jitter();
    fj_os_wake(&worker->bed.state, 1);
    return true;
}

void fj_wake_worker_slowly(struct fj_worker *worker)
{
    wake(worker, fj_load(&worker->bed.state, seq_cst), AWAKE);
}

void fj_wake_topic_slowly(struct fj_arena *arena, const struct fj_topic *topic, unsigned first,
                          unsigned end)
{
    for (unsigned i = first; i < end; i++) {
        struct fj_worker *worker = fj_arena_worker(arena, i);
        uint32_t state = fj_load(&worker->bed.state, seq_cst);
        if (fj_load(&worker->bed.topic, relaxed) == topic)
            wake(worker, state, AWAKE);
    }
}

bool fj_wake_idler(struct fj_arena *arena, uint64_t phase, unsigned from)
{
    if (fj_load(&arena->notices, seq_cst) % FJ_CHOOSY_SLEEPER == 0)
        return false;
    unsigned size = fj_arena_size(arena);
    for (unsigned i = 0; i < size; i++) {
        struct fj_worker *worker = fj_arena_worker(arena, (from + i) % size);
        uint32_t state = fj_load(&worker->bed.state, seq_cst);
        if ((state & SCOPE_MASK) == FJ_ANY_TASK && fj_load(&worker->bed.phase, relaxed) == phase &&
            wake(worker, state, CALLED))
            return true;
    }
    return false;
}

static void wake_if_choosy(struct fj_worker *worker)
{
    uint32_t state = fj_load(&worker->bed.state, seq_cst);
    if ((state & SCOPE_MASK) == FJ_DESCENDANTS)
        wake(worker, state, AWAKE);
}

void fj_wake_for_task_slowly(const struct fj_worker *holder, const struct fj_frame *parent)
{
    struct fj_arena *arena = holder->arena;
    uint64_t notices = fj_load(&arena->notices, seq_cst);
    if (notices & FJ_NO_TASKS)
        notices = atomic_fetch_and(&arena->notices, ~FJ_NO_TASKS);
    if (fj_wake_idler(arena, parent ? parent->phase : holder->phase, holder->index) ||
        notices % FJ_NO_TASKS < FJ_CHOOSY_SLEEPER)
        return;
    if (!parent) {
        for (unsigned i = fj_arena_size(arena); i-- > 0;)
            wake_if_choosy(fj_arena_worker(arena, i));
        return;
    }
    for (unsigned i = 0; i < FJ_LINEAGE; i++)
        wake_if_choosy(fj_arena_worker(arena, fj_stamp_worker(parent->lineage[i])));
    wake_if_choosy(parent->group->owner);
}

void fj_sleep_announce(struct fj_worker *worker, enum fj_scope scope, struct fj_topic *topic)
{
    struct fj_bed *bed = &worker->bed;
    uint32_t state = ++bed->sleeps << 2 | scope;
    fj_store(&bed->topic, topic, relaxed);
    fj_store(&bed->phase, worker->phase, relaxed);
    /* The counts rise first, so that a waker never lowers one below zero. */
    if (notice_of(state))
        fj_add(&worker->arena->notices, notice_of(state), seq_cst);
    if (topic)
        fj_add(&topic->sleepers, 1, seq_cst);
    fj_jitter();
    fj_swap(&bed->state, state, seq_cst);
    fj_jitter();
}

bool fj_sleep_nap(struct fj_worker *worker, unsigned naps, uint64_t deadline)
{
#ifdef FJ_CHECKED
    uint64_t length = FJ_FOREVER;
    (void)naps;
#else
    uint64_t length = fj_nap_length(naps);
#endif
    if (deadline) {
        uint64_t now = fj_os_now();
        length = FJ_MIN(length, deadline > now ? deadline - now : 0);
    }
    uint32_t state = fj_load(&worker->bed.state, acquire);
    if (state & SCOPE_MASK)
        fj_os_sleep(&worker->bed.state, state, length);
    return !(fj_load(&worker->bed.state, acquire) & SCOPE_MASK);
}

bool fj_sleep_end(struct fj_worker *worker, struct fj_topic *topic)
{
    end_sleep(worker, fj_load(&worker->bed.state, seq_cst), AWAKE);
    if (topic)
        fj_sub(&topic->sleepers, 1, relaxed);
    return fj_swap(&worker->bed.state, AWAKE, acquire) == CALLED;
}
