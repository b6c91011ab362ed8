/* Waits during which a spare thread may take the waiter's place. */
#ifndef FJ_NATIVE_BLOCKING_H
#define FJ_NATIVE_BLOCKING_H

#include "libfj/native/pool.h"

/* fj_eventcount_wait, as a blocking stretch. */
int fj_block_on(struct fj_eventcount *eventcount, bool (*done)(const void *), const void *subject,
                double seconds);

/* A joiner begins or ceases to sleep. */
void fj_set_stalled(struct fj_worker *worker, bool stalled);

/* Runs the tasks in SCOPE until DONE(SUBJECT, 0). */
void fj_help_until(struct fj_slot *slot, enum fj_scope scope, bool (*done)(const void *, uint64_t),
                   const void *subject);

#endif
