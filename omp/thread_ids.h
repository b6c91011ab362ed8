/* Numbers that tell apart all the threads of the process, whatever their teams. */
#ifndef FJOMP_THREAD_IDS_H
#define FJOMP_THREAD_IDS_H

#include "libfj/base/thread.h"

#include <pthread.h>

int32_t fjomp_assign_thread_id(void);

/* The caller's. Number 0 goes to the first of the application's own threads to ask. */
static inline int32_t fjomp_thread_id(void)
{
    int32_t id = fj_self->openmp.id_plus_one - 1;
    return FJ_LIKELY(id >= 0) ? id : fjomp_assign_thread_id();
}

/* How many threads have a number and have not exited. */
int32_t fjomp_threads_with_ids(void);

/* A key whose destructor is AT_EXIT. */
pthread_key_t fjomp_create_exit_key(void (*at_exit)(void *));

#endif
