#include "gomp_shim/reduction_descriptor.h"

#include "gomp_shim/abi.h"

struct __attribute__((may_alias)) part {
    uintptr_t count;
    uintptr_t size;   /* of one member's copies */
    uintptr_t copies; /* their alignment, until the runtime puts their address here */
    uintptr_t allocator;
    struct part *next;
    struct fjomp_reductions *registration; /* this word and the next are the runtime's */
    uintptr_t unused;
    struct {
        void *original;
        uintptr_t offset, unused;
    } item[];
};

struct fjomp_reductions *gcc_reductions(uintptr_t *descriptor)
{
    struct part *part = (struct part *)descriptor;
    if (!part)
        return NULL;
    struct fjomp_reductions *registration = part->registration = fjomp_reductions_new(part->count);
    registration->size = part->size;
    registration->alignment = part->copies;
    registration->copies_out = &part->copies;
    for (uintptr_t i = 0; i < part->count; i++)
        registration->item[i] =
            (struct fjomp_reduced){part->item[i].original, part->item[i].offset};
    registration->next = gcc_reductions((uintptr_t *)part->next);
    return registration;
}

void gcc_reductions_skip(uintptr_t *descriptor)
{
    ((struct part *)descriptor)->copies = 0;
}

void GOMP_taskgroup_reduction_register(uintptr_t *reductions)
{
    fjomp_reductions_join_group(fjomp_member(), gcc_reductions(reductions));
}

void GOMP_taskgroup_reduction_unregister(uintptr_t *reductions)
{
    fjomp_reductions_free(((struct part *)reductions)->registration);
}

void GOMP_workshare_task_reduction_unregister(bool cancelled)
{
    FJOMP_ENTRY();
    fjomp_reductions_leave_workshare(fjomp_member(), cancelled);
}

static FJ_NOINLINE void remap_each(size_t count, size_t original_count, void **addresses)
{
    const struct fjomp_member *member = fjomp_member();
    for (size_t i = 0; i < count; i++)
        addresses[i] = fjomp_reduction_copy(member, addresses[i],
                                            i < original_count ? &addresses[count + i] : NULL);
}

/* Turns COUNT addresses into those of this member's copies, and appends the originals of the first
 * ORIGINAL_COUNT. */
void GOMP_task_reduction_remap(size_t count, size_t original_count, void **addresses)
{
    const struct fjomp_member *member = fjomp_member_if_any();
    void *copy = member && count == 1 && original_count == 0
                     ? fjomp_first_reduction_copy(member, addresses[0])
                     : NULL;
    if (FJ_LIKELY(copy))
        addresses[0] = copy;
    else
        remap_each(count, original_count, addresses);
}
