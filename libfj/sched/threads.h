/* Starting the library's own threads, for teams and for pools. */
#ifndef FJ_SCHED_THREADS_H
#define FJ_SCHED_THREADS_H

#include "libfj/base/base.h"

#include <pthread.h>

struct fj_thread_request {
    void *argument;
    pthread_t handle;
    bool has_started; /* false at first */
};

/* Runs BODY on COUNT new threads, which have their fj_self, inherit the caller's CPU mask and
 * signal mask, and may first help to start each other. A STACK_SIZE of 0 gives
 * fj_os_default_stack_size(). Returns 0, or the errno value at which it gave up, and then any of
 * them may be missing. */
int fj_threads_start(struct fj_thread_request *requests, unsigned count, size_t stack_size,
                     void (*body)(void *));

#endif
