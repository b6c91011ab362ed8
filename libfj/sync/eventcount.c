/* A waiter makes the word odd, tests its condition, and sleeps on that value. A ringer makes the
 * condition true, and moves an odd word on to the next even one. All four steps are seq_cst, so the
 * waiter sees the condition, or the ringer sees the odd word and the futex sees its change. */
#include "libfj/sync/eventcount.h"

#include "libfj/base/check.h"
#include "libfj/os/os.h"
#include "libfj/sync/backoff.h"

#include <errno.h>
#include <limits.h>
#include <math.h>

/* The waiter is one thread more than the pool was sized for, so it soon gives up its CPU. */
enum { AWAKE_NS = 50000 };

static const double LONGEST_SECONDS = 1e9;

void fj_eventcount_notify(struct fj_eventcount *bell)
{
    fj_jitter();
    uint32_t word = fj_load(&bell->word, seq_cst);
    if (word % 2 && fj_cas(&bell->word, &word, word + 1, seq_cst, seq_cst))
        fj_os_wake(&bell->word, INT_MAX);
}

int fj_eventcount_wait(struct fj_eventcount *bell, bool (*done)(const void *), const void *subject,
                       double seconds)
{
    if (isnan(seconds))
        return EINVAL;
    uint64_t limit = (uint64_t)(FJ_MAX(0, FJ_MIN(seconds, LONGEST_SECONDS)) * 1e9);
    struct fj_backoff backoff = {.crowded = true};
    for (uint64_t began = fj_os_now(); !done(subject);) {
        uint64_t waited = fj_os_now() - began;
        if (waited >= limit)
            return ETIMEDOUT;
        if (waited < AWAKE_NS && fj_backoff_step(&backoff))
            continue;
        uint32_t word = atomic_fetch_or(&bell->word, 1) | 1;
        fj_jitter();
        if (!done(subject))
            fj_os_sleep(&bell->word, word, limit - waited);
    }
    return 0;
}
