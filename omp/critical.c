/* Critical sections, and the lock behind atomic constructs that the processor cannot do. The
 * runtime lists them all, so that a child process can free those that other threads held at the
 * fork. */
#include "gomp_shim/abi.h"
#include "libfj/base/atfork.h"
#include "libfj/base/fail.h"
#include "omp/locks.h"

#include <stdlib.h>

struct section {
    FJ_OWN_LINE fj_lock lock;

    struct section *next;
};

/* GCC gives each name a zeroed pointer. These stand in where there is no name. */
static void *unnamed, *atomic;
static _Atomic(struct section *) sections;

/* If the forking thread holds one, its own release later does no harm. */
static void unlock_sections(void)
{
    for (struct section *section = fj_load(&sections, acquire); section; section = section->next)
        fj_store(&section->lock, FJ_UNLOCKED, relaxed);
}

/* It is listed before it is named, so that a fork in between finds it. A race's loser stays unused.
 */
static FJ_NOINLINE struct section *create(_Atomic(struct section *) *name)
{
    static struct fj_fork_handler handler = {.child = unlock_sections};
    fj_on_fork(&handler);
    struct section *section = fj_allocate_lines(sizeof *section), *winner = NULL;
    while (!fj_cas(&sections, &section->next, section, release, relaxed))
        continue;
    return fj_cas(name, &winner, section, acq_rel, acquire) ? section : winner;
}

static struct section *section_of(void **name)
{
    struct section *section = fj_load((_Atomic(struct section *) *)name, acquire);
    return FJ_LIKELY(section) ? section : create((_Atomic(struct section *) *)name);
}

void GOMP_critical_name_start(void **name)
{
    fjomp_lock_take(&section_of(name)->lock);
}

void GOMP_critical_name_end(void **name)
{
    fjomp_lock_release(&section_of(name)->lock);
}

void GOMP_critical_start(void)
{
    GOMP_critical_name_start(&unnamed);
}

void GOMP_critical_end(void)
{
    GOMP_critical_name_end(&unnamed);
}

void GOMP_atomic_start(void)
{
    GOMP_critical_name_start(&atomic);
}

void GOMP_atomic_end(void)
{
    GOMP_critical_name_end(&atomic);
}
