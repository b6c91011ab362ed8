/*   sleeper                                     waker
 *   1. raise the counts, set state (seq_cst)    1. make the change: set a word, or push a task
 *   2. fj_publish_by_force, if there are tasks  2. read the counts, then the sleepers' states
 *   3. look for the change                      3. CAS the state to awake
 *   4. wait until the state is awake            4. notify the sleeper's eventcount
 *
 * One of the two must see the other's first step. A waker that sets a word does both its first
 * steps with seq_cst. A push has no fence, since that would stall it for a cache miss: the
 * membarrier in the sleeper's step 2 stands in for one. While the arena is FJ_FENCED, there is no
 * membarrier, and pushes do fence. Clearing FJ_FENCED or FJ_NO_TASKS is a seq_cst change of the
 * word that holds the counts, so a sleeper that saw either bit is seen by all later pushes.
 *
 * The state is AWAKE, CALLED (woken to run a task), or sleeps << 2 | kind. The count of sleeps
 * makes a waker's CAS fail if the topic and phase that it read belong to an earlier sleep. Whoever
 * ends a sleep lowers the count in fj_arena.notices, so that a producer makes one system call a
 * sleeper.
 *
 * Each queued task wakes one idle sleeper if there is any, and otherwise every joining sleeper that
 * might start it. A sleeper that was CALLED but does not search afterwards passes the call on. */
#include "libfj/sched/sleep.h"

#include "libfj/base/tuning.h"
#include "libfj/os/os.h"
#include "libfj/sync/membarrier.h"

enum { AWAKE = 0, CALLED = 4, KIND = 3 };
enum kind { STARTS_NONE = 1, JOINING, IDLE };

/* So many fenced pushes by one worker are worth a thread that registers for membarrier. */
enum { MANY_FENCED_PUSHES = 2048 };

static uint64_t notice_of(uint32_t state)
{
    return (state & KIND) == IDLE      ? FJ_IDLE_SLEEPER
           : (state & KIND) == JOINING ? FJ_JOINING_SLEEPER
                                       : 0;
}

static bool end_sleep(struct fj_worker *worker, uint32_t state, uint32_t outcome)
{
    fj_jitter();
    if (!(state & KIND) || !fj_cas(&worker->sleeper.state, &state, outcome, seq_cst, seq_cst))
        return false;
    if (notice_of(state))
        fj_sub(&worker->arena->notices, notice_of(state), seq_cst);
    return true;
}

static bool wake(struct fj_worker *worker, uint32_t state, uint32_t outcome)
{
    if (!end_sleep(worker, state, outcome))
        return false;
    fj_eventcount_notify(&worker->sleeper.wakeup);
    return true;
}

void fj_wake_worker_slowly(struct fj_worker *worker)
{
    wake(worker, fj_load(&worker->sleeper.state, seq_cst), AWAKE);
}

void fj_wake_topic_slowly(struct fj_arena *arena, const struct fj_topic *topic, unsigned first,
                          unsigned end)
{
    for (unsigned i = first; i < end; i++) {
        struct fj_worker *worker = fj_arena_worker(arena, i);
        uint32_t state = fj_load(&worker->sleeper.state, seq_cst);
        if (fj_load(&worker->sleeper.topic, relaxed) == topic)
            wake(worker, state, AWAKE);
    }
}

bool fj_wake_idler(struct fj_arena *arena, uint64_t phase, unsigned from)
{
    if (fj_load(&arena->notices, seq_cst) % FJ_JOINING_SLEEPER == 0)
        return false;
    unsigned size = fj_arena_size(arena);
    for (unsigned i = 0; i < size; i++) {
        struct fj_worker *worker = fj_arena_worker(arena, (from + i) % size);
        uint32_t state = fj_load(&worker->sleeper.state, seq_cst);
        if ((state & KIND) == IDLE && fj_load(&worker->sleeper.phase, relaxed) == phase &&
            wake(worker, state, CALLED))
            return true;
    }
    return false;
}

static void wake_if_joining(struct fj_worker *worker)
{
    uint32_t state = fj_load(&worker->sleeper.state, seq_cst);
    if ((state & KIND) == JOINING)
        wake(worker, state, AWAKE);
}

void fj_wake_for_task(const struct fj_worker *holder, const struct fj_frame *parent,
                      const void *construct)
{
    struct fj_arena *arena = holder->arena;
    uint64_t notices = fj_load(&arena->notices, seq_cst);
    if (notices & FJ_NO_TASKS)
        notices = atomic_fetch_and(&arena->notices, ~FJ_NO_TASKS);
    if (fj_wake_idler(arena, fj_load(&holder->deque.phase, relaxed), holder->index) ||
        notices % FJ_NO_TASKS < FJ_JOINING_SLEEPER)
        return;
    if (parent)
        fj_each_possible_waiter(parent, construct, wake_if_joining);
    else
        for (unsigned i = fj_arena_size(arena); i-- > 0;)
            wake_if_joining(fj_arena_worker(arena, i));
}

void fj_announce_push(struct fj_worker *worker, const struct fj_frame *parent,
                      const void *construct)
{
    uint64_t notices = fj_load(&worker->arena->notices, relaxed);
    if (fj_deque_is_requested(&worker->deque) || notices % FJ_JOINING_SLEEPER)
        fj_deque_publish(&worker->deque);
    if (!notices)
        return;
    fj_fence();
    if (notices & FJ_FENCED) {
        if (fj_membarrier_is_ready() || worker->is_alone)
            atomic_fetch_and(&worker->arena->notices, ~FJ_FENCED);
        else if (++worker->fenced_pushes == MANY_FENCED_PUSHES)
            fj_membarrier_register_in_background();
    }
    fj_wake_for_task(worker, parent, construct);
}

/* For when a seccomp filter starts to refuse membarrier in mid-run. The owners that had stopped
 * fencing now start again, and their earlier stores are given ample time to become visible. */
static void return_to_fences(struct fj_arena *arena)
{
    atomic_fetch_or(&arena->notices, FJ_FENCED);
    fj_await_store_buffers();
}

static void force(struct fj_arena *arena)
{
    unsigned size = fj_arena_size(arena);
    bool needs_barrier = !(fj_load(&arena->notices, seq_cst) & FJ_FENCED);
    for (unsigned i = 0; i < size; i++)
        needs_barrier |= fj_deque_force_begin(&fj_arena_worker(arena, i)->deque);
    fj_jitter();
    if (needs_barrier && !fj_membarrier())
        return_to_fences(arena);
    fj_jitter();
    for (unsigned i = 0; i < size; i++)
        fj_deque_force_end(&fj_arena_worker(arena, i)->deque);
}

/* A round that begins after the call serves the caller too, whoever makes it. */
void fj_publish_by_force(struct fj_arena *arena)
{
    uint64_t begun = fj_load(&arena->forces, seq_cst);
    fj_lock_take(&arena->forcing);
    if (fj_cas(&arena->forces, &begun, begun + 1, seq_cst, seq_cst))
        force(arena);
    fj_lock_release(&arena->forcing);
}

void fj_sleep_announce(struct fj_worker *worker, enum fj_scope scope, struct fj_topic *topic)
{
    struct fj_sleeper *sleeper = &worker->sleeper;
    enum kind kind = scope == FJ_ANY_TASK ? IDLE : scope == FJ_NO_TASK ? STARTS_NONE : JOINING;
    uint32_t state = ++sleeper->sleeps << 2 | kind;
    fj_store(&sleeper->topic, topic, relaxed);
    fj_store(&sleeper->phase, worker->phase, relaxed);
    /* The counts rise first, so that a waker never lowers one below zero. */
    if (notice_of(state))
        fj_add(&worker->arena->notices, notice_of(state), seq_cst);
    if (topic)
        fj_add(&topic->sleepers, 1, seq_cst);
    fj_jitter();
    fj_swap(&sleeper->state, state, seq_cst);
    fj_fence(); /* so that the look in step 3 need not be seq_cst */
    fj_jitter();
}

static bool is_awake(const void *sleeper)
{
    return !(fj_load(&((const struct fj_sleeper *)sleeper)->state, seq_cst) & KIND);
}

void fj_sleep(struct fj_worker *worker, uint64_t deadline)
{
    fj_eventcount_sleep(&worker->sleeper.wakeup, is_awake, &worker->sleeper, deadline);
}

bool fj_sleep_end(struct fj_worker *worker, struct fj_topic *topic)
{
    end_sleep(worker, fj_load(&worker->sleeper.state, seq_cst), AWAKE);
    if (topic)
        fj_sub(&topic->sleepers, 1, relaxed);
    return fj_swap(&worker->sleeper.state, AWAKE, acquire) == CALLED;
}
