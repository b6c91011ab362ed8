/* A waiter spins, yields now and then, and after its patience has run out, sleeps. Each yield also
 * shows who else wants this CPU:
 *
 * - Nobody, if it returns at once. The thread spins longer before the next.
 * - A member of the same group, which may be the very thread awaited. Spinning is then useless. If
 *   the group has CPUs enough, the waiter sleeps now and then, since Linux looks for an idle CPU
 *   when it wakes a thread, and takes many milliseconds to part two that keep running.
 * - Anybody else. A short spin remains, since a group whose members run at the same moments gets
 *   far more done than one that yields at every wait.
 * - Somebody who keeps it for a whole time slice, again and again. Linux lets a woken sleeper
 *   preempt such a thread, but not a yielder, so for a while the waiter sleeps where it would have
 *   yielded. Not so in a crowded group with tasks: that thread is making them, and would wake a
 *   sleeper for each. */
#include "libfj/sync/backoff.h"

#include "libfj/base/tuning.h"
#include "libfj/os/locality.h"
#include "libfj/os/os.h"

enum {
    STEPS_PER_CLOCK_READ = 8,
    LOST_SLICES = 3, /* in a row; two are common while groups take turns at all the CPUs */
    SLICES_WITHOUT_YIELDS = 16,
    SHARED_YIELDS_PER_SLEEP = 64,
    YIELDS_BEFORE_NAPS = 64,
};

static _Atomic int64_t patience = FJ_PATIENCE_NS;

void fj_backoff_set_patience(int64_t patience_ns)
{
    fj_store(&patience, patience_ns < 0 ? FJ_PATIENCE_NS : patience_ns, relaxed);
}

/* Yields, and returns whether another of the group yielded this CPU meanwhile. */
static bool yield_in_group(const void *group, unsigned member)
{
    /* Who last yielded each CPU, for a few groups. Only that CPU touches its line. */
    static _Alignas(64) _Atomic uint32_t last_to_yield[1024][16];
    uint32_t name = (uint32_t)(fj_hash(group) >> 48), mark = name << 16 | member;
    _Atomic uint32_t *last = &last_to_yield[fj_cpu() % FJ_LENGTH(last_to_yield)][name % 16];
    fj_store(last, mark, relaxed);
    fj_os_yield();
    uint32_t difference = fj_load(last, relaxed) ^ mark;
    return difference != 0 && difference >> 16 == 0;
}

/* Returns the time since the last reading. Tools such as faketime stop the clock or turn it back,
 * so each reading counts for a little, and the wait still ends in sleep. */
static uint64_t read_clock(struct fj_backoff *backoff)
{
    uint64_t now = fj_os_now();
    int64_t passed = backoff->now ? (int64_t)(now - backoff->now) : 0;
    backoff->now = now;
    backoff->waited += FJ_MAX(passed, FJ_LEAST_STEP_NS);
    return (uint64_t)FJ_MAX(passed, 0);
}

static void yield(struct fj_backoff *backoff, struct fj_thread_waiting *history)
{
    uint64_t before = backoff->now;
    history->shares_cpu = false;
    if (backoff->group && history->spin_ns == 0 && !backoff->crowded)
        history->shares_cpu = yield_in_group(backoff->group, backoff->member);
    else
        fj_os_yield();
    backoff->yields++;
    uint64_t away = read_clock(backoff);
    if (away == 0) /* the clock has stopped, and the yield may have let many others run */
        backoff->waited += FJ_MOST_SPIN_NS;
    bool was_idle = away < FJ_IDLE_YIELD_NS && !history->shares_cpu;
    history->spin_ns = was_idle ? FJ_MIN(2 * history->spin_ns + 1000, FJ_MOST_SPIN_NS) : 0;
    if (away > FJ_TIME_SLICE_NS) {
        uint64_t since = FJ_MAX(history->regained_cpu_at, history->avoid_yields_until);
        history->lost_slices = before - since < away / 4 ? history->lost_slices + 1 : 1;
        if (history->lost_slices >= LOST_SLICES)
            history->avoid_yields_until = backoff->now + SLICES_WITHOUT_YIELDS * away;
        history->regained_cpu_at = backoff->now;
    }
}

bool fj_backoff_step(struct fj_backoff *backoff)
{
    int64_t limit = fj_load(&patience, relaxed);
    bool spins = !backoff->crowded && fj_backoff_may_spin();
    if (++backoff->steps % STEPS_PER_CLOCK_READ != 0 && spins) {
        fj_os_relax();
        return limit > 0;
    }
    /* A lock may be taken inside malloc, so a thread with no record does not get one here. */
    struct fj_thread_waiting none = {0};
    struct fj_thread_waiting *history = fj_thread_is_attached() ? &fj_self->waiting : &none;
    if (!backoff->waited)
        backoff->next_yield = FJ_LEAST_SPIN_NS + history->spin_ns;
    read_clock(backoff);
    if (backoff->waited >= limit)
        return false;
    if (spins && backoff->waited < backoff->next_yield)
        return true;
    if (limit == FJ_PATIENCE_NS) {
        if (backoff->now < history->avoid_yields_until && !(backoff->crowded && backoff->has_work))
            return spins && backoff->waited < FJ_WAKE_AND_ANSWER_NS;
        if (history->shares_cpu && history->shared_yields++ % SHARED_YIELDS_PER_SLEEP == 0)
            return false;
    }
    yield(backoff, history);
    backoff->next_yield = backoff->waited + history->spin_ns;
    return true;
}

/* The other party may have lost its CPU, and a crowd of nappers would keep preempting it, so even
 * an impatient waiter yields first. It naps in the end, as the other may have a lower real-time
 * priority. */
void fj_backoff_unsignalled(struct fj_backoff *backoff)
{
    _Atomic uint32_t never_woken = 0;
    if (fj_backoff_step(backoff) || backoff->steps <= 16 * STEPS_PER_CLOCK_READ)
        return;
    if (fj_load(&patience, relaxed) < FJ_PATIENCE_NS && backoff->yields++ < YIELDS_BEFORE_NAPS)
        fj_os_yield();
    else
        fj_os_sleep(&never_woken, 0, FJ_WAKE_AND_ANSWER_NS);
}
