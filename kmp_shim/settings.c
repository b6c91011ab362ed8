/* Intel's routines for the settings that also have KMP_ variables, and libomp's pause. */
#include "omp/settings/settings.h"

#include "kmp_shim/abi.h"
#include "kmp_shim/fortran.h"
#include "libfj/base/fail.h"
#include "libfj/os/os.h"
#include "libfj/sync/backoff.h"
#include "omp/device/numbers.h"
#include "omp/routines.h"
#include "omp/team.h"
#include "omp/thread_ids.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NS_PER_MS = 1000000 };

/* Some programs save the block time and set it again, so the default has libomp's number. */
enum { DEFAULT_BLOCKTIME = 200 };

enum { SERIAL = 1, TURNAROUND, THROUGHPUT }; /* enum fjomp_library counts the other way */

/* What the program has set, or -1. */
static atomic_int blocktime = -1, library = -1;

/* In milliseconds, for the whole process. INT_MAX is for ever. */
FJ_EXPORT int kmp_get_blocktime(void)
{
    int set = fj_load(&blocktime, relaxed);
    int64_t wait_ns = fjomp_settings()->wait_ns;
    if (set >= 0)
        return set;
    return wait_ns < 0 ? DEFAULT_BLOCKTIME : (int)FJ_MIN(wait_ns / NS_PER_MS, INT_MAX);
}

FJ_EXPORT void kmp_set_blocktime(int ms)
{
    bool is_default = fjomp_member()->team->settings->wait_ns < 0 && ms == DEFAULT_BLOCKTIME;
    ms = FJ_MAX(ms, 0);
    fj_store(&blocktime, ms, relaxed);
    fj_backoff_set_patience(is_default ? -1 : ms == INT_MAX ? INT64_MAX : (int64_t)ms * NS_PER_MS);
}

/* A soft pause keeps the threads, and so their threadprivate values, if they will soon sleep. */
FJKMP_OVERRIDE(int, omp_pause_resource_all)(omp_pause_resource_t kind)
{
    if (kind == omp_pause_soft && kmp_get_blocktime() < INT_MAX)
        return omp_get_level() > 0;
    return omp_pause_resource_all(kind) != 0;
}

FJKMP_OVERRIDE(int, omp_pause_resource)(omp_pause_resource_t kind, int device)
{
    return kind == omp_pause_stop_tool || !fjomp_is_host(device) ||
           fjkmp_omp_pause_resource_all(kind);
}

FJKMP_ALIAS(__kmpc_pause_resource, fjkmp_omp_pause_resource_all)

FJ_EXPORT size_t kmp_get_stacksize_s(void)
{
    size_t size = fjomp_settings()->stack_size;
    return size ? size : fj_os_default_stack_size();
}

FJ_EXPORT int kmp_get_stacksize(void)
{
    size_t size = kmp_get_stacksize_s();
    return (int)FJ_MIN(size, INT_MAX);
}

/* For threads that start later. As in libomp, it has no effect inside a region. */
FJ_EXPORT void kmp_set_stacksize_s(size_t size)
{
    char entry[48];
    snprintf(entry, sizeof entry, "KMP_STACKSIZE=%zuB", size);
    if (!omp_in_parallel())
        fjomp_settings_apply(entry);
}

FJ_EXPORT void kmp_set_stacksize(int size)
{
    kmp_set_stacksize_s(FJ_MAX(size, 0));
}

FJ_EXPORT int kmp_get_library(void)
{
    int set = fj_load(&library, relaxed);
    return set >= 0 ? set : THROUGHPUT - fjomp_settings()->library;
}

/* The serial mode means teams of one, and the others restore the default size. They differ in how
 * a waiter shares its CPU, which libfj decides from what it observes. */
FJ_EXPORT void kmp_set_library(int mode)
{
    if (mode < SERIAL || mode > THROUGHPUT)
        fj_fatal("kmp_set_library was given %d, and its modes are 1 to 3", mode);
    if (omp_in_parallel()) {
        fj_warn("kmp_set_library is ignored inside a parallel region");
        return;
    }
    fj_store(&library, mode, relaxed);
    omp_set_num_threads(mode == SERIAL ? 1 : (int)fjomp_settings()->icvs.threads);
}

#define SET_LIBRARY(name, mode)                 \
    FJ_EXPORT void kmp_set_library_##name(void) \
    {                                           \
        kmp_set_library(mode);                  \
    }                                           \
    FJKMP_ALIAS(kmp_set_library_##name##_, kmp_set_library_##name)

SET_LIBRARY(serial, SERIAL)
SET_LIBRARY(turnaround, TURNAROUND)
SET_LIBRARY(throughput, THROUGHPUT)

/* TEXT is "NAME=VALUE|NAME=VALUE...". */
FJ_EXPORT void kmp_set_defaults_(const char *text, size_t length)
{
    char *copy = memcpy(fj_allocate_zeroed(length + 1, 1), text, length), *rest = copy;
    for (const char *entry; (entry = strsep(&rest, "|"));)
        if (strchr(entry, '='))
            fjomp_settings_apply(entry);
    free(copy);
}

FJ_EXPORT void kmp_set_defaults(const char *text)
{
    kmp_set_defaults_(text, strlen(text));
}

/* How many nowait loops a thread may run ahead of its team. In libfj there is no limit to raise. */
FJ_EXPORT void kmp_set_disp_num_buffers(FJ_UNUSED int count)
{
}

FJ_EXPORT void kmp_set_warnings_on(void)
{
    fj_mute_warnings(false);
}

FJ_EXPORT void kmp_set_warnings_off(void)
{
    fj_mute_warnings(true);
}

FJ_EXPORT int kmp_get_num_known_threads(void)
{
    return fjomp_threads_with_ids();
}

/* clang-format off */
FJKMP_ALIAS(kmpc_set_blocktime, kmp_set_blocktime)
FJKMP_ALIAS(kmpc_set_stacksize, kmp_set_stacksize)
FJKMP_ALIAS(kmpc_set_stacksize_s, kmp_set_stacksize_s)
FJKMP_ALIAS(kmpc_set_library, kmp_set_library)
FJKMP_ALIAS(kmpc_set_defaults, kmp_set_defaults)
FJKMP_ALIAS(kmpc_set_disp_num_buffers, kmp_set_disp_num_buffers)
FJKMP_ALIAS(kmp_get_blocktime_, kmp_get_blocktime)
FJKMP_ALIAS(kmp_get_stacksize_, kmp_get_stacksize)
FJKMP_ALIAS(kmp_get_stacksize_s_, kmp_get_stacksize_s)
FJKMP_ALIAS(kmp_get_library_, kmp_get_library)
FJKMP_ALIAS(kmp_set_warnings_on_, kmp_set_warnings_on)
FJKMP_ALIAS(kmp_set_warnings_off_, kmp_set_warnings_off)
FJKMP_ALIAS(kmp_get_num_known_threads_, kmp_get_num_known_threads)
FJKMP_FORTRAN(void, kmp_set_blocktime, (const int *ms), (*ms))
FJKMP_FORTRAN(void, kmp_set_stacksize, (const int *size), (*size))
FJKMP_FORTRAN(void, kmp_set_stacksize_s, (const size_t *size), (*size))
FJKMP_FORTRAN(void, kmp_set_library, (const int *mode), (*mode))
FJKMP_FORTRAN(void, kmp_set_disp_num_buffers, (const int *count), (*count))
/* clang-format on */
