/* Loops with an ordered(N) clause. The compiler describes the nest, then begins the worksharing
 * loop as usual, and names iterations by the values of the nest's variables. */
#include "kmp_shim/abi.h"
#include "kmp_shim/loops.h"
#include "omp/events.h"
#include "omp/ordered.h"

#include <stdlib.h>
#include <string.h>

struct dimension {
    int64_t lower, upper, step;
};

struct fjomp_ordered_nest {
    unsigned depth;
    bool is_intels;
    uint64_t *counts, *iteration; /* DEPTH of each */
    struct dimension dimensions[];
};

/* A team of one waits for nothing, so it keeps no nest. */
FJ_EXPORT void __kmpc_doacross_init(FJKMP_CALLER, int32_t depth, const struct dimension *dimensions)
{
    if (fjomp_team_size(fjomp_member()->team) == 1 && !fjomp_listening())
        return;
    size_t size = sizeof(struct fjomp_ordered_nest) + depth * sizeof *dimensions;
    struct fjomp_ordered_nest *nest = fj_allocate_lines(size + 2 * sizeof(uint64_t) * depth);
    nest->depth = depth;
    nest->is_intels = location && location->flags >> 24; /* only they give OpenMP's version there */
    nest->counts = (uint64_t *)((char *)nest + size);
    nest->iteration = nest->counts + depth;
    memcpy(nest->dimensions, dimensions, depth * sizeof *dimensions);
    fjomp_member()->clauses.nest = nest;
}

/* Sets the counts, and returns whether some outer loops together have TOTAL iterations. */
static bool count_iterations(struct fjomp_ordered_nest *nest, bool upper_is_beyond, uint64_t total)
{
    uint64_t product = 1;
    bool fits = false;
    for (unsigned i = 0; i < nest->depth; i++) {
        const struct dimension *at = &nest->dimensions[i];
        if (upper_is_beyond && (at->lower != 0 || at->step != 1))
            return false;
        nest->counts[i] = fjkmp_loop(at->lower, at->upper - upper_is_beyond, at->step, true).count;
        product *= nest->counts[i];
        fits |= product == total;
    }
    return fits;
}

void fjkmp_doacross_enter(struct fjomp_member *member, const struct fjomp_loop *loop)
{
    /* In the ABI an upper bound is the last iteration, but clang gives the count. */
    struct fjomp_ordered_nest *nest = member->clauses.nest;
    if ((nest->is_intels || !count_iterations(nest, true, loop->count)) &&
        !count_iterations(nest, false, loop->count) && loop->count > 0)
        fj_fatal("the bounds of an ordered(%u) nest do not match its loop", nest->depth);
    fjomp_loop_enter(member, loop,
                     &(struct fjomp_loop_extras){.depth = nest->depth, .counts = nest->counts});
}

/* Returns NULL if there is no nest, or it has no such iteration. */
FJ_INLINE const uint64_t *iteration_of(struct fjomp_ordered_nest *nest, const int64_t *values)
{
    if (!nest)
        return NULL;
    for (unsigned i = 0; i < nest->depth; i++) {
        const struct dimension *at = &nest->dimensions[i];
        nest->iteration[i] = fjkmp_loop(at->lower, values[i], at->step, true).count - 1;
        if (nest->iteration[i] >= nest->counts[i])
            return NULL;
    }
    return nest->iteration;
}

FJ_EXPORT void __kmpc_doacross_wait(FJKMP_CALLER, const int64_t *values)
{
    FJOMP_ENTRY();
    struct fjomp_member *member = fjomp_member();
    const uint64_t *iteration = iteration_of(member->clauses.nest, values);
    if (iteration)
        fjomp_doacross_wait(member, iteration);
}

FJ_EXPORT void __kmpc_doacross_post(FJKMP_CALLER, const int64_t *values)
{
    FJOMP_ENTRY();
    struct fjomp_member *member = fjomp_member();
    const uint64_t *iteration = iteration_of(member->clauses.nest, values);
    if (iteration)
        fjomp_doacross_post(member, iteration);
}

FJ_EXPORT void __kmpc_doacross_fini(FJKMP_CALLER)
{
    struct fjomp_member *member = fjomp_member();
    fjomp_doacross_leave(member);
    free(member->clauses.nest);
    member->clauses.nest = NULL;
}
