/* The language of OMP_AFFINITY_FORMAT: text, with fields written %[[0].][WIDTH]TYPE. */
#ifndef SHIM_AFFINITY_FORMAT_H
#define SHIM_AFFINITY_FORMAT_H

#include "libfj/machine/cpu_set.h"

/* What the fields say about a thread. */
struct shim_thread_facts {
    int team_number, team_count;
    int level, thread_number, thread_count, ancestor_number;
    int process;
    uintptr_t handle;
    const char *host;
    const struct fj_cpu_set *cpus;
};

/* Where the first bad field begins, or NULL. */
const char *shim_affinity_format_fault(const char *format);

/* Fills BUFFER and returns the full length as snprintf does. FORMAT has no fault. */
size_t shim_expand_affinity_format(char *buffer, size_t size, const char *format,
                                   const struct shim_thread_facts *facts);

#endif
