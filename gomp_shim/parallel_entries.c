/* GCC's entry points for parallel regions, barriers and single constructs. */
#include "gomp_shim/abi.h"
#include "gomp_shim/reduction_descriptor.h"
#include "omp/parallel.h"

void GOMP_parallel(void (*fn)(void *), void *data, unsigned threads, unsigned flags)
{
    FJOMP_ENTRY();
    fjomp_parallel(fn, data, threads, flags);
}

unsigned GOMP_parallel_reductions(void (*fn)(void *), void *data, unsigned threads, unsigned flags)
{
    FJOMP_ENTRY();
    struct fjomp_team *team = fjomp_parallel_form(threads, 0);
    struct fjomp_reductions *reductions = gcc_reductions(*(uintptr_t **)data);
    unsigned size = team->size;
    fjomp_reductions_register_owning(reductions, NULL, size);
    fjomp_parallel_start(team, fn, data, flags, reductions);
    FJOMP_BODY();
    fn(data);
    fjomp_parallel_end();
    return size;
}

void GOMP_parallel_start(void (*fn)(void *), void *data, unsigned threads)
{
    FJOMP_ENTRY();
    fjomp_parallel_start(fjomp_parallel_form(threads, 0), fn, data, 0, NULL);
}

void GOMP_parallel_end(void)
{
    FJOMP_ENTRY();
    fjomp_parallel_end();
}

void GOMP_barrier(void)
{
    FJOMP_ENTRY();
    fjomp_barrier(fjomp_member());
}

bool GOMP_barrier_cancel(void)
{
    FJOMP_ENTRY();
    return !fjomp_barrier(fjomp_member());
}

bool GOMP_single_start(void)
{
    FJOMP_ENTRY();
    return fjomp_single(fjomp_member());
}

/* NULL tells the caller to run the construct, which in a cancelled region it must do for itself. */
void *GOMP_single_copy_start(void)
{
    FJOMP_ENTRY();
    struct fjomp_member *member = fjomp_member();
    return fjomp_single(member) ? NULL : fjomp_copyprivate_receive(member);
}

void GOMP_single_copy_end(void *data)
{
    FJOMP_ENTRY();
    fjomp_copyprivate_send(fjomp_member(), data);
}
