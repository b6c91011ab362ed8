/* The common pool, and what becomes of pools in a child process. */
#include "libfj/base/atfork.h"
#include "libfj/base/environment.h"
#include "libfj/base/fail.h"
#include "libfj/native/guard.h"
#include "libfj/native/pool.h"

#include <errno.h>
#include <stdlib.h>

unsigned fj_generation;

static _Atomic(struct fj_pool *) common;
static fj_lock creating;

/* Only the forking thread exists in the child. The old pools' memory stays, as other threads may
 * have been changing it. */
static void forget_pools(void)
{
    fj_generation++;
    fj_store(&common, NULL, relaxed);
    fj_store(&creating, FJ_UNLOCKED, relaxed);
    if (fj_self->at_exit[FJ_POOLS]) {
        fj_self->submitters = NULL;
        fj_self->pools_regions = NULL;
        fj_guard_forget();
    }
}

void fj_pools_watch_fork(void)
{
    static struct fj_fork_handler handler = {.child = forget_pools};
    fj_on_fork(&handler);
}

fj_pool *fj_common_pool(void)
{
    struct fj_pool *pool = fj_load(&common, acquire);
    if (FJ_LIKELY(pool))
        return pool;
    fj_pools_watch_fork();
    fj_lock_take(&creating);
    pool = fj_load(&common, relaxed);
    if (!pool) {
        int saved = errno;
        pool = fj_pool_new(
            &(struct fj_pool_options){.threads = fj_environment_threads(), .name = "fj-common"});
        errno = saved;
        pool->is_common = true;
        pool->may_overtake = true;
        atomic_init(&pool->state, FJ_POOL_UNSTARTED);
        fj_store(&common, pool, release);
    }
    fj_lock_release(&creating);
    return pool;
}

fj_pool *fj_current_pool(void)
{
    struct fj_slot *slot = fj_slot_if_any();
    return slot ? slot->pool : fj_common_pool();
}
