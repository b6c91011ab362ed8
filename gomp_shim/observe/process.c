/* Nobody observes, so only the first of these is ever called. */
#include "gomp_shim/observe/hooks.h"

_Atomic unsigned char shim_observers;

void shim_observe_process(void)
{
}

void shim_observe_region_begin(FJ_UNUSED struct shim_team *team, FJ_UNUSED void (*fn)(void *))
{
}

void shim_observe_region_end(FJ_UNUSED struct shim_team *team)
{
}

void shim_observe_member_begin(FJ_UNUSED struct shim_member *member)
{
}

void shim_observe_member_end(FJ_UNUSED struct shim_member *member)
{
}

void shim_observe_barrier_begin(void)
{
}

void shim_observe_barrier_end(void)
{
}

void shim_observe_group_begin(void)
{
}

void shim_observe_group_wait(void)
{
}

void shim_observe_group_end(void)
{
}

void shim_observe_fulfil(FJ_UNUSED const void *event)
{
}

void shim_observe_task(FJ_UNUSED struct shim_member *member, FJ_UNUSED const struct shim_task *task)
{
}

void shim_observe_taskwait(FJ_UNUSED struct shim_member *member)
{
}

void shim_observe_taskwait_depend(FJ_UNUSED struct shim_member *member, FJ_UNUSED void **depend)
{
}

void shim_observe_lock(FJ_UNUSED fj_lock *lock)
{
}

void shim_observe_locked(FJ_UNUSED fj_lock *lock)
{
}

void shim_observe_unlock(FJ_UNUSED fj_lock *lock)
{
}

void shim_observe_pause(void)
{
}

void shim_observe_resume(void)
{
}

void shim_observe_range(FJ_UNUSED void **range, FJ_UNUSED void (*fn)(void *),
                        FJ_UNUSED uint64_t chunks)
{
}

void shim_observe_chunk_begin(FJ_UNUSED void *range)
{
}

void shim_observe_chunk_end(FJ_UNUSED void *range)
{
}

void shim_observe_loop(FJ_UNUSED struct shim_member *member, FJ_UNUSED const struct shim_loop *loop,
                       FJ_UNUSED const struct shim_loop_extras *extras)
{
}

void shim_observe_iterations(FJ_UNUSED struct shim_member *member, FJ_UNUSED bool more)
{
}

void shim_observe_ordered_begin(void)
{
}

void shim_observe_ordered_end(void)
{
}

void shim_observe_source(FJ_UNUSED const uint64_t *iteration)
{
}

void shim_observe_sink(FJ_UNUSED uint64_t first, FJ_UNUSED va_list rest)
{
}
