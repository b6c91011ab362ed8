/* Locks. LLVM's omp.h gives every lock the size of a pointer. A simple one fits there, and a nest
 * lock is boxed: see omp/nest_handles.h. One kind of lock serves all hints. */
#include "omp/locks.h"

#include "kmp_shim/abi.h"
#include "omp/nest_handles.h"

#define ENTRY_POINT(type, name, body, ...)                                \
    FJ_EXPORT type __kmpc_##name(FJKMP_CALLER, void *lock, ##__VA_ARGS__) \
    {                                                                     \
        FJOMP_ENTRY();                                                    \
        body;                                                             \
    }

static void init_simple(fj_lock *lock, unsigned hint)
{
    atomic_init(lock, FJ_UNLOCKED);
    FJOMP_EVENT(lock_init(FJOMP_LOCK, lock, hint));
}

/* In libomp a thread owns a nest lock, and so do all the tasks that it runs. */
static void init_nest(void *handle, unsigned hint)
{
    fjomp_nest_handle_box(handle, FJOMP_THREAD_OWNS, hint);
}

/* clang-format off */
ENTRY_POINT(void, init_lock, init_simple(lock, 0))
ENTRY_POINT(void, init_lock_with_hint, init_simple(lock, hint), uintptr_t hint)
ENTRY_POINT(void, destroy_lock, FJOMP_EVENT(lock_destroy(FJOMP_LOCK, lock)))
ENTRY_POINT(void, set_lock, fjomp_lock_take(FJOMP_LOCK, lock))
ENTRY_POINT(void, unset_lock, fjomp_lock_release(FJOMP_LOCK, lock))
ENTRY_POINT(int, test_lock, return fjomp_lock_try(FJOMP_TEST_LOCK, lock))

ENTRY_POINT(void, init_nest_lock, init_nest(lock, 0))
ENTRY_POINT(void, init_nest_lock_with_hint, init_nest(lock, hint), uintptr_t hint)
ENTRY_POINT(void, destroy_nest_lock, fjomp_nest_handle_destroy(lock))
ENTRY_POINT(void, set_nest_lock, fjomp_nest_handle_take(lock))
ENTRY_POINT(void, unset_nest_lock, fjomp_nest_handle_release(lock))
ENTRY_POINT(int, test_nest_lock, return fjomp_nest_handle_try(lock))
/* clang-format on */

#define ROUTINE(declarator, body) \
    declarator                    \
    {                             \
        FJOMP_ENTRY();            \
        body;                     \
    }

#define WITH_HINT(name, init)                                                 \
    ROUTINE(FJ_EXPORT void name(void *lock, unsigned hint), init(lock, hint)) \
    ROUTINE(FJ_EXPORT void name##_(void *lock, const unsigned *hint), init(lock, *hint))

WITH_HINT(omp_init_lock_with_hint, init_simple)
WITH_HINT(omp_init_nest_lock_with_hint, init_nest)
ROUTINE(FJKMP_OVERRIDE(void, omp_init_nest_lock)(void *lock), init_nest(lock, 0))
ROUTINE(FJKMP_OVERRIDE(void, omp_init_nest_lock_)(void *lock), init_nest(lock, 0))

/* A program that was linked with libfj itself, or with no runtime, may have seen either omp.h. */
ROUTINE(FJ_EXPORT void fjkmp_init_any_nest_lock(void *lock),
        fjomp_nest_handle_box(lock, FJOMP_TASK_OWNS, 0))
__asm__(".symver fjkmp_init_any_nest_lock, omp_init_nest_lock@@FJ_1.0");
