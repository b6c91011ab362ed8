/* Collapsed loop nests, which Intel's compilers describe to the runtime. */
#include "kmp_shim/abi.h"
#include "kmp_shim/loops.h"
#include "omp/partition.h"

enum { AT_MOST, AT_LEAST, UNEQUAL, BELOW, ABOVE };

/* One loop. A bound is its first term plus its second times the variable of loop OUTER. */
struct level {
    int32_t type, variable_type; /* 2 log2(bytes), plus 1 if signed */
    int32_t comparison, outer;
    uint64_t lower[2], upper[2];
    int64_t step;
    uint64_t count;
};

static uint64_t as_type(int32_t type, uint64_t value)
{
    unsigned spare = 64 - (8 << type / 2);
    return type & 1 ? (uint64_t)((int64_t)(value << spare) >> spare) : value << spare >> spare;
}

static int64_t step_of(const struct level *level)
{
    return (int64_t)as_type(level->type | 1, level->step);
}

/* Where the variable of loop OUTER is AT. */
static struct fjomp_loop loop_of(const struct level *level, uint64_t at)
{
    uint64_t first = as_type(level->type, level->lower[0] + level->lower[1] * at);
    uint64_t bound = as_type(level->type, level->upper[0] + level->upper[1] * at);
    struct fjomp_loop loop = fjkmp_loop(first, bound, step_of(level), level->type & 1);
    if (level->comparison >= UNEQUAL && loop.count > 0 && loop.end - loop.step == bound)
        loop.count--;
    return loop;
}

/* The compiler's code then relies on bounds that are inclusive. */
static void make_inclusive(struct level *level)
{
    bool rises = step_of(level) > 0;
    if (level->comparison >= UNEQUAL)
        level->upper[0] = as_type(level->type, level->upper[0] + (rises ? -1 : 1));
    level->comparison = rises ? AT_MOST : AT_LEAST;
}

/* Returns the number of iterations of a rectangular nest. */
FJ_EXPORT uint64_t __kmpc_process_loop_nest_rectang(FJKMP_CALLER, struct level *nest, int32_t depth)
{
    uint64_t total = 1;
    for (struct level *level = nest; level < nest + depth; level++) {
        total *= level->count = loop_of(level, 0).count;
        make_inclusive(level);
    }
    return total;
}

FJ_EXPORT void __kmpc_calc_original_ivs_rectang(FJKMP_LOCATION, uint64_t iteration,
                                                const struct level *nest, uint64_t *point,
                                                int32_t depth)
{
    for (int32_t i = depth; i-- > 0; iteration /= nest[i].count)
        point[i] = as_type(nest[i].variable_type,
                           nest[i].lower[0] + iteration % nest[i].count * step_of(&nest[i]));
}

/* Goes through the loops from AT inwards, a whole innermost loop at a time, and takes their
 * iterations from *SKIP. Returns true, with the variables in POINT, if one is left over. */
static bool seek(const struct level *nest, int32_t depth, int32_t at, uint64_t *point,
                 uint64_t *skip)
{
    struct fjomp_loop loop = loop_of(&nest[at], at > 0 ? point[nest[at].outer] : 0);
    if (at == depth - 1) {
        point[at] = as_type(nest[at].variable_type, loop.start + *skip * loop.step);
        if (*skip < loop.count)
            return true;
        *skip -= loop.count;
        return false;
    }
    for (uint64_t i = 0; i < loop.count; i++) {
        point[at] = as_type(nest[at].variable_type, loop.start + i * loop.step);
        if (seek(nest, depth, at + 1, point, skip))
            return true;
    }
    return false;
}

/* A static schedule for a nest of any shape. The bounds in CHUNK become the member's first and last
 * points. Returns whether it has any. */
FJ_EXPORT int32_t __kmpc_for_collapsed_init(FJKMP_CALLER, struct level *nest, struct level *chunk,
                                            int32_t depth, int32_t *has_last)
{
    const struct fjomp_member *member = fjomp_member();
    uint64_t first[depth], last[depth], skip = UINT64_MAX;
    for (int32_t i = 0; i < depth; i++)
        first[i] = last[i] = 0;
    seek(nest, depth, 0, first, &skip);
    struct fjomp_part part = fjomp_static_part(UINT64_MAX - skip, 0, fjomp_team_size(member->team),
                                               member->worker.index);
    if (has_last)
        *has_last = part.has_last;
    if (part.count == 0)
        return false;
    seek(nest, depth, 0, first, &(uint64_t){part.first});
    seek(nest, depth, 0, last, &(uint64_t){part.first + part.count - 1});
    for (int32_t i = 0; i < depth; i++) {
        make_inclusive(&nest[i]);
        chunk[i] = nest[i];
        chunk[i].lower[0] = first[i];
        chunk[i].upper[0] = last[i];
        chunk[i].lower[1] = chunk[i].upper[1] = 0;
    }
    return true;
}
