/* Starting and joining the library's own threads, for teams and for pools. */
#ifndef FJ_SCHED_THREADS_H
#define FJ_SCHED_THREADS_H

#include "libfj/base/base.h"

#include <pthread.h>

/* Runs BODY(ARGUMENT) on a new thread that has its fj_self, and inherits the caller's CPU mask and
 * signal mask. A STACK_SIZE of 0 gives fj_os_default_stack_size(). Returns 0 or an errno value, and
 * keeps errno. */
int fj_thread_start(pthread_t *handle, size_t stack_size, void (*body)(void *), void *argument);

struct fj_thread_request {
    void *argument;
    pthread_t handle;
    bool has_started; /* false at first */
};

/* The same for COUNT threads, which may help to start each other before they run BODY. It gives up
 * at an error, so any of them may be missing. */
int fj_threads_start(struct fj_thread_request *requests, unsigned count, size_t stack_size,
                     void (*body)(void *));

void fj_thread_join(pthread_t handle);

#endif
