#include "omp/settings/stripes.h"

#include "libfj/sync/lock.h"

#include <pthread.h>

static struct {
    FJ_OWN_LINE fj_lock lock;
} stripes[FJOMP_STRIPES];

/* Tells a child, which may run pthread_once's routine again, that it inherited the handlers. */
static bool handlers_ran;

static void take_all(void)
{
    for (unsigned i = 0; i < FJOMP_STRIPES; i++)
        fj_lock_take(&stripes[i].lock);
    handlers_ran = true;
}

static void release_all(void)
{
    for (unsigned i = 0; i < FJOMP_STRIPES; i++)
        fjomp_release_stripe(i);
}

static void hold_all_across_fork(void)
{
    if (!handlers_ran)
        pthread_atfork(take_all, release_all, release_all);
}

unsigned fjomp_take_stripe(const void *address)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, hold_all_across_fork);
    /* Fibonacci hashing. */
    unsigned stripe =
        (unsigned)((uintptr_t)address * 0x9e3779b97f4a7c15ULL >> (64 - FJOMP_STRIPE_BITS));
    fj_lock_take(&stripes[stripe].lock);
    return stripe;
}

void fjomp_release_stripe(unsigned stripe)
{
    fj_lock_release(&stripes[stripe].lock);
}
