#include "libfj/base/atfork.h"

#include <pthread.h>
#include <sched.h>

/* Held across a fork, so that a handler runs for the whole of one or not at all. It is no
 * pthread mutex, since constructors take it before a sanitizer that wraps those has started. */
static atomic_bool registry;
static struct fj_fork_handler *first, *last;
static _Atomic pthread_t forker; /* or 0 */

bool fj_is_forking(void)
{
    return fj_load(&forker, relaxed) == pthread_self();
}

static void lock_registry(void)
{
    while (fj_swap(&registry, true, acquire))
        sched_yield();
}

static void prepare(void)
{
    lock_registry();
    fj_store(&forker, pthread_self(), relaxed);
    for (struct fj_fork_handler *handler = last; handler; handler = handler->earlier) {
        if (handler->prepare)
            handler->prepare();
        handler->has_prepared = true;
    }
}

static void resume(bool in_child)
{
    for (const struct fj_fork_handler *handler = first; handler; handler = handler->later) {
        void (*run)(void) = in_child ? handler->child : handler->parent;
        if (run && (handler->has_prepared || !handler->prepare))
            run();
    }
    fj_store(&forker, 0, relaxed);
    fj_store(&registry, false, release);
}

static void resume_parent(void)
{
    resume(false);
}

static void resume_child(void)
{
    resume(true);
}

/* Being first puts ours innermost, unless the library comes by dlopen. */
__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(prepare, resume_parent, resume_child);
}

void fj_on_fork(struct fj_fork_handler *handler)
{
    if (FJ_LIKELY(fj_load(&handler->registered, acquire)))
        return;
    bool has_lock = fj_is_forking();
    if (!has_lock)
        lock_registry();
    if (!fj_load(&handler->registered, relaxed)) {
        handler->earlier = last;
        *(last ? &last->later : &first) = handler;
        last = handler;
        fj_store(&handler->registered, true, release);
    }
    if (!has_lock)
        fj_store(&registry, false, release);
}
