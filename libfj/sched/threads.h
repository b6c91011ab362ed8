/* Starting and joining the library's own threads, for teams and for pools. */
#ifndef FJ_SCHED_THREADS_H
#define FJ_SCHED_THREADS_H

#include "libfj/base/base.h"

#include <pthread.h>

/* Runs BODY(ARGUMENT) on a new thread that has its fj_self, and inherits the caller's CPU mask and
 * signal mask. A STACK_SIZE of 0 gives fj_os_default_stack_size(). Returns 0 or an errno value, and
 * keeps errno. */
int fj_thread_start(pthread_t *handle, size_t stack_size, void (*body)(void *), void *argument);

void fj_thread_join(pthread_t handle);

#endif
