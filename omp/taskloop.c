#include "omp/taskloop.h"

#include "libfj/base/fail.h"
#include "libfj/base/split.h"
#include "libfj/sched/range.h"
#include "omp/cancel.h"

#include <stddef.h>
#include <stdlib.h>

/* A running piece has a copy on the stack. */
enum { LARGEST_SPLIT_DATA = 512 };

struct chunks {
    struct fj_range range;
    const struct fjomp_taskloop *taskloop;
    uint64_t count;
    struct fj_split split;
};

static struct chunks divide(const struct fjomp_taskloop *taskloop, unsigned members)
{
    uint64_t iterations = taskloop->iterations, grain = FJ_MAX(taskloop->amount, 1);
    struct chunks chunks = {.taskloop = taskloop};
    if (taskloop->division == FJOMP_STRICT_GRAINSIZE) {
        chunks.count = (iterations - 1) / grain + 1;
        chunks.split.least = grain;
        return chunks;
    }
    if (taskloop->division == FJOMP_GRAINSIZE)
        chunks.count = FJ_MAX(iterations / grain, 1);
    else
        chunks.count = FJ_MIN(taskloop->amount ? taskloop->amount : members, iterations);
    chunks.split = fj_split(iterations, chunks.count);
    return chunks;
}

static uint64_t chunk_start(const struct chunks *chunks, uint64_t number)
{
    return number == chunks->count ? chunks->taskloop->iterations
                                   : fj_split_start(chunks->split, number);
}

static void set_bounds(const struct chunks *chunks, void *data, uint64_t number)
{
    chunks->taskloop->set_bounds(chunks->taskloop, data, fj_split_start(chunks->split, number),
                                 chunk_start(chunks, number + 1));
}

static void run_piece(struct fj_worker *worker, struct fj_piece *piece)
{
    const struct chunks *chunks = (const struct chunks *)piece->range;
    const struct fjomp_task *task = &chunks->taskloop->task;
    /* No more than it needs, since taskloops may recurse. */
    void *data =
        (void *)fj_round_up((uintptr_t)alloca(task->size + task->alignment), task->alignment);
    for (uint64_t number, first = piece->first; fj_piece_next(worker, piece, &number);) {
        if (number == first || !chunks->taskloop->reusable)
            chunks->taskloop->copy(chunks->taskloop, data);
        set_bounds(chunks, data, number);
        fj_run_at_once(worker, task->fn, data);
    }
}

/* On libomp, no chunk is out of reach while another blocks. */
static void share_out(struct fj_worker *worker, struct chunks *chunks)
{
    chunks->range = (struct fj_range){run_piece, worker->context, FJ_TEAMS,
                                      .grain = chunks->taskloop->task.like_libomp};
    fj_range_run(worker, &chunks->range, chunks->count);
}

static void run_kept(void *taskloop)
{
    struct fjomp_member *member = fjomp_member_if_any();
    struct chunks chunks = divide(taskloop, fjomp_team_size(member->team));
    share_out(&member->worker, &chunks);
    fj_wait_for_children(&member->worker);
}

static FJ_NOINLINE void submit_whole(struct fjomp_member *member,
                                     const struct fjomp_taskloop *taskloop)
{
    struct fjomp_task whole = {run_kept, .size = taskloop->kept_size,
                               .alignment = _Alignof(max_align_t), .like_libomp = true};
    fjomp_task_create(member, &whole, (void *)taskloop, taskloop->keep, NULL);
}

/* libomp leaves so many chunks to other tasks to make, and their creator goes on. */
static bool is_worth_keeping(const struct fjomp_member *member, uint64_t count)
{
    enum { MOST_MADE_BY_CREATOR = 256 };
    return count > FJ_MIN(FJOMP_LIBOMP_TASKS_PER_MEMBER * fjomp_team_size(member->team),
                          MOST_MADE_BY_CREATOR);
}

/* The tasks share one frame for as long as they leave it clean. */
static void run_in_order(struct fj_worker *worker, struct chunks chunks)
{
    const struct fjomp_taskloop *taskloop = chunks.taskloop;
    struct fj_frame *frame = fj_at_once_begin(worker);
    for (uint64_t first = 0, number = 0; number < chunks.count; number++) {
        uint64_t size = chunks.split.least + (number < chunks.split.larger);
        uint64_t end = first + FJ_MIN(size, taskloop->iterations - first);
        taskloop->set_bounds(taskloop, taskloop->reusable, first, end);
        taskloop->task.fn(taskloop->reusable);
        if (FJ_UNLIKELY(!fj_frame_is_clean(frame))) {
            fj_at_once_end(worker);
            frame = fj_at_once_begin(worker);
        }
        first = end;
    }
    fj_at_once_end(worker);
}

static struct fj_task *allocate_chunk(struct fjomp_member *member, const struct chunks *chunks,
                                      uint64_t number)
{
    void *data;
    struct fj_task *allocated = fjomp_task_allocate(member, &chunks->taskloop->task, &data);
    fj_at_once_begin(&member->worker);
    chunks->taskloop->copy(chunks->taskloop, data);
    fj_at_once_end(&member->worker);
    set_bounds(chunks, data, number);
    return allocated;
}

/* Copy constructors read the originals, so as in libgomp they all run before any chunk does. */
static FJ_NOINLINE void submit_each(struct fjomp_member *member, const struct chunks *chunks,
                                    bool at_once)
{
    struct fjomp_task task = chunks->taskloop->task;
    struct fj_task **constructed =
        task.owns_objects ? fj_reallocate(NULL, chunks->count, sizeof *constructed) : NULL;
    task.undeferred |= at_once;
    for (uint64_t number = 0; constructed && number < chunks->count; number++)
        constructed[number] = allocate_chunk(member, chunks, number);
    for (uint64_t number = 0; number < chunks->count; number++) {
        if (!constructed && fjomp_task_is_cancelled(member))
            break;
        task.first = chunk_start(chunks, number);
        task.iterations = chunk_start(chunks, number + 1) - task.first;
        fjomp_task_submit(
            member, constructed ? constructed[number] : allocate_chunk(member, chunks, number),
            &task);
    }
    free(constructed);
}

/* In a team of one, libgomp runs every chunk at once if together they would pass the mark. */
static bool passes_mark_alone(const struct fjomp_member *member, uint64_t count)
{
    const struct fj_worker *worker = &member->worker;
    return (member->mode & FJOMP_ALONE) && !fjomp_listening() &&
           (count > (uint64_t)fj_mark(worker) ||
            fj_outstanding(worker) + (int64_t)count > fj_mark(worker)) &&
           !fj_holds_lock(worker) && fj_at_once_has_room(worker);
}

/* Taskloops may recurse, so the branches with large frames are not inlined. */
void fjomp_taskloop_run(struct fjomp_member *member, const struct fjomp_taskloop *taskloop)
{
    struct fj_worker *worker = &member->worker;
    const struct fjomp_task *task = &taskloop->task;
    struct chunks chunks = divide(taskloop, fjomp_team_size(member->team));
    bool is_plain = !(member->mode & FJOMP_GENERAL) && !task->final && !task->owns_objects;
    bool undeferred = fjomp_task_is_undeferred(member, task);
    bool past_mark = !undeferred && passes_mark_alone(member, chunks.count);
    bool may_split = is_plain && !undeferred && !(member->mode & FJOMP_ALONE) &&
                     task->priority == 0 && task->size + task->alignment <= LARGEST_SPLIT_DATA;
    FJOMP_EVENT(work_begin(
        &(struct fjomp_new_work){.kind = FJOMP_TASKLOOP_WORK, .count = taskloop->iterations}));
    if (past_mark)
        fj_throttle_enter(worker);
    if (is_plain && (undeferred || past_mark) && taskloop->reusable) {
        run_in_order(worker, chunks);
    } else if (may_split && taskloop->ends_group) {
        share_out(worker, &chunks);
        fj_wait_for_members(worker);
    } else if (may_split && taskloop->keep && is_worth_keeping(member, chunks.count)) {
        submit_whole(member, taskloop);
    } else {
        submit_each(member, &chunks, past_mark);
    }
    if (past_mark)
        fj_throttle_leave(worker);
    FJOMP_EVENT(work_end());
}
