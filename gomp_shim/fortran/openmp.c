/* The procedures of gfortran's omp_lib, apart from locks. A name in _8 takes 64-bit integers. */
#include "gomp_shim/abi.h"
#include "gomp_shim/fortran/binding.h"
#include "libfj/base/fail.h"

#include <limits.h>
#include <stdlib.h>

static int narrow(int64_t value)
{
    return (int)FJ_MAX(FJ_MIN(value, INT_MAX), INT_MIN);
}

/* The shapes that most routines have. A logical result must be exactly 0 or 1. */
#define GETS(type, name) FJOMP_FUNCTION(type, name, (void), name())
#define INTEGER(name) GETS(int32_t, name)
#define LOGICAL(name) FJOMP_FUNCTION(int32_t, name, (void), name() != 0)
#define SETS(name)                                               \
    FJOMP_SUBROUTINE(name, (const int32_t *value), name(*value)) \
    FJOMP_SUBROUTINE(name##_8, (const int64_t *value), name(narrow(*value)))
#define LOOKS_UP(name)                                              \
    FJOMP_FUNCTION(int32_t, name, (const int32_t *key), name(*key)) \
    FJOMP_FUNCTION(int32_t, name##_8, (const int64_t *key), name(narrow(*key)))

/* A function that returns a pointer to a string does so through two leading parameters. */
#define STRING(name, call, ...)                                                \
    FJOMP_SUBROUTINE(name, (const char **result, size_t *length, __VA_ARGS__), \
                     return_string(result, length, call))

static void return_string(const char **result, size_t *length, const char *text)
{
    *result = text;
    *length = text ? strlen(text) : 0;
}

/* libgomp hides the monotonic bit from Fortran programs. */
static int get_schedule(int32_t *kind)
{
    omp_sched_t schedule = omp_sched_static;
    int chunk = 0;
    omp_get_schedule(&schedule, &chunk);
    *kind = (int32_t)(schedule & ~omp_sched_monotonic);
    return chunk;
}

/* Widens the COUNT ints at the start of ARRAY in place. */
static void widen(void *array, int count)
{
    for (size_t i = (size_t)FJ_MAX(count, 0); i-- > 0;) {
        int value = 0;
        memcpy(&value, (int *)array + i, sizeof value);
        memcpy((int64_t *)array + i, &(int64_t){value}, sizeof(int64_t));
    }
}

static void get_place_proc_ids_8(int place, void *ids)
{
    omp_get_place_proc_ids(place, ids);
    widen(ids, omp_get_place_num_procs(place));
}

static void get_partition_place_nums_8(void *places)
{
    omp_get_partition_place_nums(places);
    widen(places, omp_get_partition_num_places());
}

/* clang-format off */
INTEGER(omp_get_active_level)
INTEGER(omp_get_default_device)
INTEGER(omp_get_device_num)
INTEGER(omp_get_initial_device)
INTEGER(omp_get_level)
INTEGER(omp_get_max_active_levels)
INTEGER(omp_get_max_task_priority)
INTEGER(omp_get_max_teams)
INTEGER(omp_get_max_threads)
INTEGER(omp_get_num_devices)
INTEGER(omp_get_num_places)
INTEGER(omp_get_num_procs)
INTEGER(omp_get_num_teams)
INTEGER(omp_get_num_threads)
INTEGER(omp_get_partition_num_places)
INTEGER(omp_get_place_num)
INTEGER(omp_get_proc_bind)
INTEGER(omp_get_supported_active_levels)
INTEGER(omp_get_team_num)
INTEGER(omp_get_teams_thread_limit)
INTEGER(omp_get_thread_limit)
INTEGER(omp_get_thread_num)

LOGICAL(omp_get_cancellation)
LOGICAL(omp_get_dynamic)
LOGICAL(omp_get_nested)
LOGICAL(omp_in_explicit_task)
LOGICAL(omp_in_final)
LOGICAL(omp_in_parallel)
LOGICAL(omp_is_initial_device)

GETS(double, omp_get_wtick)
GETS(double, omp_get_wtime)
GETS(uintptr_t, omp_get_default_allocator)

SETS(omp_display_env)
SETS(omp_set_default_device)
SETS(omp_set_dynamic)
SETS(omp_set_max_active_levels)
SETS(omp_set_nested)
SETS(omp_set_num_teams)
SETS(omp_set_num_threads)
SETS(omp_set_teams_thread_limit)

LOOKS_UP(omp_get_ancestor_thread_num)
LOOKS_UP(omp_get_place_num_procs)
LOOKS_UP(omp_get_team_size)

FJOMP_SUBROUTINE(omp_set_schedule, (const uint32_t *kind, const int32_t *chunk),
                omp_set_schedule(*kind, *chunk))
FJOMP_SUBROUTINE(omp_set_schedule_8, (const uint32_t *kind, const int64_t *chunk),
                omp_set_schedule(*kind, narrow(*chunk)))
FJOMP_SUBROUTINE(omp_get_schedule, (int32_t *kind, int32_t *chunk), *chunk = get_schedule(kind))
FJOMP_SUBROUTINE(omp_get_schedule_8, (int32_t *kind, int64_t *chunk), *chunk = get_schedule(kind))

FJOMP_SUBROUTINE(omp_get_place_proc_ids, (const int32_t *place, int32_t *ids),
                omp_get_place_proc_ids(*place, ids))
FJOMP_SUBROUTINE(omp_get_place_proc_ids_8, (const int64_t *place, int64_t *ids),
                get_place_proc_ids_8(narrow(*place), ids))
FJOMP_SUBROUTINE(omp_get_partition_place_nums, (int32_t *places),
                omp_get_partition_place_nums(places))
FJOMP_SUBROUTINE(omp_get_partition_place_nums_8, (int64_t *places),
                get_partition_place_nums_8(places))

FJOMP_SUBROUTINE(omp_fulfill_event, (uintptr_t event), omp_fulfill_event(event))
FJOMP_FUNCTION(int32_t, omp_pause_resource, (const int32_t *kind, const int32_t *device),
              omp_pause_resource(*kind, *device))
FJOMP_FUNCTION(int32_t, omp_pause_resource_all, (const int32_t *kind), omp_pause_resource_all(*kind))

FJOMP_FUNCTION(uintptr_t, omp_init_allocator,
              (const uintptr_t *space, const int32_t *count, const omp_alloctrait_t *traits),
              omp_init_allocator(*space, *count, traits))
FJOMP_FUNCTION(uintptr_t, omp_init_allocator_8,
              (const uintptr_t *space, const int64_t *count, const omp_alloctrait_t *traits),
              omp_init_allocator(*space, narrow(*count), traits))
FJOMP_SUBROUTINE(omp_destroy_allocator, (const uintptr_t *handle), omp_destroy_allocator(*handle))
FJOMP_SUBROUTINE(omp_set_default_allocator, (const uintptr_t *handle),
                omp_set_default_allocator(*handle))

STRING(omp_get_uid_from_device, omp_get_uid_from_device(device), int32_t device)
STRING(omp_get_uid_from_device_8, omp_get_uid_from_device(narrow(device)), int64_t device)
STRING(omp_get_interop_name, omp_get_interop_name(object, key), omp_interop_t object, int key)
STRING(omp_get_interop_rc_desc, omp_get_interop_rc_desc(object, key), omp_interop_t object, int key)
STRING(omp_get_interop_type_desc, omp_get_interop_type_desc(object, key), omp_interop_t object,
       int key)
STRING(omp_get_interop_str, omp_get_interop_str(object, key, status), omp_interop_t object, int key,
       omp_interop_rc_t *status)

/* A C copy of a Fortran string, which lasts until the end of the block. */
#define C_STRING(name, string, length)                                                             \
    __attribute__((cleanup(release))) char *const name = terminated_copy(string, length)
/* clang-format on */

static char *terminated_copy(const char *string, size_t length)
{
    char *copy = fj_allocate_zeroed(length + 1, 1);
    return string ? memcpy(copy, string, length) : copy;
}

static void release(char *const *copy)
{
    free(*copy);
}

FJ_EXPORT int32_t omp_get_device_from_uid_(const char *string, size_t length)
{
    C_STRING(uid, string, length);
    return omp_get_device_from_uid(uid);
}

FJ_EXPORT void omp_set_affinity_format_(const char *string, size_t length)
{
    C_STRING(format, string, length);
    omp_set_affinity_format(format);
}

FJ_EXPORT void omp_display_affinity_(const char *string, size_t length)
{
    C_STRING(format, string, length);
    omp_display_affinity(format);
}

/* These two results are as wide as flang expects, and gfortran reads the low half. */
FJ_EXPORT size_t omp_get_affinity_format_(char *result, size_t room)
{
    C_STRING(text, NULL, room);
    size_t needed = omp_get_affinity_format(text, room + 1);
    fjomp_assign_string(result, room, text);
    return needed;
}

FJ_EXPORT size_t omp_capture_affinity_(char *result, const char *string, size_t room, size_t length)
{
    C_STRING(format, string, length);
    C_STRING(text, NULL, room);
    size_t needed = omp_capture_affinity(text, room + 1, format);
    fjomp_assign_string(result, room, text);
    return needed;
}
