/* Sections and scopes, which the engine runs as dynamic loops. */
#include "gomp_shim/abi.h"
#include "gomp_shim/reduction_descriptor.h"
#include "omp/team.h"

static struct fjomp_loop sections_as_loop(unsigned count)
{
    struct fjomp_loop loop = fjomp_loop_unsigned(true, 0, count, 1);
    loop.schedule = FJOMP_DYNAMIC;
    return loop;
}

unsigned GOMP_sections_next(void)
{
    struct fjomp_member *member = fjomp_member();
    struct fjomp_loop_state *state = &member->loop;
    /* A team of one gets all the sections as one chunk. */
    return state->from < state->to || fjomp_loop_advance(member) ? (unsigned)++state->from : 0;
}

unsigned GOMP_sections2_start(unsigned count, uintptr_t *reductions, void **memory)
{
    FJOMP_ENTRY();
    struct fjomp_loop loop = sections_as_loop(count);
    fjomp_loop_enter(fjomp_member(), &loop,
                     &(struct fjomp_loop_extras){.reductions = gcc_reductions(reductions),
                                                 .memory = memory,
                                                 .is_sections = true});
    return GOMP_sections_next();
}

unsigned GOMP_sections_start(unsigned count)
{
    FJOMP_ENTRY();
    return GOMP_sections2_start(count, NULL, NULL);
}

static void start_team(void (*fn)(void *), void *data, unsigned threads, unsigned count,
                       unsigned flags)
{
    struct fjomp_combined_loop combined = {fn, sections_as_loop(count), true};
    fjomp_loop_start_team(&combined, data, threads, flags);
}

void GOMP_parallel_sections_start(void (*fn)(void *), void *data, unsigned threads, unsigned count)
{
    FJOMP_ENTRY();
    start_team(fn, data, threads, count, 0);
}

void GOMP_parallel_sections(void (*fn)(void *), void *data, unsigned threads, unsigned count,
                            unsigned flags)
{
    FJOMP_ENTRY();
    start_team(fn, data, threads, count, flags);
    FJOMP_BODY();
    fn(data);
    GOMP_parallel_end();
}

void GOMP_sections_end(void)
{
    FJOMP_ENTRY();
    GOMP_loop_end();
}

void GOMP_sections_end_nowait(void)
{
    FJOMP_ENTRY();
    GOMP_loop_end_nowait();
}

bool GOMP_sections_end_cancel(void)
{
    FJOMP_ENTRY();
    return GOMP_loop_end_cancel();
}

/* GCC calls this only for a scope with task reductions. */
void GOMP_scope_start(uintptr_t *reductions)
{
    FJOMP_ENTRY();
    GOMP_sections2_start(0, reductions, NULL);
}
