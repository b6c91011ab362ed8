/* What a program holds in place of a pointer to a fork. A handle is checked against its slot's
 * table before anything is read through it, so a stale or foreign one is an error and harms
 * nothing. */
#ifndef FJ_NATIVE_HANDLES_H
#define FJ_NATIVE_HANDLES_H

#include "libfj/base/base.h"

/* From its low bits up, a handle has an index, how often that was used, and the table's tag. */
enum { FJ_HANDLE_INDEX_BITS = 28, FJ_HANDLE_TAG_SHIFT = 52 };

/* The owner's. Zeroed memory at first. */
struct fj_handles {
    struct fj_handle_entry {
        uint64_t handle; /* if free, the index is that of the next free entry */
        void *record;    /* or NULL if free */
    } * entries;
    uint32_t capacity, first_free;
};

void fj_handles_grow(struct fj_handles *table);

static inline uint32_t fj_handle_index(uint64_t handle)
{
    return handle & ((1U << FJ_HANDLE_INDEX_BITS) - 1);
}

/* The result is never 0. */
static inline uint64_t fj_handle_open(struct fj_handles *table, void *record)
{
    if (FJ_UNLIKELY(table->first_free == table->capacity))
        fj_handles_grow(table);
    uint32_t index = table->first_free;
    struct fj_handle_entry *entry = &table->entries[index];
    table->first_free = fj_handle_index(entry->handle);
    *entry = (struct fj_handle_entry){entry->handle - table->first_free + index, record};
    return entry->handle;
}

static inline void fj_handle_close(struct fj_handles *table, uint64_t handle)
{
    const uint64_t use = 1U << FJ_HANDLE_INDEX_BITS, uses = (1ULL << FJ_HANDLE_TAG_SHIFT) - use;
    uint64_t tag = handle >> FJ_HANDLE_TAG_SHIFT << FJ_HANDLE_TAG_SHIFT;
    table->entries[fj_handle_index(handle)] =
        (struct fj_handle_entry){tag | ((handle + use) & uses) | table->first_free, NULL};
    table->first_free = fj_handle_index(handle);
}

/* NULL unless HANDLE is open in TABLE. */
static inline void *fj_handle_find(const struct fj_handles *table, uint64_t handle)
{
    uint32_t index = fj_handle_index(handle);
    bool is_current = index < table->capacity && table->entries[index].handle == handle;
    return is_current ? table->entries[index].record : NULL;
}

static inline bool fj_handle_came_from(const struct fj_handles *table, uint64_t handle)
{
    return table->entries && (table->entries->handle ^ handle) >> FJ_HANDLE_TAG_SHIFT == 0;
}

#endif
