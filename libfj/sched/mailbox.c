/* Each entry is in two lists: one in the order of leaving, and one by age. A lane marks the last
 * entry of one priority, so that posting need not walk the list. All of it is under the lock. */
#include "libfj/sched/mailbox.h"

#include "libfj/base/fail.h"
#include "libfj/sched/sleep.h"
#include "libfj/sched/steal.h"
#include "libfj/sync/membarrier.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_REFUSALS = 4, MOST_COMPARED = 64 };

struct fj_mailbox_entry {
    struct fj_task *task;
    int priority;
    struct fj_mailbox_entry *better, *worse, *newer, *older;
};

/* They are sorted by rising priority. */
struct fj_lane {
    int priority;
    struct fj_mailbox_entry *last;
};

/* The first lane of at least PRIORITY, or the end. */
static struct fj_lane *find_lane(const struct fj_mailbox *box, int priority)
{
    struct fj_lane *lane = box->lanes;
    size_t span = box->lane_count;
    for (; span > 1; span -= span / 2)
        lane += lane[span / 2 - 1].priority < priority ? span / 2 : 0;
    return lane + (span && lane->priority < priority);
}

static void publish_rank(struct fj_mailbox *box)
{
    fj_store(&box->rank, box->best ? (unsigned)box->best->priority + 1 : 0, relaxed);
}

static void insert(struct fj_mailbox *box, struct fj_task *task)
{
    if (box->lane_count == box->lane_capacity) {
        box->lane_capacity = 2 * box->lane_capacity + 4;
        box->lanes = fj_reallocate(box->lanes, box->lane_capacity, sizeof *box->lanes);
    }
    struct fj_mailbox_entry *entry = box->spare ? box->spare : fj_allocate_zeroed(1, sizeof *entry);
    box->spare = entry->older;
    struct fj_lane *lane = find_lane(box, task->priority), *end = box->lanes + box->lane_count;
    struct fj_mailbox_entry *better = lane < end ? lane->last : NULL;
    struct fj_mailbox_entry **link = better ? &better->worse : &box->best;
    *entry = (struct fj_mailbox_entry){task, task->priority, better, *link, NULL, box->newest};
    *link = entry;
    if (entry->worse)
        entry->worse->better = entry;
    if (box->newest)
        box->newest->newer = entry;
    box->newest = entry;
    if (lane == end || lane->priority != task->priority) {
        memmove(lane + 1, lane, (size_t)(end - lane) * sizeof *lane);
        box->lane_count++;
    }
    *lane = (struct fj_lane){task->priority, entry};
    box->count++;
    publish_rank(box);
}

static void remove_entry(struct fj_mailbox *box, struct fj_mailbox_entry *entry)
{
    if (!entry->worse || entry->worse->priority != entry->priority) {
        struct fj_lane *lane = find_lane(box, entry->priority);
        lane->last = entry->better;
        if (!entry->better || entry->better->priority != entry->priority)
            memmove(lane, lane + 1, (size_t)(box->lanes + --box->lane_count - lane) * sizeof *lane);
    }
    *(entry->better ? &entry->better->worse : &box->best) = entry->worse;
    if (entry->worse)
        entry->worse->better = entry->better;
    *(entry->newer ? &entry->newer->older : &box->newest) = entry->older;
    if (entry->older)
        entry->older->newer = entry->newer;
    entry->older = box->spare;
    box->spare = entry;
    box->count--;
    publish_rank(box);
}

void fj_mailbox_post(struct fj_worker *worker, struct fj_task *task)
{
    struct fj_mailbox *box = &worker->mailbox;
    struct fj_arena *arena = worker->arena;
    fj_lock_take(&box->lock);
    insert(box, task);
    /* Under the lock, the task cannot be taken, so it keeps its parent and the arena alive. */
    if (!fj_load(&arena->has_mail, relaxed))
        fj_store(&arena->has_mail, true, relaxed);
    fj_fence();
    if (worker->is_alone)
        fj_wake_worker(worker);
    else
        fj_wake_for_task(worker, task->parent, fj_task_construct(task));
    fj_lock_release(&box->lock);
}

/* The first among the best few that TAKER may start, or NULL. */
static struct fj_mailbox_entry *choose_near_best(const struct fj_mailbox *box,
                                                 const struct fj_worker *taker, enum fj_scope scope)
{
    struct fj_mailbox_entry *entry = box->best;
    for (int i = 0; entry && i < MOST_COMPARED; i++, entry = entry->worse)
        if (fj_may_start(taker, scope, entry->task))
            return entry;
    return NULL;
}

static struct fj_mailbox_entry *choose(const struct fj_mailbox *box, const struct fj_worker *taker,
                                       enum fj_scope scope, bool thorough)
{
    /* Only a tree that is unfolding breadth first fills a mailbox so far. */
    struct fj_mailbox_entry *choice = box->count > FJ_LONGEST_FIFO ? box->newest : box->best;
    if (!choice || fj_may_start(taker, scope, choice->task))
        return choice;
    choice = NULL;
    size_t refusals = 0, compared = 0;
    for (struct fj_mailbox_entry *entry = box->newest;
         entry && (thorough || refusals < MOST_REFUSALS); entry = entry->older) {
        if (!fj_may_start(taker, scope, entry->task))
            refusals++;
        else if (++compared > MOST_COMPARED) /* or a wait for many would take quadratic time */
            return choose_near_best(box, taker, scope) ?: choice;
        else if (!choice || entry->priority >= choice->priority)
            choice = entry;
    }
    return choice;
}

struct fj_task *fj_mailbox_take(struct fj_worker *holder, const struct fj_worker *taker,
                                enum fj_scope scope, bool thorough)
{
    struct fj_mailbox *box = &holder->mailbox;
    if (!fj_mailbox_rank(box))
        return NULL;
    fj_lock_take(&box->lock);
    struct fj_mailbox_entry *entry = fj_load(&holder->deque.phase, relaxed) == taker->phase
                                         ? choose(box, taker, scope, thorough)
                                         : NULL;
    struct fj_task *task = entry ? entry->task : NULL;
    if (entry)
        remove_entry(box, entry);
    fj_lock_release(&box->lock);
    return task;
}

void fj_mailbox_destroy(struct fj_mailbox *box)
{
    /* A poster from outside the arena may still hold the lock, to wake somebody. */
    fj_lock_take(&box->lock);
    for (struct fj_mailbox_entry *entry = box->spare, *older; entry; entry = older) {
        older = entry->older;
        free(entry);
    }
    free(box->lanes);
}
