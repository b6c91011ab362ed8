/* OpenACC's host device, the only one that libfj has. */
#ifndef SHIM_OPENACC_HOST_H
#define SHIM_OPENACC_HOST_H

/* Initializes the device, unless the program has already chosen it or used it. */
void shim_acc_start(void);

/* Adds CHANGE to the number of open data regions, which forbid a shutdown. */
void shim_acc_count_data_regions(int change);

#endif
