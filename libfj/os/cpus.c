#include "libfj/os/cpus.h"

#include "libfj/os/cgroup.h"
#include "libfj/os/mask.h"

#include <stdlib.h>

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
