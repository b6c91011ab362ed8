/* A kernel's figure is its efficiency: the share of all the cores' time that went to work(). At
 * 100% the runtime cost nothing and no core waited. Each file in kernels/ is a group, and a
 * program. */
#ifndef BENCH_SCALING_KERNEL_H
#define BENCH_SCALING_KERNEL_H

#include "bench/scaling/meter.h"
#include "tests/harness/helpers.h"

struct kernel {
    const char *name;
    void (*run)(void);
    double limit_us;
    enum {
        ENDLESS,   /* settles for its limit, and is then measured for as long */
        ONCE,      /* is measured until it returns, or up to its limit */
        ONCE_COLD, /* the same, with no warm-up */
    } kind;
};

extern int cores;

/* Each group defines these. The list ends with an empty entry. */
extern const struct kernel kernels[];

/* Starts the threads. A group that uses no OpenMP defines its own. */
void warm_up(void);

#endif
