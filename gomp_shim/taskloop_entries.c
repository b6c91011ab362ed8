/* The entry points for taskloops. */
#include "gomp_shim/abi.h"
#include "gomp_shim/reduction_descriptor.h"
#include "gomp_shim/task_flags.h"
#include "omp/cancel.h"
#include "omp/taskgroup.h"
#include "omp/taskloop.h"

/* How GCC starts the data of a taskloop. Only one with a reduction has the third field. */
struct __attribute__((may_alias)) head {
    uint64_t from, to;
    uintptr_t *reductions;
};

struct gcc_taskloop {
    struct fjomp_taskloop taskloop;
    struct fjomp_loop loop;
    void *data;
    void (*copy)(void *to, void *from);
};

static void copy_data(const struct fjomp_taskloop *taskloop, void *data)
{
    const struct gcc_taskloop *gcc = (const struct gcc_taskloop *)taskloop;
    if (gcc->copy)
        gcc->copy(data, gcc->data);
    else
        fj_task_fill(data, gcc->data, taskloop->task.size);
}

static void set_bounds(const struct fjomp_taskloop *taskloop, void *data, uint64_t first,
                       uint64_t end)
{
    const struct fjomp_loop *loop = &((const struct gcc_taskloop *)taskloop)->loop;
    uint64_t from = loop->start + first * loop->step, to = fjomp_loop_value(loop, end);
    ((struct head *)data)->from = from;
    ((struct head *)data)->to = to;
}

static enum fjomp_division division(unsigned flags)
{
    if (!(flags & GCC_TASK_GRAINSIZE))
        return FJOMP_NUM_TASKS;
    return flags & GCC_TASK_STRICT ? FJOMP_STRICT_GRAINSIZE : FJOMP_GRAINSIZE;
}

/* Apart from `run`, so that its temporaries have left the stack when a taskloop recurses. */
static FJ_NOINLINE void describe(struct gcc_taskloop *gcc, void (*fn)(void *), long size,
                                 long alignment, unsigned flags, uint64_t amount)
{
    gcc->taskloop = (struct fjomp_taskloop){
        .task = gcc_task(fn, gcc->copy, size, alignment, flags),
        .iterations = gcc->loop.count,
        .division = division(flags),
        .amount = amount,
        .ends_group = !(flags & GCC_TASK_NOGROUP),
        .copy = copy_data,
        .set_bounds = set_bounds,
        .reusable = gcc->copy ? NULL : gcc->data,
    };
    gcc->taskloop.task.undeferred = !(flags & GCC_TASK_IF);
}

static void run(struct gcc_taskloop *gcc, unsigned flags, int priority)
{
    struct fjomp_member *member = fjomp_member();
    bool has_group = gcc->taskloop.ends_group;
    uintptr_t *reductions =
        has_group && (flags & GCC_TASK_REDUCTION) ? ((struct head *)gcc->data)->reductions : NULL;
    if (gcc->loop.count == 0 ||
        fjomp_is_cancelled(member, has_group ? FJOMP_CANCEL_PARALLEL : FJOMP_CANCEL_TASKGROUP)) {
        if (reductions)
            gcc_reductions_skip(reductions);
        return;
    }
    gcc->taskloop.task.priority = fjomp_task_priority(member, priority);
    if (has_group)
        fjomp_group_begin(member, true);
    if (reductions)
        fjomp_reductions_join_group(member, gcc_reductions(reductions));
    fjomp_taskloop_run(member, &gcc->taskloop);
    if (has_group)
        fjomp_group_end(member);
}

void GOMP_taskloop(void (*fn)(void *), void *data, void (*copy)(void *, void *), long size,
                   long alignment, unsigned flags, unsigned long tasks, int priority, long start,
                   long end, long step)
{
    FJOMP_ENTRY();
    struct gcc_taskloop gcc = {.loop = fjomp_loop_signed(start, end, step), data, copy};
    describe(&gcc, fn, size, alignment, flags, tasks);
    run(&gcc, flags, priority);
}

void GOMP_taskloop_ull(void (*fn)(void *), void *data, void (*copy)(void *, void *), long size,
                       long alignment, unsigned flags, unsigned long tasks, int priority,
                       unsigned long long start, unsigned long long end, unsigned long long step)
{
    FJOMP_ENTRY();
    struct gcc_taskloop gcc = {
        .loop = fjomp_loop_unsigned(flags & GCC_TASK_UP, start, end, step), data, copy};
    describe(&gcc, fn, size, alignment, flags, tasks);
    run(&gcc, flags, priority);
}
