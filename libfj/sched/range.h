/* Runs the chunks of a range as tasks, making descriptors only for the halves that it splits off.
 */
#ifndef FJ_SCHED_RANGE_H
#define FJ_SCHED_RANGE_H

#include "libfj/base/thread.h"
#include "libfj/sched/task.h"

/* Chunks FIRST to END - 1. */
struct fj_piece {
    const struct fj_range *range;
    uint64_t first, end;
};

struct fj_range {
    /* Runs each chunk that fj_piece_next gives, between fj_at_once_begin and fj_at_once_end. */
    void (*run)(struct fj_worker *worker, struct fj_piece *piece);
    void *context;     /* that each chunk inherits */
    enum fj_face face; /* whose worker runs it */
    uint64_t grain;    /* the longest piece; fj_range_run chooses one if it is 0 */
};

/* Starts chunks 0 to COUNT - 1. The caller then waits for its children, or for their taskgroup. */
void fj_range_run(struct fj_worker *worker, struct fj_range *range, uint64_t count);

/* Queues the upper half of PIECE. */
void fj_piece_split(struct fj_worker *worker, struct fj_piece *piece);

static inline bool fj_piece_next(struct fj_worker *worker, struct fj_piece *piece, uint64_t *chunk)
{
    if (piece->first == piece->end)
        return false;
    if (FJ_UNLIKELY(fj_deque_size(&worker->deque) <= 0) && piece->end - piece->first > 1)
        fj_piece_split(worker, piece);
    *chunk = piece->first++;
    return true;
}

#endif
