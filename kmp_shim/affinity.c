/* Intel's routines for affinity masks, and OpenMP's for places and formats as libomp has them. */
#include "kmp_shim/abi.h"
#include "kmp_shim/fortran.h"
#include "libfj/base/fail.h"
#include "libfj/os/machine.h"
#include "libfj/os/mask.h"
#include "omp/routines.h"
#include "omp/settings/places.h"

#include <stdlib.h>
#include <string.h>

/* A kmp_affinity_mask_t is a pointer to one. */
typedef struct fj_cpu_set *mask;

enum { NO_SUCH_CPU = -1, FORBIDDEN_CPU = -2 };

static const struct fj_cpu_set *allowed(void)
{
    return fjomp_places()->mask;
}

static struct fj_cpu_set *set_of(const mask *handle)
{
    if (!handle || !*handle)
        fj_fatal("an affinity mask was used before kmp_create_affinity_mask");
    return *handle;
}

FJ_EXPORT int kmp_get_affinity_max_proc(void)
{
    unsigned count = fj_os_online_cpus();
    for (FJ_EACH_CPU(cpu, allowed()))
        count = FJ_MAX(count, cpu + 1);
    return (int)count;
}

FJ_EXPORT void kmp_create_affinity_mask(mask *handle)
{
    *handle = fj_cpu_set_new(kmp_get_affinity_max_proc());
}

FJ_EXPORT void kmp_destroy_affinity_mask(mask *handle)
{
    free(*handle);
    *handle = NULL;
}

static int check(int cpu)
{
    if (cpu >= 0 && fj_cpu_set_has(allowed(), cpu))
        return 0;
    return cpu < 0 || cpu >= kmp_get_affinity_max_proc() ? NO_SUCH_CPU : FORBIDDEN_CPU;
}

FJ_EXPORT int kmp_set_affinity_mask_proc(int cpu, mask *handle)
{
    int fault = check(cpu);
    if (!fault)
        fj_cpu_set_add(set_of(handle), cpu);
    return fault;
}

FJ_EXPORT int kmp_unset_affinity_mask_proc(int cpu, mask *handle)
{
    int fault = check(cpu);
    if (!fault)
        set_of(handle)->words[cpu / FJ_CPUS_PER_WORD] &= ~(1UL << cpu % FJ_CPUS_PER_WORD);
    return fault;
}

FJ_EXPORT int kmp_get_affinity_mask_proc(int cpu, mask *handle)
{
    int fault = check(cpu);
    return fault == NO_SUCH_CPU ? fault : !fault && fj_cpu_set_has(set_of(handle), cpu);
}

/* These three return 0 or an errno value. */
FJ_EXPORT int kmp_set_affinity(mask *handle)
{
    return fj_os_set_affinity(set_of(handle)->words, fj_cpu_set_bytes(*handle));
}

FJ_EXPORT int kmp_set_thread_affinity_mask_initial(void)
{
    return fj_os_set_affinity(allowed()->words, fj_cpu_set_bytes(allowed()));
}

FJ_EXPORT int kmp_get_affinity(mask *handle)
{
    struct fj_cpu_set *now = fj_mask_now(), *set = set_of(handle);
    memset(set->words, 0, fj_cpu_set_bytes(set));
    memcpy(set->words, now->words, FJ_MIN(fj_cpu_set_bytes(set), fj_cpu_set_bytes(now)));
    free(now);
    return 0;
}

/* It does not change when the program pins a thread. */
FJKMP_OVERRIDE(int, omp_get_num_procs)(void)
{
    return (int)fjomp_places()->cpus_in_mask;
}

/* Threads that are not bound share one place. Programs divide by that count, and index by place. */
static bool has_list(void)
{
    return fjomp_places()->list.count > 0;
}

FJKMP_OVERRIDE(int, omp_get_num_places)(void)
{
    return has_list() ? omp_get_num_places() : 1;
}

FJKMP_OVERRIDE(int, omp_get_place_num)(void)
{
    return has_list() ? omp_get_place_num() : 0;
}

FJKMP_OVERRIDE(int, omp_get_place_num_procs)(int place)
{
    return has_list() || place ? omp_get_place_num_procs(place) : fjkmp_omp_get_num_procs();
}

FJKMP_OVERRIDE(void, omp_get_place_proc_ids)(int place, int *ids)
{
    if (has_list() || place)
        return omp_get_place_proc_ids(place, ids);
    for (FJ_EACH_CPU(cpu, allowed()))
        *ids++ = (int)cpu;
}

FJKMP_OVERRIDE(int, omp_get_partition_num_places)(void)
{
    return has_list() ? omp_get_partition_num_places() : 1;
}

FJKMP_OVERRIDE(void, omp_get_partition_place_nums)(int *places)
{
    if (has_list())
        omp_get_partition_place_nums(places);
    else
        *places = 0;
}

FJ_EXPORT void ompc_set_affinity_format(const char *format)
{
    omp_set_affinity_format(format);
}

FJ_EXPORT size_t ompc_get_affinity_format(char *buffer, size_t size)
{
    return omp_get_affinity_format(buffer, buffer ? size : 0);
}

FJ_EXPORT size_t ompc_capture_affinity(char *buffer, size_t size, const char *format)
{
    return omp_capture_affinity(buffer, buffer ? size : 0, format);
}

FJ_EXPORT void ompc_display_affinity(const char *format)
{
    omp_display_affinity(format);
}

/* clang-format off */
FJKMP_ALIAS(fjkmp_omp_get_num_procs_, fjkmp_omp_get_num_procs)
FJKMP_ALIAS(fjkmp_omp_get_num_places_, fjkmp_omp_get_num_places)
FJKMP_ALIAS(fjkmp_omp_get_place_num_, fjkmp_omp_get_place_num)
FJKMP_ALIAS(fjkmp_omp_get_partition_num_places_, fjkmp_omp_get_partition_num_places)
FJKMP_ALIAS(fjkmp_omp_get_partition_place_nums_, fjkmp_omp_get_partition_place_nums)
FJKMP_FORTRAN(int, fjkmp_omp_get_place_num_procs, (const int *place), (*place))
FJKMP_FORTRAN(void, fjkmp_omp_get_place_proc_ids, (const int *place, int *ids), (*place, ids))
FJKMP_ALIAS(kmpc_set_affinity_mask_proc, kmp_set_affinity_mask_proc)
FJKMP_ALIAS(kmpc_unset_affinity_mask_proc, kmp_unset_affinity_mask_proc)
FJKMP_ALIAS(kmpc_get_affinity_mask_proc, kmp_get_affinity_mask_proc)
FJKMP_ALIAS(kmp_get_affinity_max_proc_, kmp_get_affinity_max_proc)
FJKMP_ALIAS(kmp_create_affinity_mask_, kmp_create_affinity_mask)
FJKMP_ALIAS(kmp_destroy_affinity_mask_, kmp_destroy_affinity_mask)
FJKMP_ALIAS(kmp_set_affinity_, kmp_set_affinity)
FJKMP_ALIAS(kmp_get_affinity_, kmp_get_affinity)
FJKMP_FORTRAN(int, kmp_set_affinity_mask_proc, (const int *cpu, mask *handle), (*cpu, handle))
FJKMP_FORTRAN(int, kmp_unset_affinity_mask_proc, (const int *cpu, mask *handle), (*cpu, handle))
FJKMP_FORTRAN(int, kmp_get_affinity_mask_proc, (const int *cpu, mask *handle), (*cpu, handle))
/* clang-format on */
