/* OpenMP's routines where libomp answers otherwise than libgomp, or has a name that libgomp lacks.
 */
#include "omp/routines.h"

#include "kmp_shim/abi.h"
#include "kmp_shim/fortran.h"
#include "omp/settings/settings.h"
#include "omp/team.h"

enum { INVALID_DEVICE = -2 };

FJKMP_OVERRIDE(void, omp_get_schedule)(omp_sched_t *schedule, int *chunk)
{
    *schedule = omp_sched_static;
    *chunk = 0;
    if (fjomp_icvs()->schedule_given != FJOMP_NOTHING_GIVEN)
        omp_get_schedule(schedule, chunk);
    if (fjomp_icvs()->schedule_given == FJOMP_NO_MODIFIER_GIVEN)
        *schedule &= ~omp_sched_monotonic;
}

FJKMP_OVERRIDE(int, omp_get_nested)(void)
{
    return omp_get_max_active_levels() > 1;
}

FJKMP_OVERRIDE(int, omp_get_device_from_uid)(const char *uid)
{
    return omp_get_device_from_uid(uid) == FJOMP_INVALID_DEVICE ? INVALID_DEVICE
                                                                : omp_get_initial_device();
}

FJKMP_FORTRAN(int, omp_control_tool, (const int *command, const int *modifier),
              (*command, *modifier, NULL))

FJ_EXPORT int __kmpc_get_target_offload(void)
{
    static const int codes[] = {
        [FJOMP_OFFLOAD_DISABLED] = 0, [FJOMP_OFFLOAD_DEFAULT] = 1, [FJOMP_OFFLOAD_MANDATORY] = 2};
    return codes[fjomp_settings()->offload];
}

/* Intel's omp.h renames these. */
#define RENAMED(type, name, arguments, ...) \
    FJ_EXPORT type ompc_##name(__VA_ARGS__) \
    {                                       \
        return omp_##name arguments;        \
    }

/* clang-format off */
RENAMED(void, set_num_threads, (count), int count)
RENAMED(void, set_dynamic, (dynamic), int dynamic)
RENAMED(void, set_nested, (nested), int nested)
RENAMED(void, set_max_active_levels, (levels), int levels)
RENAMED(void, set_schedule, (schedule, chunk), omp_sched_t schedule, int chunk)
RENAMED(int, get_ancestor_thread_num, (level), int level)
RENAMED(int, get_team_size, (level), int level)

FJKMP_ALIAS(fjkmp_omp_get_schedule_, fjkmp_omp_get_schedule)
FJKMP_ALIAS(fjkmp_omp_get_nested_, fjkmp_omp_get_nested)

/* These take their arguments by value even in Fortran. */
FJKMP_FORTRAN(int, omp_get_num_interop_properties, (omp_interop_t object), (object))
FJKMP_FORTRAN(omp_intptr_t, omp_get_interop_int, (omp_interop_t object, int key, int *status),
              (object, key, status))
FJKMP_FORTRAN(void *, omp_get_interop_ptr, (omp_interop_t object, int key, int *status),
              (object, key, status))
/* clang-format on */
