/*   sleeper                                      waker
 *   1. join the list, and lower `least`          1. store the word
 *   2. fence, and membarrier if `unfenced`       2. fence, unless `unfenced`
 *   3. load the word; sleep while still listed   3. load `least`; if that is reached, unlist and
 *                                                   wake those whose words have their values
 *
 * The second steps make one of the two see the other's first. The word's store (release) pairs with
 * the loads of it, and unlisting a sleeper (seq_cst) with its test of that. */
#include "omp/progress.h"

#include "libfj/os/os.h"
#include "libfj/sched/arena.h"
#include "libfj/sched/wait.h"
#include "libfj/sync/backoff.h"
#include "omp/team.h"

/* With more threads than this for each CPU, yielding reaches the right one later than waking it. */
enum { MOST_YIELDERS = 8 };

/* Even they spin a little first. Otherwise two running threads would give their CPUs to others, who
 * would claim chunks and wait too, until every turn needed a wake-up. */
enum { PAUSES_BEFORE_SLEEP = 100 };

/* On its thread's stack, so it may be gone as soon as it is unlisted. */
struct fjomp_sleeper {
    const _Atomic uint64_t *word;
    uint64_t value;
    struct fjomp_member *member;
    struct fjomp_sleeper *next;
    _Atomic bool is_listed;
};

/* Whether some of the loop's chunks will never run: after a fork(), or if it is static and a member
 * has left a cancelled region without meeting it. Any other loop runs to its end, in order. */
static bool is_abandoned(const struct fjomp_member *member)
{
    const struct fjomp_team *team = member->team;
    if (FJ_LIKELY(!fj_barrier_is_broken(&team->barrier)))
        return false;
    uint64_t skipped = fj_load(&team->shares.skipped, seq_cst);
    return fj_barrier_is_broken(&team->gather) || (member->loop.loop.schedule == FJOMP_STATIC &&
                                                   skipped && skipped < member->share.number);
}

static bool is_satisfied(const struct fjomp_sleeper *sleeper)
{
    return fj_load(sleeper->word, acquire) >= sleeper->value || is_abandoned(sleeper->member);
}

void fjomp_progress_wake(struct fjomp_sleepers *sleepers)
{
    struct fjomp_sleeper *woken = NULL, *sleeper;
    uint64_t least = 0;
    fj_lock_take(&sleepers->lock);
    for (struct fjomp_sleeper **link = &sleepers->first; (sleeper = *link) != NULL;) {
        if (is_satisfied(sleeper)) {
            *link = sleeper->next;
            sleeper->next = woken;
            woken = sleeper;
        } else {
            least = least ? FJ_MIN(least, sleeper->value) : sleeper->value;
            link = &sleeper->next;
        }
    }
    fj_store(&sleepers->least, least, relaxed);
    fj_lock_release(&sleepers->lock);
    while ((sleeper = woken) != NULL) {
        struct fj_worker *worker = &sleeper->member->worker;
        woken = sleeper->next;
        fj_jitter();
        fj_store(&sleeper->is_listed, false, seq_cst);
        fj_wake_worker(worker);
    }
}

static bool may_wake(const void *subject, uint64_t heeds_cancellation)
{
    const struct fjomp_sleeper *sleeper = subject;
    return !fj_load(&sleeper->is_listed, seq_cst) ||
           (heeds_cancellation && is_abandoned(sleeper->member));
}

static FJ_NOINLINE void sleep_on(struct fjomp_sleepers *sleepers, struct fjomp_sleeper *sleeper)
{
    fj_lock_take(&sleepers->lock);
    sleeper->next = sleepers->first;
    sleepers->first = sleeper;
    if (fj_load(&sleepers->least, relaxed) - 1 >= sleeper->value)
        fj_store(&sleepers->least, sleeper->value, relaxed);
    bool unfenced = fj_load(&sleepers->unfenced, relaxed);
    if (unfenced && !fj_membarrier()) {
        fj_store(&sleepers->unfenced, false, seq_cst);
        fj_await_store_buffers();
    }
    fj_lock_release(&sleepers->lock);
    fj_fence();
    fj_jitter();
    struct fj_wait wait = {
        .done = may_wake, .subject = sleeper, .value = true, .scope = FJ_NO_TASK};
    wait.sleeps_at_once = true;
    if (!is_satisfied(sleeper))
        fj_wait(&sleeper->member->worker, &wait);
    if (!fj_load(&sleeper->is_listed, seq_cst))
        return;
    /* Its word rose too early, or the loop is abandoned. Another waker may be half way through. */
    fjomp_progress_wake(sleepers);
    wait.value = wait.sleeps_at_once = false;
    fj_wait(&sleeper->member->worker, &wait);
}

void fjomp_progress_await(struct fjomp_member *member, struct fjomp_sleepers *sleepers,
                          const _Atomic uint64_t *word, uint64_t value)
{
    const struct fjomp_team *team = member->team;
    struct fjomp_sleeper sleeper = {word, value, member, .is_listed = true};
    struct fj_backoff backoff = {&team->arena, member->worker.index,
                                 .crowded = fj_arena_is_crowded(&team->arena)};
    bool stays_awake = member->loop.members <= MOST_YIELDERS * team->region.cpus;
    bool is_static = member->loop.loop.schedule == FJOMP_STATIC;
    unsigned pauses = stays_awake || is_static ? 0 : PAUSES_BEFORE_SLEEP;
    while (pauses-- > 0 && !is_satisfied(&sleeper))
        fj_os_relax();
    while (!is_satisfied(&sleeper))
        if (!stays_awake || !fj_backoff_step(&backoff))
            sleep_on(sleepers, &sleeper);
}
