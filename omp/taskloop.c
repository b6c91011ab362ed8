#include "gomp_shim/abi.h"
#include "libfj/base/fail.h"
#include "libfj/sched/range.h"
#include "libfj/sched/task.h"
#include "omp/cancel.h"
#include "omp/task.h"

#include <stdlib.h>

/* How GCC starts the data of a taskloop. Only one with a reduction has the third field. */
struct __attribute__((may_alias)) data_head {
    uint64_t from, to;
    uintptr_t *reductions;
};

enum { BOUNDS = offsetof(struct data_head, reductions), PLAIN_DATA = 128 };

struct taskloop {
    struct fj_range range;
    struct fjomp_task task; /* what its tasks have in common */
    struct fjomp_loop loop;
    uint64_t tasks;
    uint64_t least, larger; /* each task has `least` iterations, and the first `larger` one more */
    char *copies;           /* constructed in advance, or NULL if each chunk copies for itself */
    bool may_be_cancelled;
};

struct chunk {
    const struct taskloop *taskloop;
    uint64_t number;
};

/* AMOUNT is the grainsize or num_tasks clause, or 0. */
static void divide(struct taskloop *taskloop, unsigned flags, uint64_t amount, unsigned members)
{
    uint64_t count = taskloop->loop.count, grain = FJ_MAX(amount, 1);
    if ((flags & FJOMP_TASK_GRAINSIZE) && (flags & FJOMP_TASK_STRICT)) {
        taskloop->tasks = (count - 1) / grain + 1;
        taskloop->least = grain;
        return;
    }
    if (flags & FJOMP_TASK_GRAINSIZE)
        taskloop->tasks = FJ_MAX(count / grain, 1);
    else
        taskloop->tasks = FJ_MIN(amount ? amount : members, count);
    taskloop->least = count / taskloop->tasks;
    taskloop->larger = count % taskloop->tasks;
}

static void set_bounds(void *data, const struct taskloop *taskloop, uint64_t number)
{
    const struct fjomp_loop *loop = &taskloop->loop;
    struct data_head *head = data;
    uint64_t first = number * taskloop->least + FJ_MIN(number, taskloop->larger);
    uint64_t count = taskloop->least + (number < taskloop->larger);
    head->from = loop->start + first * loop->step;
    head->to = number + 1 == taskloop->tasks ? loop->end : head->from + count * loop->step;
}

static void copy_chunk(void *to, void *from)
{
    const struct chunk *chunk = from;
    const struct fjomp_task *task = &chunk->taskloop->task;

    if (task->copy)
        task->copy(to, task->data);
    else
        memcpy(to, task->data, task->size);
    set_bounds(to, chunk->taskloop, chunk->number);
}

static void *constructed_copy(const struct taskloop *taskloop, uint64_t number)
{
    return taskloop->copies + number * fj_round_up(taskloop->task.size, taskloop->task.alignment);
}

/* Copy constructors read the originals, so as in libgomp they all run before any chunk does. */
static void construct_copies(struct taskloop *taskloop)
{
    size_t size, each = fj_round_up(taskloop->task.size, taskloop->task.alignment);
    if (__builtin_mul_overflow(each, taskloop->tasks, &size))
        size = SIZE_MAX;
    taskloop->copies = fj_allocate_aligned(taskloop->task.alignment, size);
    for (struct chunk chunk = {taskloop, 0}; chunk.number < taskloop->tasks; chunk.number++)
        copy_chunk(constructed_copy(taskloop, chunk.number), &chunk);
}

static void call_chunk(void *description)
{
    const struct chunk *chunk = description;
    const struct taskloop *taskloop = chunk->taskloop;
    const struct fjomp_task *task = &taskloop->task;
    if (taskloop->copies) /* which only the body destroys, so it runs even if cancelled */
        task->fn(constructed_copy(taskloop, chunk->number));
    else if (!taskloop->may_be_cancelled || !fjomp_task_cancelled())
        fjomp_call_on_copy(task->fn, description, copy_chunk, task->size, task->alignment);
}

static void run_chunk(const struct fj_range *range, uint64_t number)
{
    struct chunk chunk = {(const struct taskloop *)range, number};
    if (chunk.taskloop->task.final)
        fjomp_call_as_final(fjomp_member(), call_chunk, &chunk);
    else
        call_chunk(&chunk);
}

/* The same for a taskloop with small data and nothing special. */
static void run_plain_chunk(const struct fj_range *range, uint64_t number)
{
    const struct taskloop *taskloop = (const struct taskloop *)range;
    _Alignas(max_align_t) char data[PLAIN_DATA];
    fj_task_fill(data + BOUNDS, (char *)taskloop->task.data + BOUNDS, taskloop->task.size - BOUNDS);
    set_bounds(data, taskloop, number);
    taskloop->task.fn(data);
}

static bool is_plain(const struct fjomp_member *member, const struct fjomp_task *task)
{
    return !(member->mode & FJOMP_GENERAL) && !task->copy && !task->final &&
           task->size <= PLAIN_DATA && task->alignment <= _Alignof(max_align_t);
}

static void run_as_range(struct taskloop *taskloop, bool joined)
{
    struct fj_worker *worker = &fjomp_member()->worker;
    taskloop->range = (struct fj_range){.run = taskloop->range.run,
                                        .site = taskloop->task.site,
                                        .context = worker->context,
                                        .priority = taskloop->task.priority,
                                        .face = FJ_TEAMS,
                                        .joined = joined};
    fj_range_run(worker, &taskloop->range, 0, taskloop->tasks);
}

/* With nogroup, the range is one task, which keeps the taskloop and its data for the chunks. */
static void copy_taskloop(void *to, void *from)
{
    struct taskloop *copy = to;
    *copy = *(struct taskloop *)from;
    if (!copy->copies)
        copy->task.data = memcpy(copy + 1, copy->task.data, copy->task.size);
}

static void run_copied_taskloop(void *data)
{
    struct taskloop *taskloop = data;
    run_as_range(taskloop, true);
    free(taskloop->copies);
}

static void create_one_task(struct fjomp_member *member, struct taskloop *taskloop)
{
    struct fjomp_task task = {
        .fn = run_copied_taskloop,
        .data = taskloop,
        .copy = copy_taskloop,
        .size = sizeof *taskloop + taskloop->task.size,
        .alignment = _Alignof(struct taskloop),
        .priority = taskloop->task.priority,
        .deferrable = true,
    };
    fjomp_task_create(member, &task);
    taskloop->copies = NULL;
}

static void create_tasks(struct fjomp_member *member, struct taskloop *taskloop, bool has_group)
{
    bool deferrable = taskloop->task.deferrable && !(member->mode & FJOMP_UNDEFERRED);
    taskloop->range.run = is_plain(member, &taskloop->task) ? run_plain_chunk : run_chunk;
    if (taskloop->task.copy)
        construct_copies(taskloop);
    if (deferrable && has_group) {
        run_as_range(taskloop, false);
    } else if (deferrable) {
        create_one_task(member, taskloop);
    } else {
        for (uint64_t number = 0; number < taskloop->tasks; number++) {
            uintptr_t outer = fj_at_once_begin(&member->worker);
            taskloop->range.run(&taskloop->range, number);
            fj_at_once_end(&member->worker, outer);
        }
    }
}

/* Listeners hear of every chunk as a task of its own. */
static FJ_COLD void create_each_task(struct fjomp_member *member, const struct taskloop *taskloop)
{
    fjomp_on_work_begin(
        &(struct fjomp_new_work){.kind = FJOMP_TASKLOOP_WORK, .count = taskloop->loop.count});
    for (struct chunk chunk = {taskloop, 0}; chunk.number < taskloop->tasks; chunk.number++) {
        struct fjomp_new_task created = {.construct = taskloop->task.fn};
        created.first = chunk.number * taskloop->least + FJ_MIN(chunk.number, taskloop->larger);
        created.iterations = FJ_MIN(taskloop->least + (chunk.number < taskloop->larger),
                                    taskloop->loop.count - created.first);
        struct fjomp_task task = taskloop->task;
        task.plain_copy = !task.copy;
        task.copy = copy_chunk;
        task.data = &chunk;
        task.chunk = &created;
        fjomp_task_create(member, &task);
    }
    fjomp_on_work_end();
}

static void run(struct fjomp_task task, unsigned flags, uint64_t amount, struct fjomp_loop loop)
{
    struct fjomp_member *member = fjomp_member();
    bool has_group = !(flags & FJOMP_TASK_NOGROUP);
    uintptr_t *reductions = has_group && (flags & FJOMP_TASK_REDUCTION)
                                ? ((struct data_head *)task.data)->reductions
                                : NULL;
    if (loop.count == 0 || GOMP_cancellation_point(FJOMP_CANCEL_PARALLEL)) {
        if (reductions)
            reductions[2] = 0; /* no copies: GCC's code then skips combining them */
        return;
    }
    task.site = fjomp_task_site(member, task.fn);
    task.priority = task.priority > 0 ? fjomp_task_priority(member, task.priority) : 0;
    task.deferrable = flags & FJOMP_TASK_IF;
    task.final = flags & FJOMP_TASK_FINAL;
    struct taskloop taskloop = {.task = task, .loop = loop};
    taskloop.may_be_cancelled = member->team->settings->cancellation;
    divide(&taskloop, flags, amount, fjomp_team_size(member->team));
    if (has_group)
        GOMP_taskgroup_start();
    if (reductions)
        GOMP_taskgroup_reduction_register(reductions);
    if (fjomp_listening())
        create_each_task(member, &taskloop);
    else
        create_tasks(member, &taskloop, has_group);
    if (has_group)
        GOMP_taskgroup_end();
    free(taskloop.copies);
}

void GOMP_taskloop(void (*fn)(void *), void *data, void (*copy)(void *, void *), long size,
                   long alignment, unsigned flags, unsigned long tasks, int priority, long start,
                   long end, long step)
{
    FJOMP_ENTRY();
    run((struct fjomp_task){fn, data, copy, size, alignment, .priority = priority}, flags, tasks,
        fjomp_loop_signed(start, end, step));
}

void GOMP_taskloop_ull(void (*fn)(void *), void *data, void (*copy)(void *, void *), long size,
                       long alignment, unsigned flags, unsigned long tasks, int priority,
                       unsigned long long start, unsigned long long end, unsigned long long step)
{
    FJOMP_ENTRY();
    run((struct fjomp_task){fn, data, copy, size, alignment, .priority = priority}, flags, tasks,
        fjomp_loop_unsigned(flags & FJOMP_TASK_UP, start, end, step));
}
