/* Allocators: what a handle stands for. */
#ifndef SHIM_ALLOCATOR_H
#define SHIM_ALLOCATOR_H

#include "gomp_shim/settings/scan.h"

/* GNU extensions, which older headers lack. */
enum { SHIM_PINNED_ALLOCATOR = 200, SHIM_MANAGED_ALLOCATOR = 201, SHIM_MANAGED_SPACE = 200 };

#define SHIM_NO_POOL SIZE_MAX

/* The handle of one that the program made is its address. */
struct shim_allocator {
    size_t alignment;
    size_t pool_size;
    _Atomic size_t pool_used;
    uintptr_t fallback; /* the handle to try next, or omp_null_allocator */
    bool aborts;        /* on failure */
    bool pinned;
    bool needs_device; /* so it always fails */
    bool ordinary;     /* needs no device, no pool and no pinning */
};

enum { SHIM_LOWEST_ADDRESS = 4096 };

struct shim_allocator *shim_predefined_allocator(uintptr_t handle);

/* HANDLE is not omp_null_allocator. */
static inline struct shim_allocator *shim_allocator_of(uintptr_t handle)
{
    return handle >= SHIM_LOWEST_ADDRESS ? (struct shim_allocator *)handle
                                         : shim_predefined_allocator(handle);
}

extern const struct shim_word shim_predefined_allocators[];

/* The allocator that a value of OMP_ALLOCATOR describes, or omp_null_allocator. */
uintptr_t shim_parse_allocator(const char *text);

#endif
