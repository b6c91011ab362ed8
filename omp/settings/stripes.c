#include "omp/settings/stripes.h"

#include "libfj/base/atfork.h"
#include "libfj/sync/lock.h"

static struct {
    FJ_OWN_LINE fj_lock lock;
} stripes[FJOMP_STRIPES];

static void take_all(void)
{
    for (unsigned i = 0; i < FJOMP_STRIPES; i++)
        fj_lock_take(&stripes[i].lock);
}

static void release_all(void)
{
    for (unsigned i = 0; i < FJOMP_STRIPES; i++)
        fjomp_release_stripe(i);
}

unsigned fjomp_take_stripe(const void *address)
{
    static struct fj_fork_handler handler = {
        .prepare = take_all, .parent = release_all, .child = release_all};
    fj_on_fork(&handler);
    unsigned stripe = (unsigned)(fj_hash(address) >> (64 - FJOMP_STRIPE_BITS));
    fj_lock_take(&stripes[stripe].lock);
    return stripe;
}

void fjomp_release_stripe(unsigned stripe)
{
    fj_lock_release(&stripes[stripe].lock);
}
