#include "omp/reduction.h"

#include "gomp_shim/abi.h"
#include "libfj/base/fail.h"
#include "omp/taskgroup.h"

#include <stdlib.h>
#include <string.h>

/* GCC's layout. It initialises, combines and destroys the copies itself. */
struct __attribute__((may_alias)) part {
    uintptr_t count;
    uintptr_t size;   /* of one member's copies */
    uintptr_t copies; /* their alignment, until the runtime puts their address here */
    uintptr_t allocator;
    struct part *next;  /* of the same registration */
    struct part *outer; /* the runtime's: the next part to search */
    uintptr_t end;      /* the runtime's: of the copies */
    struct item {
        uintptr_t original, offset, unused;
    } item[];
};

void *fjomp_reductions_allocate(const uintptr_t *registration, unsigned members)
{
    size_t size = 0, alignment = FJ_APART;
    for (const struct part *part = (const void *)registration; part; part = part->next) {
        size = fj_round_up(size, part->copies) + part->size * members;
        alignment = FJ_MAX(alignment, part->copies);
    }
    return memset(fj_allocate_aligned(alignment, size), 0, size);
}

void fjomp_reductions_register(uintptr_t *registration, uintptr_t *outer, void *copies,
                               unsigned members)
{
    uintptr_t unused = (uintptr_t)copies;
    for (struct part *part = (void *)registration; part; part = part->next) {
        part->copies = fj_round_up(unused, part->copies);
        part->end = unused = part->copies + part->size * members;
        part->outer = part->next ? part->next : (void *)outer;
    }
}

static void register_in(struct fjomp_group *group, uintptr_t *registration, void *copies,
                        unsigned members)
{
    fjomp_reductions_register(registration, group->reductions, copies, members);
    const struct part *first = (const void *)registration;
    size_t size = sizeof *first + first->count * sizeof *first->item;
    bool fits = size <= sizeof group->registration && group->reductions != group->registration;
    group->reductions = fits ? memcpy(group->registration, first, size) : registration;
}

void GOMP_taskgroup_reduction_register(uintptr_t *reductions)
{
    struct fjomp_member *member = fjomp_member();
    unsigned members = fjomp_team_size(member->team);
    register_in(fjomp_group_of(member), reductions, fjomp_reductions_allocate(reductions, members),
                members);
}

void GOMP_taskgroup_reduction_unregister(uintptr_t *reductions)
{
    free((void *)((struct part *)reductions)->copies);
}

void fjomp_reductions_join_workshare(struct fjomp_member *member, uintptr_t *registration,
                                     void *copies, bool owns)
{
    struct fjomp_group *group = fjomp_group_begin(member, false);
    register_in(group, registration, copies, fjomp_team_size(member->team));
    group->own_copies = owns ? copies : NULL;
}

struct fjomp_abandoned {
    void *copies;
    struct fjomp_abandoned *next;
};

void GOMP_workshare_task_reduction_unregister(bool cancelled)
{
    struct fjomp_member *member = fjomp_member();
    void *copies = fjomp_group_of(member)->own_copies;
    GOMP_taskgroup_end();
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

/* ADDRESS is an original variable, or lies in any member's copies. Returns its offset in the copies
 * of *PART, which moves outwards to the part that has it. */
static uintptr_t locate(const struct part **part, uintptr_t address)
{
    for (; *part; *part = (*part)->outer) {
        for (uintptr_t i = 0; i < (*part)->count; i++)
            if ((*part)->item[i].original == address)
                return (*part)->item[i].offset;
        if (address >= (*part)->copies && address < (*part)->end)
            return (address - (*part)->copies) % (*part)->size;
    }
    fj_fatal("in_reduction names a variable at %p that no enclosing task reduction has",
             (void *)address);
}

static void *original_at(const struct part *part, uintptr_t offset)
{
    for (uintptr_t i = 0; i < part->count; i++)
        if (part->item[i].offset == offset)
            return (void *)part->item[i].original;
    fj_fatal("in_reduction names only a piece of a variable of the enclosing task reduction");
}

/* Turns COUNT addresses into those of this member's copies, and appends the originals of the first
 * ORIGINAL_COUNT. */
void GOMP_task_reduction_remap(size_t count, size_t original_count, void **addresses)
{
    const struct fjomp_member *member = fjomp_member();
    for (size_t i = 0; i < count; i++) {
        const struct part *part = (const void *)fjomp_group_of(member)->reductions;
        uintptr_t offset = locate(&part, (uintptr_t)addresses[i]);
        addresses[i] = (void *)(part->copies + member->worker.index * part->size + offset);
        if (i < original_count)
            addresses[count + i] = original_at(part, offset);
    }
}
