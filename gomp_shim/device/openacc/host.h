/* OpenACC's host device, the only one that libfj has. */
#ifndef SHIM_OPENACC_HOST_H
#define SHIM_OPENACC_HOST_H

#include "libfj/base.h"

/* The program has chosen the device or used it. A shutdown does not undo this. */
extern FJ_HIDDEN atomic_bool shim_acc_chosen;

void shim_acc_choose_default(void);

static inline void shim_acc_start(void)
{
    if (FJ_UNLIKELY(!shim_acc_chosen))
        shim_acc_choose_default();
}

/* Adds CHANGE to the number of open data regions, which forbid a shutdown. */
void shim_acc_count_data_regions(int change);

#endif
