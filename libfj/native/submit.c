#include "libfj/native/submit.h"

#include "libfj/native/call.h"
#include "libfj/native/staff.h"

struct execution {
    void (*action)(void *);
    void *argument;
};

int fj_submission_accept(struct fj_pool *pool, struct fj_seat **outbox)
{
    if (!pool)
        return EINVAL;
    /* Otherwise a stream of refused tasks, each counted for a moment, could put off the end. */
    if (fj_load(&pool->state, relaxed) & FJ_POOL_SHUT_DOWN)
        return ESHUTDOWN;
    *outbox = fj_outbox(pool);
    if (!*outbox)
        return ESRCH;
    unsigned state = fj_pool_accept(*outbox);
    int error = state & FJ_POOL_SHUT_DOWN ? ESHUTDOWN : fj_staff_in_full(pool, state);
    if (FJ_UNLIKELY(error))
        fj_pool_task_ended(*outbox);
    return error;
}

static void run_execution(void *data)
{
    const struct execution *execution = data;
    struct fj_seat *seat = fj_submission_begin(data);
    int error = ECANCELED;
    if (!fj_is_cancelled(seat->pool, NULL)) {
        struct fj_call call;
        fj_call_begin(seat, &call, NULL);
        execution->action(execution->argument);
        error = fj_call_end(seat, &call);
    }
    if (FJ_UNLIKELY(error))
        fj_pool_report(seat->pool, error, execution->argument);
    fj_pool_task_ended(seat);
}

int fj_execute(fj_pool *pool, void (*action)(void *), void *argument)
{
    struct fj_seat *outbox;
    int error = action ? fj_submission_accept(pool, &outbox) : EINVAL;
    if (!error)
        fj_submission_post(outbox, run_execution, &(struct execution){action, argument},
                           sizeof(struct execution));
    return error;
}
