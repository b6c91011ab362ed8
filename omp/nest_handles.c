#include "omp/nest_handles.h"

#include "libfj/base/fail.h"
#include "omp/locks.h"

#include <stdlib.h>

/* The box's address divided by 16, with BOXED in the bits that this frees. They lie where a lock in
 * place has its depth, which is never so far from 0. */
struct __attribute__((may_alias)) handle {
    uint32_t low;
    _Atomic uint32_t high;
};

enum { TAG_SHIFT = 28, BOXED = 8, BOX_ALIGNMENT = 16 };

_Static_assert(offsetof(struct handle, high) == offsetof(struct fjomp_nest_lock, depth), "the tag");

struct found {
    struct fjomp_nest_lock *nest;
    bool thread_owns;
};

static struct found find(void *variable)
{
    struct handle *handle = variable;
    uint64_t high = fj_load(&handle->high, relaxed), owner = (high >> TAG_SHIFT) - BOXED;
    if (owner > FJOMP_THREAD_OWNS)
        return (struct found){variable, false};
    return (struct found){(void *)((high << 32 | handle->low) * BOX_ALIGNMENT), owner};
}

static const void *owner_of(struct found found)
{
    return found.thread_owns ? fjomp_thread_as_owner() : fjomp_task_as_owner();
}

void fjomp_nest_handle_box(void *variable, enum fjomp_nest_owner owner, unsigned hint)
{
    struct handle *handle = variable;
    struct fjomp_nest_lock *nest = fj_allocate_aligned(BOX_ALIGNMENT, sizeof *nest);
    uint64_t bits = (uintptr_t)nest / BOX_ALIGNMENT;
    *nest = (struct fjomp_nest_lock){0};
    handle->low = (uint32_t)bits;
    atomic_init(&handle->high, (uint32_t)(bits >> 32) | (BOXED + (uint32_t)owner) << TAG_SHIFT);
    FJOMP_EVENT(lock_init(FJOMP_NEST_LOCK, nest, hint));
}

void fjomp_nest_handle_destroy(void *variable)
{
    struct fjomp_nest_lock *nest = find(variable).nest;
    FJOMP_EVENT(lock_destroy(FJOMP_NEST_LOCK, nest));
    if (nest != variable) {
        free(nest);
        *(struct handle *)variable = (struct handle){0, 0};
    }
}

int fjomp_nest_handle_take(void *variable)
{
    struct found found = find(variable);
    return fjomp_nest_lock_take(found.nest, owner_of(found));
}

int fjomp_nest_handle_try(void *variable)
{
    struct found found = find(variable);
    return fjomp_nest_lock_try(found.nest, owner_of(found));
}

int fjomp_nest_handle_release(void *variable)
{
    return fjomp_nest_lock_release(find(variable).nest);
}
