/* The common pool, and what becomes of pools in a child process. */
#include "libfj/base/atfork.h"
#include "libfj/base/fail.h"
#include "libfj/native/pool.h"

#include <ctype.h>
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
        fj_self->worker[FJ_POOLS] = NULL;
    }
}

void fj_pools_watch_fork(void)
{
    static struct fj_fork_handler handler = {.child = forget_pools};
    fj_on_fork(&handler);
}

/* 0 for the default. */
static int threads_from_environment(void)
{
    const char *text = getenv("FJ_THREADS");
    if (!text)
        return 0;
    char *end;
    long threads = strtol(text, &end, 10);
    bool blank = end == text;
    while (isspace((unsigned char)*end))
        end++;
    if (!*end && (blank || (threads >= 1 && threads <= FJ_MOST_THREADS)))
        return (int)threads;
    fj_warn("ignoring FJ_THREADS='%s': it must be a number from 1 to %d", text, FJ_MOST_THREADS);
    return 0;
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
        pool = fj_pool_new(
            &(struct fj_pool_options){.threads = threads_from_environment(), .name = "fj-common"});
        pool->is_common = true;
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
