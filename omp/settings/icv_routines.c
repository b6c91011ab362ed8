/* The OpenMP routines that only read or write a control variable. */
#include "omp/routines.h"
#include "omp/settings/settings.h"
#include "omp/team.h"

#include <limits.h>

/* A task shares its parent's variables until it changes one, so this writes only a real change. */
#define SET(field, value)                               \
    do {                                                \
        __typeof__(fjomp_icvs()->field) wanted = value; \
        if (fjomp_icvs()->field != wanted)              \
            fjomp_own_icvs()->field = wanted;           \
    } while (0)

void omp_set_num_threads(int count)
{
    SET(threads, (unsigned)FJ_MAX(count, 1));
}

int omp_get_max_threads(void)
{
    return (int)fjomp_icvs()->threads;
}

int omp_get_thread_limit(void)
{
    unsigned limit = fjomp_icvs()->thread_limit;
    return (int)FJ_MIN(limit, INT_MAX);
}

void omp_set_dynamic(int dynamic)
{
    SET(dynamic, dynamic != 0);
}

int omp_get_dynamic(void)
{
    return fjomp_icvs()->dynamic;
}

void omp_set_max_active_levels(int levels)
{
    if (levels >= 0)
        SET(max_active_levels, (unsigned char)FJ_MIN(levels, FJOMP_SUPPORTED_ACTIVE_LEVELS));
}

int omp_get_max_active_levels(void)
{
    return fjomp_icvs()->max_active_levels;
}

int omp_get_supported_active_levels(void)
{
    return FJOMP_SUPPORTED_ACTIVE_LEVELS;
}

void omp_set_nested(int nested)
{
    if (nested || fjomp_icvs()->max_active_levels > 1)
        SET(max_active_levels, nested ? FJOMP_SUPPORTED_ACTIVE_LEVELS : 1);
}

int omp_get_nested(void)
{
    const struct fjomp_member *member = fjomp_member_if_any();
    unsigned levels = fjomp_icvs()->max_active_levels;
    return levels > 1 && (!member || levels > member->team->region.active_level);
}

void omp_set_schedule(omp_sched_t schedule, int chunk)
{
    unsigned kind = schedule & ~omp_sched_monotonic;
    if (kind < omp_sched_static || kind > omp_sched_auto)
        return;
    SET(schedule, schedule);
    SET(schedule_given, FJOMP_ALL_GIVEN);
    if (kind != omp_sched_auto)
        SET(chunk, chunk > 0 ? chunk : kind != omp_sched_static);
}

void omp_get_schedule(omp_sched_t *schedule, int *chunk)
{
    const struct fjomp_icvs *icvs = fjomp_icvs();
    *schedule = icvs->schedule;
    *chunk = icvs->chunk;
}

omp_proc_bind_t omp_get_proc_bind(void)
{
    return fjomp_icvs()->bind;
}

void omp_set_default_device(int device)
{
    if (device != FJOMP_DEFAULT_DEVICE)
        SET(default_device, device);
}

int omp_get_default_device(void)
{
    return fjomp_icvs()->default_device;
}

void omp_set_default_allocator(omp_allocator_handle_t allocator)
{
    SET(allocator, allocator == omp_null_allocator ? omp_default_mem_alloc : allocator);
}

omp_allocator_handle_t omp_get_default_allocator(void)
{
    return fjomp_icvs()->allocator;
}

int omp_get_cancellation(void)
{
    return fjomp_settings()->cancellation;
}

int omp_get_max_task_priority(void)
{
    return fjomp_settings()->max_task_priority;
}
