/* The internal control variables that every task has its own copy of. */
#ifndef FJOMP_ICVS_H
#define FJOMP_ICVS_H

#include "libfj/base/base.h"

/* How much of run-sched-var the user gave. The stock runtimes differ in what they assume. */
enum fjomp_given { FJOMP_NOTHING_GIVEN, FJOMP_NO_MODIFIER_GIVEN, FJOMP_ALL_GIVEN };

/* Compared with memcmp, so it has no padding. */
struct fjomp_icvs {
    uintptr_t allocator;   /* def-allocator-var, an omp_allocator_handle_t */
    unsigned threads;      /* nthreads-var: the entry for the next level */
    unsigned thread_limit; /* UINT_MAX for none */
    unsigned schedule;     /* run-sched-var: an omp_sched_t, with its monotonic bit */
    int chunk;
    int default_device;
    unsigned team_number; /* in the league of a teams construct */
    unsigned team_count;  /* 1 outside a teams construct */
    unsigned char max_active_levels;
    unsigned char bind; /* bind-var: the entry for the next level, an omp_proc_bind_t */
    bool dynamic;
    unsigned char schedule_given; /* an enum fjomp_given */
};

enum { FJOMP_SUPPORTED_ACTIVE_LEVELS = 255 };

/* The current task's, for changing. Valid until the caller's next call into the runtime. */
struct fjomp_icvs *fjomp_own_icvs(void);

#endif
