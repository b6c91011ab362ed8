/* The program's nest lock variables. GCC's omp.h has room for the lock itself. Any other variable
 * has eight bytes, aligned to four, so its lock is boxed: it lies on the heap. Each routine tells
 * the two apart, so one compiler's code can use a lock that another's made. */
#ifndef FJOMP_NEST_HANDLES_H
#define FJOMP_NEST_HANDLES_H

#include "libfj/base/base.h"

/* A task owns a lock that is not boxed. */
enum fjomp_nest_owner { FJOMP_TASK_OWNS, FJOMP_THREAD_OWNS };

void fjomp_nest_handle_box(void *variable, enum fjomp_nest_owner owner, unsigned hint);
void fjomp_nest_handle_destroy(void *variable);

/* These return what fjomp_nest_lock_take and the others do. */
int fjomp_nest_handle_take(void *variable);
int fjomp_nest_handle_try(void *variable);
int fjomp_nest_handle_release(void *variable);

#endif
