/* Critical sections, and the lock routines for C and Fortran in both their versions. In OMP_3.0 a
 * task owns a nest lock, and in OMP_1.0 a thread does. Simple locks are the same in all four. */
#include "gomp_shim/abi.h"
#include "omp/critical.h"
#include "omp/locks.h"
#include "omp/nest_handles.h"

_Static_assert(sizeof(fj_lock) == sizeof(omp_lock_t), "omp.h's size");
_Static_assert(sizeof(struct fjomp_nest_lock) == sizeof(omp_nest_lock_t), "omp.h's size");
_Static_assert(sizeof(struct fjomp_critical) <= sizeof(void *), "GCC gives each name a pointer");

void GOMP_critical_name_start(void **name)
{
    FJOMP_ENTRY();
    fjomp_critical_enter((struct fjomp_critical *)name);
}

void GOMP_critical_name_end(void **name)
{
    FJOMP_ENTRY();
    fjomp_critical_leave((struct fjomp_critical *)name);
}

void GOMP_critical_start(void)
{
    FJOMP_ENTRY();
    fjomp_critical_enter(fjomp_critical_unnamed());
}

void GOMP_critical_end(void)
{
    FJOMP_ENTRY();
    fjomp_critical_leave(fjomp_critical_unnamed());
}

void GOMP_atomic_start(void)
{
    FJOMP_ENTRY();
    fjomp_critical_enter(fjomp_critical_for_atomics());
}

void GOMP_atomic_end(void)
{
    FJOMP_ENTRY();
    fjomp_critical_leave(fjomp_critical_for_atomics());
}

/* Defines the routine NAME@VERSION, whose argument is `lock`. */
#define ROUTINE(type, name, id, version, body)              \
    FJ_EXPORT type fjomp_##name##id(void *lock);            \
    __asm__(".symver fjomp_" #name #id ", " #name version); \
    type fjomp_##name##id(FJ_UNUSED void *lock)             \
    {                                                       \
        FJOMP_ENTRY();                                      \
        body;                                               \
    }

#define SIMPLE_LOCKS(suffix, id, version)                                                    \
    ROUTINE(void, omp_init_lock##suffix, id, version, fjomp_lock_init(lock))                 \
    ROUTINE(void, omp_destroy_lock##suffix, id, version,                                     \
            FJOMP_EVENT(lock_destroy(FJOMP_LOCK, lock)))                                     \
    ROUTINE(void, omp_set_lock##suffix, id, version, fjomp_lock_take(FJOMP_LOCK, lock))      \
    ROUTINE(void, omp_unset_lock##suffix, id, version, fjomp_lock_release(FJOMP_LOCK, lock)) \
    ROUTINE(int, omp_test_lock##suffix, id, version, return fjomp_lock_try(FJOMP_TEST_LOCK, lock))

#define NEST_LOCKS(suffix, id, version)                                                        \
    ROUTINE(void, omp_destroy_nest_lock##suffix, id, version, fjomp_nest_handle_destroy(lock)) \
    ROUTINE(void, omp_set_nest_lock##suffix, id, version, fjomp_nest_handle_take(lock))        \
    ROUTINE(void, omp_unset_nest_lock##suffix, id, version, fjomp_nest_handle_release(lock))   \
    ROUTINE(int, omp_test_nest_lock##suffix, id, version, return fjomp_nest_handle_try(lock))

SIMPLE_LOCKS(, 30, "@@OMP_3.0")
SIMPLE_LOCKS(_, 30, "@@OMP_3.0")
SIMPLE_LOCKS(, 10, "@OMP_1.0")
SIMPLE_LOCKS(_, 10, "@OMP_1.0")
NEST_LOCKS(, 30, "@@OMP_3.0")
NEST_LOCKS(_, 30, "@@OMP_3.0")
NEST_LOCKS(, 10, "@OMP_1.0")
NEST_LOCKS(_, 10, "@OMP_1.0")

/* Fortran's nest locks and the old ones have room only for a pointer. The first of these is not the
 * default version, since a caller that is linked with libfj itself may have a smaller lock too. */
ROUTINE(void, omp_init_nest_lock, 30, "@OMP_3.0", fjomp_nest_lock_init(lock))
ROUTINE(void, omp_init_nest_lock_, 30, "@@OMP_3.0", fjomp_nest_handle_box(lock, FJOMP_TASK_OWNS, 0))
ROUTINE(void, omp_init_nest_lock, 10, "@OMP_1.0", fjomp_nest_handle_box(lock, FJOMP_THREAD_OWNS, 0))
ROUTINE(void, omp_init_nest_lock_, 10, "@OMP_1.0",
        fjomp_nest_handle_box(lock, FJOMP_THREAD_OWNS, 0))
