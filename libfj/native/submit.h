/* The steps of a submission, which fj_execute and futures share. */
#ifndef FJ_NATIVE_SUBMIT_H
#define FJ_NATIVE_SUBMIT_H

#include "libfj/native/call.h"

/* Returns 0 if POOL has accepted one more task, which must then be posted, and later be ended. */
int fj_submission_accept(struct fj_pool *pool, struct fj_slot **submitter);

/* Queues a call of FN with a copy of the SIZE bytes at DATA. */
static inline void fj_submission_post(struct fj_slot *submitter, void (*fn)(void *),
                                      const void *data, size_t size)
{
    struct fj_task *task = fj_task_new(&submitter->worker, fn, size);
    memcpy(task->data, data, size);
    fj_count_raise(submitter, &submitter->counts.submitted);
    fj_sanitizer_release(task->data);
    fj_task_spawn(&submitter->worker, task);
    fj_note_submission(submitter);
}

/* Before anybody hears of it, so that their next submission finds the thread free. */
static inline void fj_submission_ends(struct fj_slot *slot)
{
    if (FJ_UNLIKELY(fj_load(&slot->activity, relaxed) & FJ_IN_FORKING_JOB) &&
        fj_load(&slot->calls, relaxed) == 0)
        fj_change_activity(slot, 0);
}

/* TASK is queued, or in the caller's hands. */
static inline bool fj_is_submission(const struct fj_task *task)
{
    return task->parent->owner->only_submits;
}

/* POOL has been cancelled: queues its continuations, without waiting for their earlier futures. */
void fj_futures_post_held(struct fj_pool *pool);

#endif
