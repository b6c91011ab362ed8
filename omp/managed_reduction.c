/* A member initialises its copy when it first uses it. The compiler's functions for an array of
 * variable length work only then, and a copy that nobody uses costs neither time nor a page. One
 * member's copies begin with a flag for each item, which says that this has happened.
 *
 * As in libomp, a team of one makes no copies: its tasks update the shared variables. */
#include "omp/managed_reduction.h"

#include "libfj/base/fail.h"
#include "omp/taskgroup.h"

#include <stdlib.h>

/* The least is libomp's. It hides that clang gives a short array section the size of an element. */
enum { LEAST_ALIGNMENT = 64, MOST_ALIGNMENT = 4096 };

struct fjomp_managed {
    void *memory;
    size_t count;
    struct fjomp_managed_item item[];
};

void fjomp_managed_register(struct fjomp_member *member, size_t count, const void *list,
                            struct fjomp_managed_item (*describe)(const void *list, size_t index))
{
    unsigned members = fjomp_team_size(member->team);
    if (members == 1)
        return;
    /* Each item is listed twice: a task outside the construct's text names the original. */
    struct fjomp_reductions *part = fjomp_reductions_new(2 * count);
    struct fjomp_managed *managed = part->managed =
        fj_allocate(sizeof *managed + count * sizeof *managed->item);
    size_t size = count * sizeof(bool);
    managed->count = count;
    part->alignment = FJ_APART;
    for (size_t i = 0; i < count; i++) {
        struct fjomp_managed_item item = managed->item[i] = describe(list, i);
        size_t alignment = FJ_MAX(fj_alignment_of(item.size | MOST_ALIGNMENT), LEAST_ALIGNMENT);
        part->alignment = FJ_MAX(part->alignment, alignment);
        size = fj_round_up(size, alignment);
        part->item[i] = (struct fjomp_reduced){item.shared, size};
        part->item[count + i] = (struct fjomp_reduced){item.original, size};
        size += FJ_MAX(item.size, 1);
    }
    part->size = fj_round_up(FJ_MAX(size, 1), part->alignment);
    managed->memory = fj_allocate_zeroed(members + 1, part->size); /* one more, to align them */
    struct fjomp_group *group = fjomp_group_of(member);
    fjomp_reductions_register(part, group->reductions, managed->memory, members);
    group->reductions = part;
}

void *fjomp_managed_copy(struct fjomp_member *member, const void *address)
{
    if (fjomp_team_size(member->team) == 1)
        return (void *)address;
    const struct fjomp_reductions *part = fjomp_group_of(member)->reductions;
    size_t offset = fjomp_reduction_locate(&part, address, true), i = part->managed->count - 1;
    while (part->item[i].offset > offset)
        i--;
    char *copies = (char *)part->copies + member->worker.index * part->size;
    bool *is_used = (bool *)copies + i;
    const struct fjomp_managed_item *item = &part->managed->item[i];
    if (FJ_UNLIKELY(!*is_used)) {
        *is_used = true;
        if (item->initialise)
            item->initialise(copies + part->item[i].offset, item->original);
    }
    return copies + offset;
}

static void combine(const struct fjomp_reductions *part)
{
    for (char *copies = (char *)part->copies; copies < (char *)part->end; copies += part->size) {
        for (size_t i = 0; i < part->managed->count; i++) {
            const struct fjomp_managed_item *item = &part->managed->item[i];
            if (!((bool *)copies)[i])
                continue;
            item->combine(item->shared, copies + part->item[i].offset);
            if (item->destroy)
                item->destroy(copies + part->item[i].offset);
        }
    }
}

void fjomp_managed_group_end(struct fjomp_member *member)
{
    const struct fjomp_reductions *part = fjomp_group_of(member)->reductions;
    fjomp_group_end(member);
    for (const struct fjomp_reductions *outer; part != fjomp_group_of(member)->reductions;
         part = outer) {
        outer = part->outer;
        combine(part);
        free(part->managed->memory);
        free(part->managed);
        fjomp_reductions_free((struct fjomp_reductions *)part);
    }
}
