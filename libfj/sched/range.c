/* A range of no more chunks than the mark is split all the way down, so that each chunk can be
 * stolen while another runs or blocks. A longer one is split into about that many pieces, and those
 * further only when the deque runs dry: the lazy binary splitting of Tzannes, Caragea, Barua and
 * Vishkin (2010). A piece joins its halves, so each thread runs its chunks in rising order. */
#include "libfj/sched/range.h"

#include "libfj/sched/wait.h"

static void run_queued_piece(void *data);

void fj_piece_split(struct fj_worker *worker, struct fj_piece *piece)
{
    struct fj_task *task = fj_task_new(worker, run_queued_piece, sizeof *piece);
    uint64_t middle = piece->first + (piece->end - piece->first) / 2;
    *(struct fj_piece *)task->data = (struct fj_piece){piece->range, middle, piece->end};
    fj_task_spawn(worker, task);
    piece->end = middle;
}

static void run_piece(struct fj_worker *worker, struct fj_piece piece)
{
    void *context = worker->context;
    worker->context = piece.range->context;
    while (piece.end - piece.first > piece.range->grain)
        fj_piece_split(worker, &piece);
    piece.range->run(worker, &piece);
    worker->context = context;
}

static void run_queued_piece(void *data)
{
    struct fj_piece *piece = data;
    struct fj_worker *worker = fj_self->worker[piece->range->face];
    run_piece(worker, *piece);
    fj_wait_for_children(worker);
}

void fj_range_run(struct fj_worker *worker, struct fj_range *range, uint64_t count)
{
    if (range->grain == 0)
        range->grain = (count - 1) / (uint64_t)fj_mark(worker) + 1;
    fj_note_awaited((void *)run_queued_piece);
    run_piece(worker, (struct fj_piece){range, 0, count});
}
