#include "libfj/native/handles.h"

#include "libfj/base/fail.h"

enum { FIRST_CAPACITY = 64, TAGS = (1 << (64 - FJ_HANDLE_TAG_SHIFT)) - 1 };

_Static_assert(sizeof(void *) == sizeof(uint64_t), "fj.h keeps a handle in a pointer");

void fj_handles_grow(struct fj_handles *table)
{
    static _Atomic unsigned tables;
    uint32_t capacity = table->entries ? 2 * table->capacity : FIRST_CAPACITY;
    if (capacity >> FJ_HANDLE_INDEX_BITS)
        fj_fatal("a thread has %u forks that it has not joined", table->capacity);
    uint64_t tag = table->entries ? table->entries->handle >> FJ_HANDLE_TAG_SHIFT
                                  : 1 + fj_add(&tables, 1, relaxed) % TAGS;
    table->entries = fj_reallocate(table->entries, capacity, sizeof *table->entries);
    for (uint32_t i = table->capacity; i < capacity; i++)
        table->entries[i] = (struct fj_handle_entry){tag << FJ_HANDLE_TAG_SHIFT | (i + 1), NULL};
    table->capacity = capacity;
}
