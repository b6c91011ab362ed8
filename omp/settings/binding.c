/* Where OpenMP leaves a choice of place, this makes libgomp's. */
#include "omp/settings/binding.h"

#include "libfj/base/fail.h"
#include "libfj/base/thread.h"
#include "libfj/os/machine.h"
#include "omp/routines.h"
#include "omp/settings/places.h"

#include <string.h>

struct fjomp_placement fjomp_initial_placement(void)
{
    unsigned count = fjomp_places()->list.count;
    return (struct fjomp_placement){.place = count ? 0 : -1, .count = count};
}

/* How many places past the primary's a member goes. With more members than places, neighbours
 * share a place in equal groups, and those left over are dealt out one to a place. */
static unsigned distance(unsigned places, unsigned size, unsigned index)
{
    unsigned group = size / places;
    return index < group * places ? index / group : index - group * places;
}

/* Cuts the partition into SIZE parts, the longer ones first. The primary keeps its place and the
 * part around it, and each other member takes the start of the next part. */
static struct fjomp_placement spread(struct fjomp_placement primary, unsigned size, unsigned index)
{
    unsigned offset = (unsigned)primary.place - primary.first;
    unsigned length = primary.count / size;
    unsigned longer = primary.count % size;
    unsigned home =
        offset < longer * (length + 1) ? offset / (length + 1) : (offset - longer) / length;
    unsigned part = (home + index) % size;
    unsigned first = primary.first + part * length + FJ_MIN(part, longer);
    return (struct fjomp_placement){index ? (int)first : primary.place, first,
                                    length + (part < longer)};
}

struct fjomp_placement fjomp_member_placement(struct fjomp_placement primary, unsigned policy,
                                              unsigned size, unsigned index)
{
    if (primary.place < 0 || policy == omp_proc_bind_false || policy == omp_proc_bind_primary)
        return primary;
    if (policy == omp_proc_bind_spread && size <= primary.count)
        return spread(primary, size, index);
    unsigned offset =
        (unsigned)primary.place - primary.first + distance(primary.count, size, index);
    unsigned place = primary.first + offset % primary.count;
    if (policy == omp_proc_bind_spread)
        return (struct fjomp_placement){(int)place, place, 1};
    return (struct fjomp_placement){(int)place, primary.first, primary.count};
}

static atomic_bool has_bound;

bool fjomp_has_bound_a_thread(void)
{
    return fj_load(&has_bound, relaxed);
}

void fjomp_bind_to_place(int place)
{
    static atomic_flag warned = ATOMIC_FLAG_INIT;
    const struct fj_cpu_set *cpus = fjomp_places()->list.items[place];
    fj_store(&has_bound, true, relaxed);
    fj_thread_attach()->is_bound = true;
    int error = fj_os_set_affinity(cpus->words, fj_cpu_set_bytes(cpus));
    if (error && !atomic_flag_test_and_set(&warned))
        fj_warn("cannot bind a thread to processor %u (%s): check OMP_PLACES and GOMP_CPU_AFFINITY",
                fj_cpu_set_next(cpus, 0), strerror(error));
}

void fjomp_unbind(void)
{
    const struct fj_cpu_set *cpus = fjomp_places()->mask;
    fj_self->is_bound = fj_os_set_affinity(cpus->words, fj_cpu_set_bytes(cpus)) != 0;
}
