/* The OpenMP routines that allocate and free memory.
 *
 * A plain block is a header and the program's bytes, from one call of malloc. A block that is
 * specially aligned, pinned or counted against a pool has an extension before its header. */
#include "omp/memory/blocks.h"

#include "libfj/base/fail.h"
#include "libfj/os/machine.h"
#include "omp/memory/allocator.h"
#include "omp/routines.h"
#include "omp/team.h"

#include <stdlib.h>
#include <string.h>

#define HEAP_ALIGNMENT _Alignof(max_align_t)
#define MOST_BYTES (SIZE_MAX / 2 - 4096)
#define EXTENDED (SIZE_MAX / 2 + 1)

struct header {
    _Alignas(max_align_t) size_t size; /* asked for, plus EXTENDED if there is an extension */
    uintptr_t allocator;
};

struct extension {
    _Alignas(max_align_t) void *base;
    size_t pinned_size; /* or 0 for memory from the heap */
    size_t charge;      /* against the allocator's pool */
};

#define OVERHEAD (sizeof(struct extension) + sizeof(struct header))

static struct header *header_of(void *memory)
{
    return (struct header *)memory - 1;
}

static struct extension *extension_of(struct header *header)
{
    return (struct extension *)header - 1;
}

static void *label(struct header *header, size_t size, uintptr_t handle)
{
    if (FJ_UNLIKELY(!header))
        return NULL;
    *header = (struct header){size, handle};
    return header + 1;
}

static void *from_heap(size_t size, bool zeroed)
{
    return zeroed ? calloc(1, size) : malloc(size);
}

static void *extend(void *base, size_t alignment, size_t size, uintptr_t handle)
{
    if (FJ_UNLIKELY(!base))
        return NULL;
    uintptr_t address = (uintptr_t)base;
    struct header *header =
        header_of((char *)base + (fj_round_up(address + OVERHEAD, alignment) - address));
    *extension_of(header) = (struct extension){.base = base};
    return label(header, size | EXTENDED, handle);
}

static size_t extended_size(size_t alignment, size_t size)
{
    return size + OVERHEAD + (alignment - HEAP_ALIGNMENT);
}

/* Nothing but the alignment sets this block apart. */
FJ_INLINE void *allocate_ordinary(uintptr_t handle, size_t alignment, size_t size, bool zeroed)
{
    if (alignment <= HEAP_ALIGNMENT)
        return label(from_heap(sizeof(struct header) + size, zeroed), size, handle);
    return extend(from_heap(extended_size(alignment, size), zeroed), alignment, size, handle);
}

static bool charge_pool(struct fjomp_allocator *allocator, size_t charge, size_t refund)
{
    size_t used = fj_load(&allocator->pool_used, relaxed);
    do {
        if (charge > allocator->pool_size - (used - refund))
            return false;
    } while (!fj_cas(&allocator->pool_used, &used, used - refund + charge, relaxed, relaxed));
    return true;
}

static void release_base(const struct extension *extension)
{
    if (extension->pinned_size)
        fj_os_unmap_pinned(extension->base, extension->pinned_size);
    else
        free(extension->base);
}

/* libgomp counts its own header and padding, and a pool here runs out when it would there. */
static size_t pool_charge(const struct fjomp_allocator *allocator, size_t alignment, size_t size)
{
    if (allocator->pool_size == FJOMP_NO_POOL)
        return 0;
    alignment = FJ_MAX(alignment, allocator->alignment);
    return size + 3 * sizeof(void *) + FJ_MAX(alignment, sizeof(void *));
}

/* A block takes over the charge of the one that it REPLACED in the same pool. */
FJ_INLINE void *allocate_special(uintptr_t handle, size_t alignment, size_t size, bool zeroed,
                                 size_t charge, struct header *replaced)
{
    struct fjomp_allocator *allocator = fjomp_allocator_of(handle);
    if (allocator->needs_device || charge > allocator->pool_size)
        return NULL;
    size_t total = extended_size(alignment, size);
    void *base = allocator->pinned ? fj_os_map_pinned(total) : from_heap(total, zeroed);
    void *memory = extend(base, alignment, size, handle);
    if (!memory)
        return NULL;
    struct extension *extension = extension_of(header_of(memory));
    extension->pinned_size = allocator->pinned ? total : 0;
    extension->charge = charge;
    bool takes_over = charge && replaced && replaced->allocator == handle;
    if (charge &&
        !charge_pool(allocator, charge, takes_over ? extension_of(replaced)->charge : 0)) {
        release_base(extension);
        return NULL;
    }
    if (takes_over)
        extension_of(replaced)->charge = 0;
    return memory;
}

static _Noreturn void out_of_memory(size_t size)
{
    fj_fatal("out of memory: an OpenMP allocator cannot supply %zu bytes", size);
}

/* Tries HANDLE and then its fallbacks, which keep the alignment that it promised. */
static FJ_NOINLINE void *allocate_in_turn(uintptr_t handle, size_t least_alignment, size_t size,
                                          bool zeroed, struct header *replaced)
{
    size_t alignment = FJ_MAX(least_alignment, HEAP_ALIGNMENT);
    while (size && handle != omp_null_allocator) {
        const struct fjomp_allocator *allocator = fjomp_allocator_of(handle);
        alignment = FJ_MAX(alignment, allocator->alignment);
        void *memory;
        if (size > MOST_BYTES || alignment > MOST_BYTES || (alignment & (alignment - 1)))
            memory = NULL;
        else if (allocator->ordinary)
            memory = allocate_ordinary(handle, alignment, size, zeroed);
        else
            memory = allocate_special(handle, alignment, size, zeroed,
                                      pool_charge(allocator, least_alignment, size), replaced);
        if (memory)
            return memory;
        if (allocator->aborts)
            out_of_memory(size);
        handle = allocator->fallback;
    }
    return NULL;
}

FJ_INLINE void *allocate(uintptr_t handle, size_t alignment, size_t size, bool zeroed)
{
    if (handle == omp_null_allocator)
        handle = fjomp_icvs()->allocator;
    if (FJ_LIKELY(size - 1 < MOST_BYTES && alignment <= MOST_BYTES &&
                  !(alignment & (alignment - 1)))) {
        /* The standard's predefined allocators are all the heap, with nothing to fall back on. */
        if (FJ_LIKELY(handle <= omp_thread_mem_alloc))
            return allocate_ordinary(omp_default_mem_alloc, alignment, size, zeroed);
        const struct fjomp_allocator *allocator = fjomp_allocator_of(handle);
        if (allocator->ordinary && allocator->alignment <= MOST_BYTES) {
            void *memory =
                allocate_ordinary(handle, FJ_MAX(alignment, allocator->alignment), size, zeroed);
            if (FJ_LIKELY(memory))
                return memory;
        }
    }
    return allocate_in_turn(handle, alignment, size, zeroed, NULL);
}

FJ_INLINE void release_extended(struct header *header)
{
    const struct extension *extension = extension_of(header);
    if (FJ_UNLIKELY(extension->charge))
        fj_sub(&fjomp_allocator_of(header->allocator)->pool_used, extension->charge, relaxed);
    release_base(extension);
}

FJ_INLINE void release(void *memory)
{
    if (!memory)
        return;
    FJOMP_EVENT(write(memory, header_of(memory)->size & ~EXTENDED));
    if (FJ_UNLIKELY(header_of(memory)->size & EXTENDED))
        release_extended(header_of(memory));
    else
        free(header_of(memory));
}

void *omp_alloc(size_t size, omp_allocator_handle_t allocator)
{
    return allocate(allocator, 1, size, false);
}

void *omp_aligned_alloc(size_t alignment, size_t size, omp_allocator_handle_t allocator)
{
    return allocate(allocator, alignment, size, false);
}

static void *allocate_array(size_t alignment, size_t count, size_t size, uintptr_t allocator)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        total = SIZE_MAX;
    return allocate(allocator, alignment, total, true);
}

void *omp_aligned_calloc(size_t alignment, size_t count, size_t size,
                         omp_allocator_handle_t allocator)
{
    return allocate_array(alignment, count, size, allocator);
}

void *omp_calloc(size_t count, size_t size, omp_allocator_handle_t allocator)
{
    return allocate_array(1, count, size, allocator);
}

void *omp_realloc(void *memory, size_t size, omp_allocator_handle_t allocator,
                  FJ_UNUSED omp_allocator_handle_t old_allocator)
{
    if (!memory)
        return allocate(allocator, 1, size, false);
    if (size == 0) {
        release(memory);
        return NULL;
    }
    struct header *old = header_of(memory);
    uintptr_t handle = allocator == omp_null_allocator ? old->allocator : allocator;
    const struct fjomp_allocator *traits = fjomp_allocator_of(handle);
    if (!(old->size & EXTENDED) && size <= MOST_BYTES && traits->ordinary &&
        traits->alignment <= HEAP_ALIGNMENT) {
        struct header *resized = realloc(old, sizeof *old + size);
        if (resized)
            return label(resized, size, handle);
    }
    void *moved = allocate_in_turn(handle, 1, size, false, old);
    if (moved) {
        memcpy(moved, memory, FJ_MIN(size, old->size & ~EXTENDED));
        release(memory);
    }
    return moved;
}

void omp_free(void *memory, FJ_UNUSED omp_allocator_handle_t allocator)
{
    release(memory);
}

void *fjomp_allocate_or_fail(size_t alignment, size_t size, uintptr_t allocator)
{
    void *memory = allocate(allocator, alignment, size, false);
    if (FJ_UNLIKELY(!memory && size))
        out_of_memory(size);
    return memory;
}
