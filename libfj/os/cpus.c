#include "libfj/os/cpus.h"

#include "libfj/os/cgroup.h"
#include "libfj/os/machine.h"
#include "libfj/os/mask.h"
#include "libfj/os/topology.h"

#include <stdlib.h>

enum { MOST_LOCATED_CPUS = 8192 };

unsigned fj_cpus_in_mask(void)
{
    struct fj_cpu_set *mask = fj_mask_now();
    unsigned count = fj_cpu_set_count(mask);
    free(mask);
    return count;
}

unsigned fj_cpus_within_quota(unsigned count)
{
    unsigned quota = count > 1 ? fj_cgroup_quota("") : 1;
    return FJ_MIN(count, quota);
}

unsigned fj_cpus_usable(void)
{
    return fj_cpus_within_quota(fj_cpus_in_mask());
}

/* A cache goes by the number of its first processor. */
static unsigned cache_of(unsigned cpu)
{
    /* That number plus one, or 0 until it is read. Threads that race store the same values. */
    static _Atomic uint16_t caches[MOST_LOCATED_CPUS];
    unsigned known = fj_load(&caches[cpu], relaxed);
    if (known)
        return known - 1;
    struct fj_cpu_set *sharers = fj_topology_cache_sharers("", cpu, MOST_LOCATED_CPUS);
    unsigned first = fj_cpu_set_has(sharers, cpu) ? fj_cpu_set_next(sharers, 0) : 0;
    fj_cpu_set_add(sharers, cpu);
    for (FJ_EACH_CPU(sharer, sharers)) {
        fj_store(&caches[sharer], (uint16_t)(first + 1), relaxed);
    }
    free(sharers);
    return first;
}

struct fj_locality fj_cpus_locality(void)
{
    unsigned cpu;
    unsigned node;
    if (!fj_os_current_cpu(&cpu, &node))
        return (struct fj_locality){0};
    return (struct fj_locality){.cache = cpu < MOST_LOCATED_CPUS ? cache_of(cpu) : 0, .node = node};
}
