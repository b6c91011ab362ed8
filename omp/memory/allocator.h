/* Allocators: what a handle stands for. */
#ifndef FJOMP_MEMORY_ALLOCATOR_H
#define FJOMP_MEMORY_ALLOCATOR_H

#include "libfj/base/scan.h"

/* GNU extensions, which older headers lack. */
enum { FJOMP_PINNED_ALLOCATOR = 200, FJOMP_MANAGED_ALLOCATOR = 201, FJOMP_MANAGED_SPACE = 200 };

/* LLVM's omp.h has these as well. Its three for a target's host, shared and device memory have the
 * same numbers as spaces and as allocators. */
enum { FJOMP_LLVM_CGROUP_SPACE = 5, FJOMP_LLVM_DEFAULT_SPACE = 99 };
enum { FJOMP_LLVM_FIRST_TARGET = 100, FJOMP_LLVM_LAST_TARGET = 102 };

#define FJOMP_NO_POOL SIZE_MAX

/* The handle of one that the program made is its address. */
struct fjomp_allocator {
    size_t alignment;
    size_t pool_size;
    _Atomic size_t pool_used;
    uintptr_t fallback; /* the handle to try next, or omp_null_allocator */
    bool aborts;        /* on failure */
    bool pinned;
    bool needs_device; /* so it always fails */
    bool ordinary;     /* needs no device, no pool and no pinning */
};

enum { FJOMP_LOWEST_ADDRESS = 4096 };

struct fjomp_allocator *fjomp_predefined_allocator(uintptr_t handle);

/* The predefined allocator of a memory space, or omp_null_allocator if that is none. */
uintptr_t fjomp_space_allocator(uintptr_t space);

/* HANDLE is not omp_null_allocator. */
static inline struct fjomp_allocator *fjomp_allocator_of(uintptr_t handle)
{
    return handle >= FJOMP_LOWEST_ADDRESS ? (struct fjomp_allocator *)handle
                                          : fjomp_predefined_allocator(handle);
}

extern const struct fj_word fjomp_predefined_allocators[];

/* The allocator that a value of OMP_ALLOCATOR describes, or omp_null_allocator. */
uintptr_t fjomp_parse_allocator(const char *text);

#endif
