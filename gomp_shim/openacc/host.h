/* OpenACC's host device, the only one that libfj has. */
#ifndef GOMP_SHIM_OPENACC_HOST_H
#define GOMP_SHIM_OPENACC_HOST_H

#include "libfj/base/base.h"

/* The program has chosen the device or used it. A shutdown does not undo this. */
extern FJ_HIDDEN atomic_bool fjomp_acc_chosen;

void fjomp_acc_choose_default(void);

static inline void fjomp_acc_start(void)
{
    if (FJ_UNLIKELY(!fjomp_acc_chosen))
        fjomp_acc_choose_default();
}

/* Adds CHANGE to the number of open data regions, which forbid a shutdown. */
void fjomp_acc_count_data_regions(int change);

#endif
