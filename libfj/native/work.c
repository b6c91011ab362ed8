/* What a pool's thread runs when it is in no task. */
#include "libfj/native/submit.h"
#include "libfj/native/threads.h"
#include "libfj/sched/steal.h"
#include "libfj/sched/victim.h"
#include "libfj/sched/wait.h"

enum { OWN_SUBMISSIONS_IN_A_ROW = 64 };

static bool is_wanted(const struct fj_slot *slot)
{
    return !fj_load(&slot->pool->has_excess, seq_cst);
}

static bool has_run_more_or_is_unwanted(const void *subject, uint64_t tasks)
{
    const struct fj_slot *slot = subject;
    return slot->tasks_run != tasks || !is_wanted(slot);
}

/* Stolen submissions lie below the slot's own tasks, and run oldest first in either mode. */
static struct fj_task *take_queued(struct fj_slot *slot)
{
    struct fj_worker *worker = &slot->worker;
    if (slot->has_spawned && !slot->pool->options.fifo) {
        struct fj_task *task = fj_pop(worker);
        if (task && !fj_is_submission(task))
            return task;
        if (task)
            fj_task_requeue(worker, task);
        slot->has_spawned = false;
    }
    return fj_take_own(worker, FJ_ANY_TASK, NULL);
}

void fj_work(struct fj_slot *slot)
{
    struct fj_worker *worker = &slot->worker;
    for (unsigned turn = 1; is_wanted(slot);) {
        struct fj_task *task = take_queued(slot);
        struct fj_slot *submitter = task ? NULL : fj_submitter_if_any(slot->pool);
        /* Tasks that keep submitting more must not starve other threads' submissions. */
        if (submitter && turn++ % OWN_SUBMISSIONS_IN_A_ROW == 0) {
            fj_remember_victim(worker, worker); /* for it may be this very submitter */
            task = fj_steal(worker, FJ_ANY_TASK);
        }
        if (submitter && !task)
            task = fj_take_own(&submitter->worker, FJ_ANY_TASK, NULL);
        if (task) {
            fj_task_run(worker, task);
            continue;
        }
        fj_set_activity(slot, 0);
        fj_pool_catch_up(slot);
        fj_wait(worker, &(struct fj_wait){has_run_more_or_is_unwanted, slot, slot->tasks_run,
                                          .scope = FJ_ANY_TASK});
    }
    fj_set_activity(slot, 0);
    fj_pool_catch_up(slot);
    fj_credit_settle(worker);
}
