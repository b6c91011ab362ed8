/* How many processors the process may use. */
#ifndef FJ_OS_CPUS_H
#define FJ_OS_CPUS_H

/* The size of the calling thread's affinity mask, now. */
unsigned fj_cpus_in_mask(void);

/* The smaller of that and the cgroup CPU quota, rounded up. At least 1. */
unsigned fj_cpus_usable(void);

/* The smaller of COUNT and that quota. */
unsigned fj_cpus_within_quota(unsigned count);

#endif
