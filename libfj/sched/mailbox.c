/* Each letter is in two lists: one in the order of leaving, and one by age. A lane marks the last
 * letter of one priority, so that posting need not walk the list. All of it is under the lock. */
#include "libfj/sched/mailbox.h"

#include "libfj/base/fail.h"
#include "libfj/sched/sleep.h"
#include "libfj/sched/steal.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_REFUSALS = 4 };

struct fj_letter {
    struct fj_task *task;
    const struct fj_frame *parent; /* the task's, so that a search need not fetch every task */
    int priority;
    struct fj_letter *better, *worse, *newer, *older;
};

/* They are sorted by rising priority. */
struct fj_lane {
    int priority;
    struct fj_letter *last;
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
    struct fj_letter *letter = box->spare ? box->spare : fj_allocate_zeroed(1, sizeof *letter);
    box->spare = letter->older;
    struct fj_lane *lane = find_lane(box, task->priority), *end = box->lanes + box->lane_count;
    struct fj_letter *better = lane < end ? lane->last : NULL;
    struct fj_letter **link = better ? &better->worse : &box->best;
    *letter =
        (struct fj_letter){task, task->parent, task->priority, better, *link, NULL, box->newest};
    *link = letter;
    if (letter->worse)
        letter->worse->better = letter;
    if (box->newest)
        box->newest->newer = letter;
    box->newest = letter;
    if (lane == end || lane->priority != task->priority) {
        memmove(lane + 1, lane, (size_t)(end - lane) * sizeof *lane);
        box->lane_count++;
    }
    *lane = (struct fj_lane){task->priority, letter};
    box->count++;
    publish_rank(box);
}

static void remove_letter(struct fj_mailbox *box, struct fj_letter *letter)
{
    if (!letter->worse || letter->worse->priority != letter->priority) {
        struct fj_lane *lane = find_lane(box, letter->priority);
        lane->last = letter->better;
        if (!letter->better || letter->better->priority != letter->priority)
            memmove(lane, lane + 1, (size_t)(box->lanes + --box->lane_count - lane) * sizeof *lane);
    }
    *(letter->better ? &letter->better->worse : &box->best) = letter->worse;
    if (letter->worse)
        letter->worse->better = letter->better;
    *(letter->newer ? &letter->newer->older : &box->newest) = letter->older;
    if (letter->older)
        letter->older->newer = letter->newer;
    letter->older = box->spare;
    box->spare = letter;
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
    if (fj_load(&arena->notices, relaxed) & FJ_NO_MAIL)
        atomic_fetch_and(&arena->notices, ~FJ_NO_MAIL);
    fj_wake_for_task(worker, task->parent);
    fj_lock_release(&box->lock);
}

static struct fj_letter *choose(const struct fj_mailbox *box, const struct fj_worker *taker,
                                const struct fj_frame *waiter, bool thorough)
{
    /* Only a tree that is unfolding breadth first fills a mailbox so far. */
    struct fj_letter *choice = box->count > 2 * (size_t)taker->window ? box->newest : box->best;
    if (!choice || fj_may_start(taker, waiter, choice->parent))
        return choice;
    choice = NULL;
    size_t refusals = 0;
    for (struct fj_letter *letter = box->newest; letter && (thorough || refusals < MOST_REFUSALS);
         letter = letter->older) {
        if (!fj_may_start(taker, waiter, letter->parent))
            refusals++;
        else if (!choice || letter->priority >= choice->priority)
            choice = letter;
    }
    return choice;
}

struct fj_task *fj_mailbox_take(struct fj_mailbox *box, const struct fj_worker *taker,
                                const struct fj_frame *waiter, bool thorough)
{
    if (!fj_mailbox_rank(box))
        return NULL;
    fj_lock_take(&box->lock);
    struct fj_letter *letter = choose(box, taker, waiter, thorough);
    struct fj_task *task = letter ? letter->task : NULL;
    if (letter)
        remove_letter(box, letter);
    fj_lock_release(&box->lock);
    return task;
}

void fj_mailbox_destroy(struct fj_mailbox *box)
{
    /* A poster from outside the arena may still hold the lock, to wake somebody. */
    fj_lock_take(&box->lock);
    for (struct fj_letter *letter = box->spare, *older; letter; letter = older) {
        older = letter->older;
        free(letter);
    }
    free(box->lanes);
}
