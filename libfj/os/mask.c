#include "libfj/os/mask.h"

#include "libfj/base/fail.h"
#include "libfj/os/machine.h"

#include <errno.h>
#include <stdlib.h>

enum { USUAL_CPUS = 1024, LARGEST_KERNEL_CPUS = 8192, ABSURD_CPUS = 1 << 24 };

static unsigned long mask_at_load[LARGEST_KERNEL_CPUS / FJ_CPUS_PER_WORD];
static bool has_mask_at_load;

/* The library is linked with -z initfirst, so this runs even before the C library's constructor. */
__attribute__((constructor)) static void record_mask(void)
{
    has_mask_at_load = fj_os_get_affinity_early(mask_at_load, sizeof mask_at_load);
}

struct fj_cpu_set *fj_mask_at_load(void)
{
    return has_mask_at_load ? fj_cpu_set_from_mask(mask_at_load, sizeof mask_at_load) : NULL;
}

static struct fj_cpu_set *online_cpus(void)
{
    unsigned count = fj_os_online_cpus();
    struct fj_cpu_set *set = fj_cpu_set_new(count);
    for (unsigned cpu = 0; cpu < count; cpu++)
        fj_cpu_set_add(set, cpu);
    return set;
}

struct fj_cpu_set *fj_mask_now(void)
{
    struct fj_cpu_set *mask = NULL;
    int error = EINVAL;
    for (size_t cpus = USUAL_CPUS; error == EINVAL && cpus < ABSURD_CPUS; cpus *= 2) {
        unsigned long *words = fj_allocate(cpus / CHAR_BIT);
        error = fj_os_get_affinity(words, cpus / CHAR_BIT);
        if (!error)
            mask = fj_cpu_set_from_mask(words, cpus / CHAR_BIT);
        free(words);
    }
    return mask ? mask : online_cpus();
}
