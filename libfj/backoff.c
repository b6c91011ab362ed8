/* A waiter spins, yields now and then, and after its patience has run out, sleeps.
 *
 * Each yield also shows whether anybody else wants this CPU. If it returns at once, nobody does,
 * and the thread spins longer before the next. If another thread ran, it spins only briefly. If
 * that thread kept the CPU for a whole time slice, yields are a bad bargain, since Linux lets a
 * woken sleeper preempt such a thread, but not a yielder: for a while, the waiter sleeps instead.
 */
#include "libfj/backoff.h"

#include "libfj/os/os.h"
#include "libfj/thread.h"

enum {
    DEFAULT_PATIENCE_NS = 3000000,
    LEAST_SPIN_NS = 1000,
    MOST_SPIN_NS = 32000,
    IDLE_YIELD_NS = 1200,
    TIME_SLICE_NS = 500000,
    STEPS_PER_CLOCK_READ = 8,
    UNSIGNALLED_NAP_NS = 50000,
};

static _Atomic int64_t patience = DEFAULT_PATIENCE_NS;

void fj_backoff_set_patience(int64_t patience_ns)
{
    fj_store(&patience, patience_ns < 0 ? DEFAULT_PATIENCE_NS : patience_ns, relaxed);
}

static void yield(struct fj_backoff *backoff, struct fj_thread *thread)
{
    uint64_t before = backoff->now;
    fj_os_yield();
    backoff->now = fj_os_now();
    backoff->yields++;
    uint64_t away = backoff->now - before;
    thread->spin_ns = away < IDLE_YIELD_NS ? FJ_MIN(2 * thread->spin_ns + 1000, MOST_SPIN_NS) : 0;
    if (away > TIME_SLICE_NS && !backoff->crowded)
        thread->shun_yields_until = backoff->now + 8 * away;
}

bool fj_backoff_step(struct fj_backoff *backoff)
{
    int64_t limit = fj_load(&patience, relaxed);
    if (!backoff->crowded && ++backoff->steps % STEPS_PER_CLOCK_READ != 0) {
        fj_os_relax();
        return limit > 0;
    }
    struct fj_thread *thread = fj_thread_attach();
    backoff->now = fj_os_now();
    if (!backoff->began) {
        backoff->began = backoff->now;
        backoff->next_yield = backoff->now + LEAST_SPIN_NS + thread->spin_ns;
    }
    if ((int64_t)(backoff->now - backoff->began) >= limit)
        return false;
    if (!backoff->crowded && backoff->now < backoff->next_yield)
        return true;
    if (backoff->now < thread->shun_yields_until && limit == DEFAULT_PATIENCE_NS)
        return false;
    yield(backoff, thread);
    backoff->next_yield = backoff->now + thread->spin_ns;
    return true;
}

void fj_backoff_unsignalled(struct fj_backoff *backoff)
{
    _Atomic uint32_t never_woken = 0;
    if (!fj_backoff_step(backoff) && backoff->steps > 16 * STEPS_PER_CLOCK_READ)
        fj_os_sleep(&never_woken, 0, UNSIGNALLED_NAP_NS);
}
