/* The steps of a submission, which fj_execute and futures share. */
#ifndef FJ_NATIVE_SUBMIT_H
#define FJ_NATIVE_SUBMIT_H

#include "libfj/native/pool.h"

/* Returns 0 if POOL has accepted one more task, which must then be posted, and later be ended. */
int fj_submission_accept(struct fj_pool *pool, struct fj_slot **submitter);

/* Queues a call of FN with a copy of the SIZE bytes at DATA. */
static inline void fj_submission_post(struct fj_slot *submitter, void (*fn)(void *),
                                      const void *data, size_t size)
{
    struct fj_task *task = fj_task_new(&submitter->worker, fn, size);
    memcpy(task->data, data, size);
    fj_owner_add(&submitter->counts.submissions, 1);
    fj_sanitizer_release(task->data);
    fj_task_spawn(&submitter->worker, task);
}

/* FN's first step. */
static inline struct fj_slot *fj_submission_begin(void *data)
{
    struct fj_slot *slot = fj_pool_task_begins(data, true);
    fj_owner_add(&slot->counts.submissions, -1);
    return slot;
}

/* POOL has been cancelled: queues its continuations, without waiting for their earlier futures. */
void fj_futures_post_held(struct fj_pool *pool);

#endif
