/* The lock routines, for C and Fortran, in both their versions. In OMP_3.0 a task owns a nest lock,
 * and in OMP_1.0 a thread does. Simple locks are the same in all four. */
#include "omp/locks.h"

#include "gomp_shim/abi.h"
#include "libfj/base/fail.h"
#include "libfj/sched/frame.h"

#include <stdlib.h>
#include <string.h>

struct nest_lock {
    fj_lock lock;
    int depth;
    _Atomic(const void *) owner;
};

_Static_assert(sizeof(fj_lock) == sizeof(omp_lock_t), "omp.h's size");
_Static_assert(sizeof(struct nest_lock) == sizeof(omp_nest_lock_t), "omp.h's size");

static void init_simple(fj_lock *lock)
{
    atomic_init(lock, FJ_UNLOCKED);
}

static int test_simple(fj_lock *lock)
{
    if (!fj_lock_try(lock))
        return 0;
    FJOMP_OBSERVE(locked(lock));
    fjomp_lock_was_taken();
    return 1;
}

static const void *this_task(void)
{
    return fj_own_frame(&fjomp_member()->worker)->task;
}

static const void *this_thread(void)
{
    return fj_thread_attach();
}

/* Returns the new depth, or 0 if another owns the lock and the caller does not wait. */
static int take_nested(struct nest_lock *nest, const void *caller, bool wait)
{
    if (fj_load(&nest->owner, relaxed) != caller) {
        if (wait)
            fjomp_lock_take(&nest->lock);
        else if (!test_simple(&nest->lock))
            return 0;
        fj_store(&nest->owner, caller, relaxed);
    }
    return ++nest->depth;
}

static void release_nested(struct nest_lock *nest)
{
    if (--nest->depth == 0) {
        fj_store(&nest->owner, NULL, relaxed);
        fjomp_lock_release(&nest->lock);
    }
}

/* Fortran's nest locks and the old ones have room for a pointer, which may not be aligned. */
static struct nest_lock *pointed_to(const void *handle)
{
    struct nest_lock *nest;
    memcpy(&nest, handle, sizeof(void *));
    return nest;
}

static void init_pointer(void *handle)
{
    struct nest_lock *nest = fj_allocate_zeroed(1, sizeof *nest);
    memcpy(handle, &nest, sizeof(void *));
}

/* Defines the routine NAME@VERSION, whose argument is `lock`. */
#define ROUTINE(type, name, id, version, body)              \
    FJ_EXPORT type fjomp_##name##id(void *lock);            \
    __asm__(".symver fjomp_" #name #id ", " #name version); \
    type fjomp_##name##id(FJ_UNUSED void *lock)             \
    {                                                       \
        body;                                               \
    }

#define SIMPLE_LOCKS(suffix, id, version)                                        \
    ROUTINE(void, omp_init_lock##suffix, id, version, init_simple(lock))         \
    ROUTINE(void, omp_destroy_lock##suffix, id, version, (void)0)                \
    ROUTINE(void, omp_set_lock##suffix, id, version, fjomp_lock_take(lock))      \
    ROUTINE(void, omp_unset_lock##suffix, id, version, fjomp_lock_release(lock)) \
    ROUTINE(int, omp_test_lock##suffix, id, version, return test_simple(lock))

#define NEST_LOCKS(suffix, id, version, nest, owner, init, destroy)                         \
    ROUTINE(void, omp_init_nest_lock##suffix, id, version, init)                            \
    ROUTINE(void, omp_destroy_nest_lock##suffix, id, version, destroy)                      \
    ROUTINE(void, omp_set_nest_lock##suffix, id, version, take_nested(nest, owner(), true)) \
    ROUTINE(void, omp_unset_nest_lock##suffix, id, version, release_nested(nest))           \
    ROUTINE(int, omp_test_nest_lock##suffix, id, version, return take_nested(nest, owner(), false))

#define NEST_LOCKS_BY_POINTER(suffix, id, version, owner)                        \
    NEST_LOCKS(suffix, id, version, pointed_to(lock), owner, init_pointer(lock), \
               free(pointed_to(lock)))

SIMPLE_LOCKS(, 30, "@@OMP_3.0")
SIMPLE_LOCKS(_, 30, "@@OMP_3.0")
SIMPLE_LOCKS(, 10, "@OMP_1.0")
SIMPLE_LOCKS(_, 10, "@OMP_1.0")
NEST_LOCKS(, 30, "@@OMP_3.0", lock, this_task, memset(lock, 0, sizeof(struct nest_lock)), (void)0)
NEST_LOCKS_BY_POINTER(_, 30, "@@OMP_3.0", this_task)
NEST_LOCKS_BY_POINTER(, 10, "@OMP_1.0", this_thread)
NEST_LOCKS_BY_POINTER(_, 10, "@OMP_1.0", this_thread)
