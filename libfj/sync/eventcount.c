/* A waiter makes the word odd, tests its condition, and sleeps on that value. A notifier makes the
 * condition true, and moves an odd word on to the next even one. All four steps are seq_cst, so the
 * waiter sees the condition, or the notifier sees the odd word and the futex sees its change. */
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

void fj_eventcount_notify(struct fj_eventcount *count)
{
    fj_jitter();
    uint32_t word = fj_load(&count->word, seq_cst);
    if (word % 2 && fj_cas(&count->word, &word, word + 1, seq_cst, seq_cst))
        fj_os_wake(&count->word, INT_MAX);
}

bool fj_eventcount_sleep(struct fj_eventcount *count, bool (*done)(const void *),
                         const void *subject, uint64_t deadline)
{
    while (!done(subject)) {
        uint64_t now = deadline ? fj_os_now() : 0;
        if (deadline && now >= deadline)
            return false;
        uint32_t word = atomic_fetch_or(&count->word, 1) | 1;
        fj_jitter();
        if (!done(subject))
            fj_os_sleep(&count->word, word, deadline ? deadline - now : FJ_FOREVER);
    }
    return true;
}

int fj_eventcount_wait(struct fj_eventcount *count, bool (*done)(const void *), const void *subject,
                       double seconds)
{
    if (isnan(seconds))
        return EINVAL;
    uint64_t limit = (uint64_t)(FJ_MAX(0, FJ_MIN(seconds, LONGEST_SECONDS)) * 1e9);
    uint64_t began = fj_os_now();
    struct fj_backoff backoff = {.crowded = true};
    while (!done(subject) && fj_os_now() - began < FJ_MIN(limit, AWAKE_NS) &&
           fj_backoff_step(&backoff))
        continue;
    return fj_eventcount_sleep(count, done, subject, began + limit) ? 0 : ETIMEDOUT;
}
