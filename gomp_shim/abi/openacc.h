/* libgomp's ABI for OpenACC. Whatever is declared here is exported, with no FJ_EXPORT. */
#ifndef GOMP_SHIM_ABI_OPENACC_H
#define GOMP_SHIM_ABI_OPENACC_H

#include "libfj/base/base.h"

#pragma GCC visibility push(default)

#include "gomp_shim/abi/acc_profiling.h"
#include "gomp_shim/abi/acc_routines.h"

/* ADDRESSES, SIZES and KINDS describe COUNT mapped variables. WAITS queue numbers come last. */
void GOACC_parallel_keyed(int flags, void (*fn)(void *), size_t count, void **addresses,
                          size_t *sizes, unsigned short *kinds, ...);
void GOACC_data_start(int flags, size_t count, void **addresses, size_t *sizes,
                      unsigned short *kinds);
void GOACC_data_end(void);
void GOACC_enter_data(int flags, size_t count, void **addresses, size_t *sizes,
                      unsigned short *kinds, int queue, int waits, ...);
void GOACC_exit_data(int flags, size_t count, void **addresses, size_t *sizes,
                     unsigned short *kinds, int queue, int waits, ...);
void GOACC_update(int flags, size_t count, void **addresses, size_t *sizes, unsigned short *kinds,
                  int queue, int waits, ...);
void GOACC_declare(int flags, size_t count, void **addresses, size_t *sizes, unsigned short *kinds);
void GOACC_wait(int queue, int waits, ...);

/* GCC 11 and older. */
void GOACC_enter_exit_data(int flags, size_t count, void **addresses, size_t *sizes,
                           unsigned short *kinds, int queue, int waits, ...);

/* GCC 5. */
void GOACC_parallel(int flags, void (*fn)(void *), size_t count, void **addresses, size_t *sizes,
                    unsigned short *kinds, int gangs, int workers, int vector_length, int queue,
                    int waits, ...);
int GOACC_get_num_threads(void);
int GOACC_get_thread_num(void);

#pragma GCC visibility pop

#endif
