/* Until its chunks have proved tiny, a range is split all the way down, so that each chunk can be
 * stolen while another runs. After that it is split only when the worker's deque runs low: the lazy
 * binary splitting of Tzannes, Caragea, Barua and Vishkin (2010). */
#include "libfj/sched/range.h"

#include "libfj/base/thread.h"
#include "libfj/sched/surplus.h"
#include "libfj/sched/wait.h"

struct piece {
    const struct fj_range *range;
    uint64_t first, end;
};

static void run_piece(struct fj_worker *worker, struct piece piece);

static void run_queued_piece(void *data)
{
    struct piece *piece = data;
    run_piece(fj_self->worker[piece->range->face], *piece);
}

static bool is_stocked(const struct fj_worker *worker)
{
    return 2 * fj_deque_size(&worker->deque) >= worker->enough;
}

static void give_half(struct fj_worker *worker, struct piece *piece)
{
    struct fj_task *task = fj_task_new(worker, run_queued_piece, sizeof *piece);
    uint64_t middle = piece->first + (piece->end - piece->first) / 2;
    *(struct piece *)task->data = (struct piece){piece->range, middle, piece->end};
    task->priority = piece->range->priority;
    fj_task_queue(worker, task);
    piece->end = middle;
}

static void run_piece(struct fj_worker *worker, struct piece piece)
{
    const struct fj_range *range = piece.range;
    worker->context = range->context;
    while (piece.first < piece.end) {
        bool hot = range->site && worker->holds == 0 && fj_note_task(worker, range->site);
        while (piece.end - piece.first > 1 && !(hot && is_stocked(worker)))
            give_half(worker, &piece);
        do {
            uintptr_t outer = fj_at_once_begin(worker);
            range->run(range, piece.first++);
            fj_at_once_end(worker, outer);
        } while (piece.first < piece.end && is_stocked(worker));
    }
    if (range->joined && !(worker->running & FJ_BARE))
        fj_wait_for_children(worker);
}

void fj_range_run(struct fj_worker *worker, const struct fj_range *range, uint64_t first,
                  uint64_t end)
{
    void *context = worker->context;
    uintptr_t outer = fj_at_once_begin(worker);
    run_piece(worker, (struct piece){range, first, end});
    fj_at_once_end(worker, outer);
    worker->context = context;
}
