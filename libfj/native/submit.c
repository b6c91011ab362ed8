#include "libfj/native/submit.h"

#include "libfj/native/call.h"
#include "libfj/native/threads.h"

struct execution {
    void (*action)(void *);
    void *argument;
};

int fj_submission_accept(struct fj_pool *pool, struct fj_slot **submitter)
{
    if (!pool)
        return EINVAL;
    /* Otherwise a stream of refused tasks, each counted for a moment, could put off the end. */
    if (fj_load(&pool->state, relaxed) & FJ_POOL_SHUT_DOWN)
        return ESHUTDOWN;
    *submitter = fj_submitter(pool);
    if (!*submitter)
        return ESRCH;
    unsigned state = fj_pool_accept(*submitter);
    int error = state & FJ_POOL_SHUT_DOWN ? ESHUTDOWN : fj_threads_need_all(pool, state);
    if (FJ_UNLIKELY(error))
        fj_pool_task_ended(*submitter);
    return error;
}

static void run_execution(void *data)
{
    const struct execution *execution = data;
    struct fj_slot *slot = fj_pool_task_begins(data, FJ_SUBMISSION);
    int error = ECANCELED;
    if (!fj_is_cancelled(slot->pool, NULL)) {
        struct fj_call call;
        fj_job_begin(slot, &call, NULL, (const void *)execution->action);
        execution->action(execution->argument);
        error = fj_job_end(slot, &call);
    }
    fj_submission_ends(slot);
    if (FJ_UNLIKELY(error))
        fj_pool_report(slot->pool, error, execution->argument);
    fj_pool_task_ended(slot);
}

int fj_execute(fj_pool *pool, void (*action)(void *), void *argument)
{
    struct fj_slot *submitter;
    int error = action ? fj_submission_accept(pool, &submitter) : EINVAL;
    if (!error)
        fj_submission_post(submitter, run_execution, &(struct execution){action, argument},
                           sizeof(struct execution));
    return error;
}
