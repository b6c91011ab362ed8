/* The language of OMP_AFFINITY_FORMAT: text, with fields written %[[0].][WIDTH]TYPE. */
#ifndef FJOMP_SETTINGS_AFFINITY_FORMAT_H
#define FJOMP_SETTINGS_AFFINITY_FORMAT_H

#include "libfj/os/cpu_set.h"

/* What the fields say about a thread. */
struct fjomp_thread_facts {
    int team_number, team_count;
    int level, thread_number, thread_count, ancestor_number;
    int process;
    uintptr_t handle;
    const char *host;
    const struct fj_cpu_set *cpus;
    bool like_libomp; /* how to write them */
};

/* Where the first bad field begins, or NULL. */
const char *fjomp_affinity_format_fault(const char *format);

/* Fills BUFFER and returns the full length as snprintf does. A bad field is "undefined". */
size_t fjomp_expand_affinity_format(char *buffer, size_t size, const char *format,
                                    const struct fjomp_thread_facts *facts);

#endif
