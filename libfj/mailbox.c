#include "libfj/mailbox.h"

#include "libfj/fail.h"
#include "libfj/sleep.h"
#include "libfj/steal.h"

struct fj_letter {
    struct fj_task *task;
    const struct fj_frame *parent; /* the task's, so that a search need not fetch every task */
    uint64_t number;
    int priority;
};

static bool precedes(const struct fj_letter *a, const struct fj_letter *b)
{
    return a->priority != b->priority ? a->priority > b->priority : a->number < b->number;
}

/* Fills the hole at AT with LETTER, moving it up or down to where it belongs. */
static void place(struct fj_mailbox *box, size_t at, struct fj_letter letter)
{
    struct fj_letter *heap = box->heap;
    for (; at > 0 && precedes(&letter, &heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    for (size_t child; (child = 2 * at + 1) < box->count; at = child) {
        if (child + 1 < box->count && precedes(&heap[child + 1], &heap[child]))
            child++;
        if (!precedes(&heap[child], &letter))
            break;
        heap[at] = heap[child];
    }
    heap[at] = letter;
}

static void publish_rank(struct fj_mailbox *box)
{
    fj_store(&box->rank, box->count ? (unsigned)box->heap[0].priority + 1 : 0, relaxed);
}

void fj_mailbox_post(struct fj_worker *worker, struct fj_task *task)
{
    struct fj_mailbox *box = &worker->mailbox;
    struct fj_crew *crew = worker->crew;
    fj_lock_take(&box->lock);
    if (box->count == box->capacity) {
        box->capacity = 2 * box->capacity + 16;
        box->heap = fj_reallocate(box->heap, box->capacity, sizeof *box->heap);
    }
    place(box, box->count++, (struct fj_letter){task, task->parent, box->posted++, task->priority});
    publish_rank(box);
    /* Under the lock, the task cannot be taken, so it keeps its parent and the crew alive. */
    if (fj_load(&crew->notices, relaxed) & FJ_NO_MAIL)
        atomic_fetch_and(&crew->notices, ~FJ_NO_MAIL);
    fj_wake_for_task(worker, task->parent);
    fj_lock_release(&box->lock);
}

/* The position of the best task that may start, or the count if there is none. */
static size_t search(const struct fj_mailbox *box, const struct fj_worker *taker,
                     const struct fj_frame *waiter)
{
    size_t best = box->count;
    const struct fj_frame *refused = NULL;
    for (size_t at = 0; at < box->count && best > 0; at++) {
        const struct fj_letter *letter = &box->heap[at];
        if (letter->parent == refused || (best < box->count && !precedes(letter, &box->heap[best])))
            continue;
        if (fj_may_start(taker, waiter, letter->parent))
            best = at;
        else
            refused = letter->parent;
    }
    return best;
}

struct fj_task *fj_mailbox_take(struct fj_mailbox *box, const struct fj_worker *taker,
                                const struct fj_frame *waiter)
{
    struct fj_task *task = NULL;
    if (!fj_mailbox_rank(box))
        return NULL;
    fj_lock_take(&box->lock);
    size_t at = search(box, taker, waiter);
    if (at < box->count) {
        task = box->heap[at].task;
        if (at < --box->count)
            place(box, at, box->heap[box->count]);
        publish_rank(box);
    }
    fj_lock_release(&box->lock);
    return task;
}
