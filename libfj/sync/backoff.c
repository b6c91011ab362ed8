/* A waiter spins, yields now and then, and after its patience has run out, sleeps. Each yield also
 * shows who else wants this CPU:
 *
 * - Nobody, if it returns at once. The thread spins longer before the next.
 * - A member of the same company, which may be the very thread awaited. Spinning is then useless.
 * - Anybody else. A short spin remains, since a company whose members run at the same moments gets
 *   far more done than one that yields at every wait.
 * - Somebody who keeps it for a whole time slice, again and again. Linux lets a woken sleeper
 * preempt such a thread, but not a yielder, so for a while the waiter sleeps where it would have
 * yielded. Not so in a crowded company with tasks: that thread is making them, and would wake a
 * sleeper for each. */
#include "libfj/sync/backoff.h"

#include "libfj/base/thread.h"
#include "libfj/os/machine.h"
#include "libfj/os/os.h"

enum {
    DEFAULT_PATIENCE_NS = 3000000,
    LEAST_SPIN_NS = 5000,
    MOST_SPIN_NS = 32000,
    SPIN_BEFORE_EARLY_SLEEP_NS = 50000, /* long enough for a sleeping teammate to wake and answer */
    IDLE_YIELD_NS = 1200,
    TIME_SLICE_NS = 500000,
    SHUN_FACTOR = 16,
    STEPS_PER_CLOCK_READ = 8,
    UNSIGNALLED_NAP_NS = 50000,
};

static _Atomic int64_t patience = DEFAULT_PATIENCE_NS;

void fj_backoff_set_patience(int64_t patience_ns)
{
    fj_store(&patience, patience_ns < 0 ? DEFAULT_PATIENCE_NS : patience_ns, relaxed);
}

/* Yields, and returns whether another of the company yielded this CPU meanwhile. */
static bool yield_in_company(const void *company, unsigned member)
{
    /* Who last yielded each CPU, for a few companies. Only that CPU touches its line. */
    static _Alignas(64) _Atomic uint32_t last_to_yield[1024][16];
    unsigned cpu = 0, node;
    fj_os_current_cpu(&cpu, &node);
    uint32_t name = (uint32_t)(fj_hash(company) >> 48), mark = name << 16 | member;
    _Atomic uint32_t *last = &last_to_yield[cpu % FJ_LENGTH(last_to_yield)][name % 16];
    fj_store(last, mark, relaxed);
    fj_os_yield();
    uint32_t difference = fj_load(last, relaxed) ^ mark;
    return difference != 0 && difference >> 16 == 0;
}

static void yield(struct fj_backoff *backoff, struct fj_thread *thread)
{
    uint64_t before = backoff->now;
    thread->waiting.shares_cpu = false;
    if (backoff->company && thread->waiting.spin_ns == 0 && !backoff->crowded)
        thread->waiting.shares_cpu = yield_in_company(backoff->company, backoff->member);
    else
        fj_os_yield();
    backoff->now = fj_os_now();
    backoff->yields++;
    uint64_t away = backoff->now - before;
    thread->waiting.spin_ns =
        away < IDLE_YIELD_NS ? FJ_MIN(2 * thread->waiting.spin_ns + 1000, MOST_SPIN_NS) : 0;
    if (away > TIME_SLICE_NS) {
        if (before - thread->waiting.regained_cpu_at < away / 4)
            thread->waiting.shun_yields_until = backoff->now + SHUN_FACTOR * away;
        thread->waiting.regained_cpu_at = backoff->now;
    }
}

bool fj_backoff_step(struct fj_backoff *backoff)
{
    int64_t limit = fj_load(&patience, relaxed);
    bool spins = !backoff->crowded && !fj_self->waiting.shares_cpu;
    if (++backoff->steps % STEPS_PER_CLOCK_READ != 0 && spins) {
        fj_os_relax();
        return limit > 0;
    }
    struct fj_thread *thread = fj_thread_attach();
    backoff->now = fj_os_now();
    if (!backoff->began) {
        backoff->began = backoff->now;
        backoff->next_yield = backoff->now + LEAST_SPIN_NS + thread->waiting.spin_ns;
    }
    int64_t waited = (int64_t)(backoff->now - backoff->began);
    if (waited >= limit)
        return false;
    if (spins && backoff->now < backoff->next_yield)
        return true;
    if (backoff->now < thread->waiting.shun_yields_until && limit == DEFAULT_PATIENCE_NS &&
        !(backoff->crowded && backoff->has_work))
        return spins && waited < SPIN_BEFORE_EARLY_SLEEP_NS;
    yield(backoff, thread);
    backoff->next_yield = backoff->now + thread->waiting.spin_ns;
    return true;
}

void fj_backoff_unsignalled(struct fj_backoff *backoff)
{
    _Atomic uint32_t never_woken = 0;
    if (!fj_backoff_step(backoff) && backoff->steps > 16 * STEPS_PER_CLOCK_READ)
        fj_os_sleep(&never_woken, 0, UNSIGNALLED_NAP_NS);
}
