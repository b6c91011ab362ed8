/* The steps of a submission, which fj_execute and futures share. */
#ifndef FJ_NATIVE_SUBMIT_H
#define FJ_NATIVE_SUBMIT_H

#include "libfj/native/pool.h"

/* Returns 0 if POOL has accepted one more task, which must then be posted, and later be ended. */
int fj_submission_accept(struct fj_pool *pool, struct fj_seat **outbox);

/* Queues a call of FN with a copy of the SIZE bytes at DATA. */
static inline void fj_submission_post(struct fj_seat *outbox, void (*fn)(void *), const void *data,
                                      size_t size)
{
    struct fj_task *task = fj_task_new(&outbox->worker, fn, size);
    memcpy(task->data, data, size);
    fj_tally(&outbox->submissions, 1);
    fj_sanitizer_release(task->data);
    fj_task_queue(&outbox->worker, task);
}

/* FN's first step. */
static inline struct fj_seat *fj_submission_begin(void *data)
{
    struct fj_seat *seat = fj_pool_task_begins(data, true);
    fj_tally(&seat->submissions, -1);
    return seat;
}

/* POOL has been cancelled: queues its continuations, without waiting for their earlier futures. */
void fj_futures_post_held(struct fj_pool *pool);

#endif
