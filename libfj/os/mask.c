#include "libfj/os/mask.h"

#include "libfj/base/fail.h"
#include "libfj/os/machine.h"

#include <errno.h>
#include <stdlib.h>

enum { USUAL_CPUS = 1024, LARGEST_KERNEL_CPUS = 8192, ABSURD_CPUS = 1 << 24 };

static unsigned long mask_at_load[LARGEST_KERNEL_CPUS / FJ_CPUS_PER_WORD];
static bool has_mask_at_load;

static void do_nothing(void)
{
}

/* A real libgomp's constructor may bind the thread. Ours cannot be sure to run before it, as glibc
 * honours one initfirst library, and until 2.34 that is libpthread. But the loader calls the
 * resolver of an indirect function while it relocates, before any constructor. */
__attribute__((used)) FJ_EARLY static void (*record_mask(void))(void)
{
    has_mask_at_load = fj_os_get_affinity_early(mask_at_load, sizeof mask_at_load);
    return do_nothing;
}

FJ_HIDDEN void fj_mask_recorder(void) __attribute__((ifunc("record_mask")));
__attribute__((used)) static void (*const recorder)(void) = fj_mask_recorder;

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

static struct fj_cpu_set *mask_of(int thread)
{
    struct fj_cpu_set *mask = NULL;
    int error = EINVAL;
    for (size_t cpus = USUAL_CPUS; error == EINVAL && cpus < ABSURD_CPUS; cpus *= 2) {
        unsigned long *words = fj_allocate(cpus / CHAR_BIT);
        error = fj_os_get_affinity(thread, words, cpus / CHAR_BIT);
        if (!error)
            mask = fj_cpu_set_from_mask(words, cpus / CHAR_BIT);
        free(words);
    }
    return mask ? mask : online_cpus();
}

struct fj_cpu_set *fj_mask_now(void)
{
    return mask_of(0);
}

struct fj_cpu_set *fj_mask_of_main_thread(void)
{
    return mask_of(fj_os_process_id());
}
