/* How many processors the process may use, and which of them lie close together. */
#ifndef FJ_OS_CPUS_H
#define FJ_OS_CPUS_H

/* The size of the calling thread's affinity mask, now. */
unsigned fj_cpus_in_mask(void);

/* The smaller of that and the cgroup CPU quota, rounded up. At least 1. */
unsigned fj_cpus_usable(void);

/* The smaller of COUNT and that quota. */
unsigned fj_cpus_within_quota(unsigned count);

/* Equal numbers mean that two processors share that level. Both are 0 where Linux does not say. */
struct fj_locality {
    unsigned cache; /* the last-level cache */
    unsigned node;  /* the NUMA node */
};

/* Of the processor that the caller runs on. Reads a processor's files at most once. */
struct fj_locality fj_cpus_locality(void);

#endif
