#include "omp/reduction.h"

#include "libfj/base/fail.h"
#include "omp/taskgroup.h"

#include <stdlib.h>
#include <string.h>

/* Unlike malloc's, the worker's blocks are quick to get, and share no cache line. */
static void *take_zeroed(size_t size)
{
    return memset(fj_block_take_sized(&fjomp_member()->worker.blocks, size), 0, size);
}

static size_t part_size(size_t count)
{
    return sizeof(struct fjomp_reductions) + count * sizeof(struct fjomp_reduced);
}

struct fjomp_reductions *fjomp_reductions_new(size_t count)
{
    struct fjomp_reductions *part = take_zeroed(part_size(count));
    part->count = count;
    return part;
}

void fjomp_reductions_free(struct fjomp_reductions *registration)
{
    struct fj_blocks *blocks = &fjomp_member()->worker.blocks;
    for (struct fjomp_reductions *part = registration, *next; part; part = next) {
        next = part->next;
        if (part->own_copies)
            fj_block_give_sized(blocks, part->own_copies, part->own_size);
        fj_block_give_sized(blocks, part, part_size(part->count));
    }
}

/* With room to align each part, in memory that is aligned to FJ_APART. */
static size_t size_of_copies(const struct fjomp_reductions *registration, unsigned members)
{
    size_t size = 0;
    for (const struct fjomp_reductions *part = registration; part; part = part->next)
        size += fj_round_up(part->size * members, FJ_APART) + FJ_MAX(part->alignment, FJ_APART) -
                FJ_APART;
    return size;
}

void *fjomp_reductions_allocate(const struct fjomp_reductions *registration, unsigned members)
{
    return fj_allocate_lines(size_of_copies(registration, members));
}

void fjomp_reductions_register(struct fjomp_reductions *registration,
                               const struct fjomp_reductions *outer, void *copies, unsigned members)
{
    uintptr_t unused = (uintptr_t)copies;
    for (struct fjomp_reductions *part = registration; part; part = part->next) {
        part->copies = fj_round_up(unused, part->alignment);
        part->end = unused = part->copies + part->size * members;
        part->outer = part->next ? part->next : outer;
        if (part->copies_out)
            *part->copies_out = part->copies;
    }
}

void fjomp_reductions_register_owning(struct fjomp_reductions *registration,
                                      const struct fjomp_reductions *outer, unsigned members)
{
    registration->own_size = size_of_copies(registration, members);
    registration->own_copies = take_zeroed(registration->own_size);
    fjomp_reductions_register(registration, outer, registration->own_copies, members);
}

void fjomp_reductions_join_group(struct fjomp_member *member, struct fjomp_reductions *registration)
{
    struct fjomp_group *group = fjomp_group_of(member);
    fjomp_reductions_register_owning(registration, group->reductions,
                                     fjomp_team_size(member->team));
    group->reductions = registration;
}

void fjomp_reductions_join_workshare(struct fjomp_member *member,
                                     struct fjomp_reductions *registration, void *copies, bool owns)
{
    struct fjomp_group *group = fjomp_group_begin(member, false);
    fjomp_reductions_register(registration, group->reductions, copies,
                              fjomp_team_size(member->team));
    group->reductions = registration;
    group->own_copies = owns ? copies : NULL;
}

struct fjomp_abandoned {
    void *copies;
    struct fjomp_abandoned *next;
};

void fjomp_reductions_leave_workshare(struct fjomp_member *member, bool cancelled)
{
    struct fjomp_reductions *registration = fjomp_group_of(member)->reductions;
    void *copies = fjomp_group_of(member)->own_copies;
    fjomp_group_end(member);
    fjomp_reductions_free(registration);
    if (!cancelled && fjomp_barrier(member)) {
        free(copies);
    } else if (copies) { /* which the other members may still be using */
        struct fjomp_abandoned *abandoned = fj_allocate(sizeof *abandoned);
        abandoned->copies = copies;
        abandoned->next = fj_swap(&member->team->abandoned, abandoned, relaxed);
    }
}

void fjomp_reductions_free_abandoned(struct fjomp_team *team)
{
    for (struct fjomp_abandoned *item = fj_swap(&team->abandoned, NULL, relaxed), *next; item;
         item = next) {
        next = item->next;
        free(item->copies);
        free(item);
    }
}

static size_t locate(const struct fjomp_reductions **part, const void *address)
{
    for (; *part; *part = (*part)->outer) {
        for (size_t i = 0; i < (*part)->count; i++)
            if ((*part)->item[i].original == address)
                return (*part)->item[i].offset;
        if ((uintptr_t)address >= (*part)->copies && (uintptr_t)address < (*part)->end)
            return ((uintptr_t)address - (*part)->copies) % (*part)->size;
    }
    fj_fatal("in_reduction names a variable at %p that no enclosing task reduction has", address);
}

size_t fjomp_reduction_locate(const struct fjomp_reductions **part, const void *address,
                              bool managed)
{
    size_t offset = locate(part, address);
    if (FJ_UNLIKELY(((*part)->managed != NULL) != managed))
        fj_fatal("in_reduction cannot join a task reduction from another kind of compiler: GCC's "
                 "and clang's code lay out the private copies differently");
    return offset;
}

static void *original_at(const struct fjomp_reductions *part, size_t offset)
{
    for (size_t i = 0; i < part->count; i++)
        if (part->item[i].offset == offset)
            return part->item[i].original;
    fj_fatal("in_reduction names only a piece of a variable of the enclosing task reduction");
}

void *fjomp_reduction_copy(const struct fjomp_member *member, const void *address, void **original)
{
    const struct fjomp_reductions *part = fjomp_group_of(member)->reductions;
    size_t offset = fjomp_reduction_locate(&part, address, false);
    if (original)
        *original = original_at(part, offset);
    return fjomp_copy_at(member, part, offset);
}
