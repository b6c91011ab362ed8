#include "libfj/os/locality.h"

#include "libfj/os/machine.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_CPUS = 8192 };

#define KNOWN (1U << 31)

/* KNOWN | node << 16 | cluster, or 0. Threads that race store the same value. */
static _Atomic uint32_t locations[MOST_CPUS];

/* The lowest processor that shares CPU's level 3 cache, or else its level 2 cache. */
static unsigned first_sharer(unsigned cpu)
{
    char text[80];
    for (int index = 3; index >= 2; index--) {
        snprintf(text, sizeof text, "/sys/devices/system/cpu/cpu%u/cache/index%d/shared_cpu_list",
                 cpu, index);
        int file = open(text, O_RDONLY | O_CLOEXEC);
        if (file < 0)
            continue;
        ssize_t length = read(file, text, sizeof text - 1);
        close(file);
        text[FJ_MAX(length, 0)] = '\0';
        return (unsigned)strtoul(text, NULL, 10);
    }
    return 0;
}

static unsigned number_cluster(unsigned first_cpu)
{
    static _Atomic unsigned names[FJ_MAX_CLUSTERS]; /* the first processor plus one, or 0 */
    for (unsigned cluster = 0; cluster < FJ_MAX_CLUSTERS; cluster++) {
        unsigned name = fj_load(&names[cluster], relaxed);
        if ((name == 0 && fj_cas(&names[cluster], &name, first_cpu + 1, relaxed, relaxed)) ||
            name == first_cpu + 1)
            return cluster;
    }
    return first_cpu % FJ_MAX_CLUSTERS;
}

static FJ_NOINLINE uint32_t learn(void)
{
    unsigned cpu, node;
    if (!fj_os_current_cpu(&cpu, &node) || cpu >= MOST_CPUS)
        return 0;
    uint32_t location = KNOWN | node << 16 | number_cluster(first_sharer(cpu));
    fj_store(&locations[cpu], location, relaxed);
    return location;
}

unsigned fj_cpu(void)
{
    int saved = errno;
    unsigned cpu = (unsigned)sched_getcpu();
    errno = saved;
    return cpu;
}

struct fj_location fj_locate(void)
{
    unsigned cpu = fj_cpu();
    uint32_t location = cpu < MOST_CPUS ? fj_load(&locations[cpu], relaxed) : KNOWN;
    if (FJ_UNLIKELY(!location)) {
        int saved = errno, state = fj_os_hold_cancellation();
        location = learn();
        fj_os_restore_cancellation(state);
        errno = saved;
    }
    return (struct fj_location){(uint16_t)location, (uint16_t)((location & ~KNOWN) >> 16)};
}
