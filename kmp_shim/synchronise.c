/* Barriers, masked and single, critical sections, reductions and flushes. */
#include "kmp_shim/abi.h"
#include "omp/critical.h"
#include "omp/events.h"
#include "omp/team.h"

/* The zeroed storage that a compiler gives each name of a critical section. */
union name {
    struct fjomp_critical section;
    int32_t storage[8];
};

_Static_assert(sizeof(union name) == 8 * sizeof(int32_t), "the compiler's size");

/* Bits of a location's flags. */
enum { EXPLICIT_BARRIER = 0x20, IMPLICIT_BARRIER = 0x40 };

FJ_INLINE bool barrier(const struct fjkmp_location *location)
{
    FJOMP_ENTRY();
    FJOMP_EVENT(next_barrier(!location                            ? FJOMP_BARRIER
                             : location->flags & EXPLICIT_BARRIER ? FJOMP_EXPLICIT_BARRIER
                             : location->flags & IMPLICIT_BARRIER ? FJOMP_WORKSHARE_BARRIER
                                                                  : FJOMP_RUNTIME_BARRIER));
    return fjomp_barrier(fjomp_member());
}

FJ_EXPORT void __kmpc_barrier(FJKMP_CALLER)
{
    barrier(location);
}

/* Returns whether the region has been cancelled. */
FJ_EXPORT int32_t __kmpc_cancel_barrier(FJKMP_CALLER)
{
    return !barrier(location);
}

FJ_INLINE bool begin_masked(int32_t filter)
{
    FJOMP_ENTRY();
    if (fjomp_member()->worker.index != (unsigned)filter)
        return false;
    FJOMP_EVENT(masked(true));
    return true;
}

FJ_EXPORT int32_t __kmpc_masked(FJKMP_CALLER, int32_t filter)
{
    return begin_masked(filter);
}

FJ_EXPORT int32_t __kmpc_master(FJKMP_CALLER)
{
    return begin_masked(0);
}

FJ_EXPORT void __kmpc_end_masked(FJKMP_CALLER)
{
    FJOMP_ENTRY();
    FJOMP_EVENT(masked(false));
}

FJ_EXPORT void __kmpc_end_master(FJKMP_CALLER) __attribute__((alias("__kmpc_end_masked")));

FJ_EXPORT int32_t __kmpc_barrier_master_nowait(FJKMP_CALLER)
{
    barrier(location);
    return fjomp_member()->worker.index == 0;
}

/* The others wait until the primary thread has called __kmpc_end_barrier_master. */
FJ_EXPORT int32_t __kmpc_barrier_master(FJKMP_CALLER)
{
    if (__kmpc_barrier_master_nowait(location, thread))
        return true;
    barrier(location);
    return false;
}

FJ_EXPORT void __kmpc_end_barrier_master(FJKMP_CALLER) __attribute__((alias("__kmpc_barrier")));

FJ_EXPORT int32_t __kmpc_single(FJKMP_CALLER)
{
    FJOMP_ENTRY();
    return fjomp_single(fjomp_member());
}

FJ_EXPORT void __kmpc_end_single(FJKMP_CALLER)
{
    FJOMP_ENTRY();
    FJOMP_EVENT(work_end());
}

FJ_EXPORT void __kmpc_scope(FJKMP_CALLER, FJ_UNUSED void *reserved)
{
    FJOMP_ENTRY();
    FJOMP_EVENT(work_begin(&(struct fjomp_new_work){.kind = FJOMP_SCOPE_WORK, .count = 1}));
}

FJ_EXPORT void __kmpc_end_scope(FJKMP_CALLER, FJ_UNUSED void *reserved)
{
    FJOMP_ENTRY();
    FJOMP_EVENT(work_end());
}

/* DATA is NULL except in the member that ran the single construct. Returns that member's. */
static void *broadcast(struct fjomp_member *member, void *data)
{
    FJOMP_EVENT(next_barrier(FJOMP_RUNTIME_BARRIER));
    if (!data)
        return fjomp_copyprivate_receive(member);
    fjomp_copyprivate_send(member, data);
    return data;
}

FJ_EXPORT void *__kmpc_copyprivate_light(FJKMP_CALLER, void *data)
{
    FJOMP_ENTRY();
    return broadcast(fjomp_member(), data);
}

FJ_EXPORT void __kmpc_copyprivate(FJKMP_CALLER, FJ_UNUSED size_t size, void *data,
                                  void (*copy)(void *to, void *from), int32_t ran_single)
{
    FJOMP_ENTRY();
    struct fjomp_member *member = fjomp_member();
    void *source = broadcast(member, ran_single ? data : NULL);
    if (source && !ran_single)
        copy(data, source);
    FJOMP_EVENT(next_barrier(FJOMP_RUNTIME_BARRIER));
    fjomp_barrier(member);
}

FJ_EXPORT void __kmpc_critical(FJKMP_CALLER, union name *name)
{
    FJOMP_ENTRY();
    fjomp_critical_enter(&name->section);
}

/* One lock serves all hints. */
FJ_EXPORT void __kmpc_critical_with_hint(FJKMP_CALLER, union name *name, FJ_UNUSED uint32_t hint)
{
    FJOMP_ENTRY();
    fjomp_critical_enter(&name->section);
}

FJ_EXPORT void __kmpc_end_critical(FJKMP_CALLER, union name *name)
{
    FJOMP_ENTRY();
    fjomp_critical_leave(&name->section);
}

/* A result of 1 has the caller update the original variables and end the reduction. A third
 * result, which would have every member update them atomically, is never given. */
#define DEFINE_REDUCE(suffix, nowait)                                                          \
    FJ_EXPORT int32_t __kmpc_reduce##suffix(FJKMP_CALLER, FJ_UNUSED int32_t count,             \
                                            FJ_UNUSED size_t size, void *data,                 \
                                            void (*combine)(void *, void *), union name *name) \
    {                                                                                          \
        FJOMP_ENTRY();                                                                         \
        struct fjomp_partial partial = {data, combine, fjomp_critical_lock(&name->section),    \
                                        nowait};                                               \
        return fjomp_combine(fjomp_member(), &partial);                                        \
    }                                                                                          \
                                                                                               \
    FJ_EXPORT void __kmpc_end_reduce##suffix(FJKMP_CALLER, FJ_UNUSED union name *name)         \
    {                                                                                          \
        FJOMP_ENTRY();                                                                         \
        fjomp_combine_end(fjomp_member(), nowait);                                             \
    }

DEFINE_REDUCE(, false)
DEFINE_REDUCE(_nowait, true)

FJ_EXPORT void __kmpc_flush(FJKMP_LOCATION)
{
    FJOMP_ENTRY();
#if defined(__SANITIZE_THREAD__) && __GNUC__ >= 11
#pragma GCC diagnostic ignored "-Wtsan"
#endif
    atomic_thread_fence(memory_order_seq_cst);
    FJOMP_EVENT(flush());
}
