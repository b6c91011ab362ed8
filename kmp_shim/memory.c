/* Threadprivate variables, allocators and memory spaces, and the kmp_malloc family. */
#include "kmp_shim/abi.h"
#include "kmp_shim/fortran.h"
#include "omp/device/numbers.h"
#include "omp/memory/allocator.h"
#include "omp/memory/blocks.h"
#include "omp/routines.h"
#include "omp/threadprivate.h"

#include <errno.h>
#include <stdlib.h>

FJ_EXPORT void *__kmpc_threadprivate(FJKMP_CALLER, void *original, size_t size)
{
    return fjomp_threadprivate(original, size);
}

/* The cache stays NULL, since a compiler that found it set might index it by itself. */
FJ_EXPORT void *__kmpc_threadprivate_cached(FJKMP_CALLER, void *original, size_t size,
                                            FJ_UNUSED void ***cache)
{
    return fjomp_threadprivate(original, size);
}

FJ_EXPORT void __kmpc_threadprivate_register_vec(FJKMP_LOCATION, void *original,
                                                 void *(*construct)(void *, size_t),
                                                 void *(*copy)(void *, void *, size_t),
                                                 void (*destroy)(void *, size_t), size_t length)
{
    fjomp_threadprivate_register(original,
                                 &(struct fjomp_lifetime){construct, copy, destroy, length});
}

/* A single object's functions take no length, and so ignore it. */
FJ_EXPORT void __kmpc_threadprivate_register(FJKMP_LOCATION, void *original, void *construct,
                                             void *copy, void *destroy)
{
    __kmpc_threadprivate_register_vec(location, original, construct, copy, destroy, 1);
}

/* The compiler's own code calls these two for an allocate clause, and cannot handle a failure. */
FJ_EXPORT void *__kmpc_aligned_alloc(FJKMP_THREAD, size_t alignment, size_t size,
                                     omp_allocator_handle_t allocator)
{
    return fjomp_allocate_or_fail(FJ_MAX(alignment, 1), size, allocator);
}

FJ_EXPORT void *__kmpc_alloc(FJKMP_THREAD, size_t size, omp_allocator_handle_t allocator)
{
    return fjomp_allocate_or_fail(1, size, allocator);
}

#define WITH_THREAD(type, name, arguments, ...)               \
    FJ_EXPORT type __kmpc_##name(FJKMP_THREAD, ##__VA_ARGS__) \
    {                                                         \
        return omp_##name arguments;                          \
    }

/* clang-format off */
WITH_THREAD(void *, calloc, (count, size, handle), size_t count, size_t size, uintptr_t handle)
WITH_THREAD(void *, realloc, (memory, size, handle, old), void *memory, size_t size,
            uintptr_t handle, uintptr_t old)
WITH_THREAD(void, free, (memory, handle), void *memory, uintptr_t handle)
WITH_THREAD(uintptr_t, init_allocator, (space, count, traits), uintptr_t space, int count,
            const omp_alloctrait_t *traits)
WITH_THREAD(void, destroy_allocator, (handle), uintptr_t handle)
WITH_THREAD(void, set_default_allocator, (handle), uintptr_t handle)
WITH_THREAD(uintptr_t, get_default_allocator, ())
/* clang-format on */

/* In LLVM's omp.h, 0 is not the default space but none. */
enum { NULL_SPACE };

/* The host is the only device. So the memory that some devices share is SPACE itself or none, and a
 * space is one resource. */
FJ_EXPORT uintptr_t omp_get_devices_memspace(int count, const int *devices, uintptr_t space)
{
    if (count < 0 || (count > 0 && !devices) || !fjomp_space_allocator(space))
        return NULL_SPACE;
    for (int i = 0; i < count; i++)
        if (!fjomp_is_host(devices[i]))
            return NULL_SPACE;
    return space;
}

FJ_EXPORT uintptr_t omp_get_devices_allocator(int count, const int *devices, uintptr_t space)
{
    space = omp_get_devices_memspace(count, devices, space);
    return space == NULL_SPACE ? omp_null_allocator : fjomp_space_allocator(space);
}

#define FOR_DEVICES(what)                                                                        \
    FJ_EXPORT uintptr_t omp_get_device_##what(int device, uintptr_t space)                       \
    {                                                                                            \
        return omp_get_devices_##what(1, &device, space);                                        \
    }                                                                                            \
    FJ_EXPORT uintptr_t omp_get_devices_all_##what(uintptr_t space)                              \
    {                                                                                            \
        return omp_get_devices_##what(0, NULL, space);                                           \
    }                                                                                            \
    FJKMP_FORTRAN(uintptr_t, omp_get_devices_##what,                                             \
                  (const int *count, const int *devices, const uintptr_t *space),                \
                  (*count, devices, *space))                                                     \
    FJKMP_FORTRAN(uintptr_t, omp_get_device_##what, (const int *device, const uintptr_t *space), \
                  (*device, *space))                                                             \
    FJKMP_FORTRAN(uintptr_t, omp_get_devices_all_##what, (const uintptr_t *space), (*space))     \
    FJKMP_ALIAS(omp_get_devices_and_host_##what, omp_get_devices_##what)                         \
    FJKMP_ALIAS(omp_get_devices_and_host_##what##_, omp_get_devices_##what##_)                   \
    FJKMP_ALIAS(omp_get_device_and_host_##what, omp_get_device_##what)                           \
    FJKMP_ALIAS(omp_get_device_and_host_##what##_, omp_get_device_##what##_)

FOR_DEVICES(memspace)
FOR_DEVICES(allocator)

FJ_EXPORT int omp_get_memspace_num_resources(uintptr_t space)
{
    return space != NULL_SPACE;
}

FJ_EXPORT uintptr_t omp_get_submemspace(uintptr_t space, int count, const int *resources)
{
    return count == 1 && resources && resources[0] == 0 ? space : NULL_SPACE;
}

/* Only a device gives a team dynamic groupprivate memory. These answer for a team that has none. */
FJ_EXPORT void *omp_get_dyn_gprivate_ptr(FJ_UNUSED size_t offset, FJ_UNUSED int access)
{
    return NULL;
}

FJ_EXPORT size_t omp_get_dyn_gprivate_size(FJ_UNUSED int access)
{
    return 0;
}

FJ_EXPORT uintptr_t omp_get_dyn_gprivate_memspace(FJ_UNUSED int access)
{
    return NULL_SPACE;
}

/* The C library's heap already has an arena for each thread. */
FJ_EXPORT void *kmp_malloc(size_t size)
{
    return malloc(size);
}

FJ_EXPORT void *kmp_calloc(size_t count, size_t size)
{
    return calloc(count, size);
}

FJ_EXPORT void *kmp_realloc(void *memory, size_t size)
{
    return realloc(memory, size);
}

FJ_EXPORT void kmp_free(void *memory)
{
    free(memory);
}

FJ_EXPORT void *kmp_aligned_malloc(size_t size, size_t alignment)
{
    void *memory = NULL;
    int error = __builtin_popcountl(alignment) == 1
                    ? posix_memalign(&memory, FJ_MAX(alignment, sizeof memory), size)
                    : EINVAL;
    if (error)
        errno = error;
    return memory;
}

/* clang-format off */
FJKMP_ALIAS(omp_get_dyn_gprivate_nofb_ptr, omp_get_dyn_gprivate_ptr)
FJKMP_ALIAS(kmpc_malloc, kmp_malloc)
FJKMP_ALIAS(kmpc_calloc, kmp_calloc)
FJKMP_ALIAS(kmpc_realloc, kmp_realloc)
FJKMP_ALIAS(kmpc_free, kmp_free)
FJKMP_ALIAS(kmpc_aligned_malloc, kmp_aligned_malloc)

FJKMP_FORTRAN(int, omp_get_memspace_num_resources, (const uintptr_t *space), (*space))
FJKMP_FORTRAN(uintptr_t, omp_get_submemspace,
              (const uintptr_t *space, const int *count, const int *resources),
              (*space, *count, resources))
FJKMP_FORTRAN(void *, kmp_malloc, (const size_t *size), (*size))
FJKMP_FORTRAN(void *, kmp_calloc, (const size_t *count, const size_t *size), (*count, *size))
FJKMP_FORTRAN(void *, kmp_realloc, (void **memory, const size_t *size), (*memory, *size))
FJKMP_FORTRAN(void, kmp_free, (void **memory), (*memory))
FJKMP_FORTRAN(void *, kmp_aligned_malloc, (const size_t *size, const size_t *alignment),
              (*size, *alignment))

/* Older versions of LLVM's omp.h have the predefined handles as variables. */
#define HANDLE(name, value) FJ_EXPORT const uintptr_t fjkmp_handle_##name __asm__(#name) = value;
#define SAME_HANDLE(name) FJ_EXPORT const uintptr_t fjkmp_handle_##name __asm__(#name) = name;

SAME_HANDLE(omp_null_allocator) SAME_HANDLE(omp_default_mem_alloc)
SAME_HANDLE(omp_large_cap_mem_alloc) SAME_HANDLE(omp_const_mem_alloc)
SAME_HANDLE(omp_high_bw_mem_alloc) SAME_HANDLE(omp_low_lat_mem_alloc)
SAME_HANDLE(omp_cgroup_mem_alloc) SAME_HANDLE(omp_pteam_mem_alloc) SAME_HANDLE(omp_thread_mem_alloc)
SAME_HANDLE(omp_large_cap_mem_space) SAME_HANDLE(omp_const_mem_space)
SAME_HANDLE(omp_high_bw_mem_space) SAME_HANDLE(omp_low_lat_mem_space)
HANDLE(omp_null_mem_space, NULL_SPACE)
HANDLE(omp_default_mem_space, FJOMP_LLVM_DEFAULT_SPACE)
HANDLE(omp_cgroup_mem_space, FJOMP_LLVM_CGROUP_SPACE)
    /* clang-format on */
