/* Switches the machine on, as the MACHINE_* variables describe it. */
#include "bench/scaling/machine/machine.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static const struct shape shapes[] = {
    {"chiplets", 8, 64, 23, 107, 197},
    {"mesh", 64, 64, 51, 51, 108},
};

struct machine machine;

void crash(const char *message)
{
    self = NULL;
    fprintf(stderr, "simulator: %s\n", message);
    abort();
}

void *map_zeros(size_t bytes)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        crash("out of memory");
    return memory;
}

static long number(const char *variable)
{
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

__attribute__((constructor)) void boot(void)
{
    if (machine.cores)
        return;
    const char *name = getenv("MACHINE_SHAPE");
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++)
        if (name && strcmp(shapes[i].name, name) == 0)
            machine.shape = shapes[i];
    long cores = number("MACHINE_CORES");
    if (!machine.shape.name || cores < 1 || cores > MOST_CORES)
        crash("set MACHINE_SHAPE to chiplets or mesh, and MACHINE_CORES to between 1 and 256");
    machine.cores = (int)cores;
    machine.dice = number("MACHINE_SEED");
    machine.scattered = number("MACHINE_SCATTER");
    machine.chaotic = number("MACHINE_CHAOS");
    machine.lacks_membarrier = number("MACHINE_NO_MEMBARRIER");
    map_caches();
    fibers[fiber_count++] = (struct fiber){.core = take_core(), .tls = (void *)pthread_self()};
    self = fibers;
}
