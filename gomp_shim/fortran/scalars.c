/* Which Fortran scalars came from GOMP_alloc. An array's descriptor records that, but a scalar has
 * none, so under -fopenmp-allocators the compiler asks before it frees or resizes any scalar. */
#include "gomp_shim/abi.h"
#include "libfj/base/fail.h"
#include "omp/settings/stripes.h"

#include <search.h>

/* A tree of addresses for each stripe. */
static struct {
    FJ_OWN_LINE void *root;
} trees[FJOMP_STRIPES];

/* Relaxed: a thread that holds a recorded address was handed it after this was set. */
static atomic_bool ever_recorded;

static int compare(const void *left, const void *right)
{
    return ((uintptr_t)left > (uintptr_t)right) - ((uintptr_t)left < (uintptr_t)right);
}

void GOMP_add_alloc(void *memory)
{
    if (!memory)
        return;
    if (!fj_load(&ever_recorded, relaxed))
        fj_store(&ever_recorded, true, relaxed);
    unsigned stripe = fjomp_take_stripe(memory);
    bool recorded = tsearch(memory, &trees[stripe].root, compare);
    fjomp_release_stripe(stripe);
    if (!recorded)
        fj_fatal("out of memory: cannot record an allocated Fortran scalar");
}

/* Also forgets the address, which the caller is about to give up. */
bool GOMP_is_alloc(void *memory)
{
    if (!fj_load(&ever_recorded, relaxed))
        return false;
    unsigned stripe = fjomp_take_stripe(memory);
    bool recorded = tdelete(memory, &trees[stripe].root, compare);
    fjomp_release_stripe(stripe);
    return recorded;
}
