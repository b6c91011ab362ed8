/* A job that forks keeps every thread busy for as long as it lasts. So when a submission is queued,
 * no thread is free, and some thread is in such a job, the pool calls a spare thread to run one
 * submission. Running it inside the job's next fork would need no thread, but the submission may
 * be long, or may wait for that very job.
 *
 * Whoever queues a submission or becomes busy publishes that, sets its bit of `contention`, and
 * examines the pool if both bits are set. An examiner that finds a bit stale clears it, and looks
 * again. All steps are seq_cst, so the last of them sees all three conditions. */
#include "libfj/native/overtake.h"

#include "libfj/native/submit.h"
#include "libfj/native/threads.h"
#include "libfj/sched/steal.h"
#include "libfj/sync/backoff.h"

enum {
    CONTENDED = FJ_HAS_SUBMISSIONS | FJ_HAS_FORKING_JOBS,
    /* An examiner stops at the first free thread, but so often it goes on, to clear stale bits. */
    FULL_SURVEY_EVERY = 64,
};

struct survey {
    bool has_free_thread;
    unsigned bits; /* of CONTENDED that hold */
    unsigned running_submissions;
};

static bool is_serving(const struct fj_slot *slot)
{
    enum fj_thread_state state = fj_load(&slot->thread.state, seq_cst);
    return (state == FJ_WORKING || state == FJ_OVERTAKING) &&
           !fj_load(&slot->thread.is_replaced, seq_cst);
}

static struct survey survey_pool(const struct fj_slot *self, bool in_full)
{
    const struct fj_arena *arena = &self->pool->arena;
    struct survey survey = {0};
    for (unsigned i = 1, size = fj_arena_size(arena); i <= size; i++) {
        const struct fj_slot *slot = fj_slot_at(arena, (self->worker.index + i) % size);
        if (!is_serving(slot))
            continue;
        unsigned activity = fj_load(&slot->activity, seq_cst);
        survey.has_free_thread |= !activity && fj_load(&slot->thread.state, seq_cst) == FJ_WORKING;
        if (survey.has_free_thread && !in_full)
            return (struct survey){.has_free_thread = true, .bits = CONTENDED};
        survey.bits |= activity & FJ_IN_FORKING_JOB ? FJ_HAS_FORKING_JOBS : 0;
        survey.running_submissions += activity & FJ_IN_SUBMISSION;
    }
    survey.bits |= fj_queued_submissions(self->pool) > 0 ? FJ_HAS_SUBMISSIONS : 0;
    return survey;
}

static void examine(struct fj_slot *slot)
{
    struct fj_pool *pool = slot->pool;
    struct survey survey = survey_pool(slot, ++slot->surveys % FULL_SURVEY_EVERY == 0);
    unsigned stale = CONTENDED & ~survey.bits;
    if (stale) {
        atomic_fetch_and(&pool->contention, ~stale);
        fj_jitter();
        survey = survey_pool(slot, true);
        if (survey.bits & stale)
            atomic_fetch_or(&pool->contention, survey.bits & stale);
    }
    if (survey.has_free_thread || survey.bits != CONTENDED)
        return;
    /* The bit is set before the count is taken again, so a submission that ends clears it. */
    if (survey.running_submissions > (unsigned)pool->options.threads) {
        atomic_fetch_or(&pool->contention, FJ_MAY_NOT_OVERTAKE);
        if (survey_pool(slot, true).running_submissions > (unsigned)pool->options.threads)
            return;
        atomic_fetch_and(&pool->contention, ~FJ_MAY_NOT_OVERTAKE);
    }
    fj_threads_call_overtaker(pool);
}

void fj_overtake_notice(struct fj_slot *slot, unsigned bit)
{
    struct fj_pool *pool = slot->pool;
    unsigned contention = fj_load(&pool->contention, seq_cst);
    if ((contention & bit) != bit)
        contention = atomic_fetch_or(&pool->contention, bit) | bit;
    fj_jitter();
    if (contention == CONTENDED && pool->may_overtake)
        examine(slot);
}

static void allow_overtaking(struct fj_pool *pool, unsigned bits)
{
    if (fj_load(&pool->contention, seq_cst) & bits)
        atomic_fetch_and(&pool->contention, ~bits);
}

void fj_change_activity(struct fj_slot *slot, unsigned activity)
{
    unsigned before = fj_swap(&slot->activity, activity, seq_cst);
    fj_jitter();
    if (before & ~activity & FJ_IN_SUBMISSION)
        allow_overtaking(slot->pool, FJ_MAY_NOT_OVERTAKE);
    if (activity)
        fj_overtake_notice(slot, activity & FJ_IN_FORKING_JOB ? FJ_HAS_FORKING_JOBS : 0);
}

void fj_overtake_again(struct fj_slot *slot)
{
    allow_overtaking(slot->pool, FJ_MAY_NOT_OVERTAKE);
    fj_overtake_notice(slot, 0);
}

static bool is_submission(const struct fj_task *task, FJ_UNUSED const void *unused)
{
    return fj_is_submission(task);
}

/* One that is counted is in some deque, or for a moment in a submitter's or a thief's hands. */
static struct fj_task *find_submission(struct fj_slot *slot)
{
    struct fj_task *task = NULL;
    for (struct fj_backoff backoff = {0}; !task && fj_queued_submissions(slot->pool) > 0;) {
        task = fj_take_matching(&slot->worker, is_submission, NULL);
        if (!task) {
            fj_backoff_unsignalled(&backoff);
            fj_publish_by_force(&slot->pool->arena);
        }
    }
    return task;
}

void fj_overtake(struct fj_slot *slot)
{
    struct fj_task *task = find_submission(slot);
    atomic_fetch_and(&slot->pool->contention, ~FJ_OVERTAKER_CALLED);
    /* Its own spawns would otherwise wait behind the job. */
    for (task = task ? task : fj_pop(&slot->worker); task; task = fj_pop(&slot->worker))
        fj_task_run(&slot->worker, task);
    fj_set_activity(slot, 0);
    fj_pool_catch_up(slot);
    fj_credit_settle(&slot->worker);
}
