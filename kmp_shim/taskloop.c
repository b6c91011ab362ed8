/* The taskloop construct. The compiler fills one task, as the pattern for those that will run. */
#include "omp/taskloop.h"

#include "kmp_shim/abi.h"
#include "kmp_shim/tasks.h"
#include "omp/taskgroup.h"

#include <string.h>

enum { NO_CLAUSE, GRAINSIZE, NUM_TASKS };

/* Constructs a task's private variables, and tells it whether it has the last iteration. */
typedef void duplicator(struct fjkmp_task *task, struct fjkmp_task *pattern, int32_t is_last);

struct taskloop {
    struct fjomp_taskloop loop;
    struct fjkmp_task *pattern;
    size_t offset;                 /* of a task in the engine's data */
    const uint64_t *lower, *upper; /* in the pattern */
    int64_t step;
    duplicator *duplicate; /* or NULL */
};

/* The place in a task's DATA that corresponds to ADDRESS in the pattern. */
static void *translate(const struct taskloop *taskloop, void *data, const void *address)
{
    return (char *)data + taskloop->offset + ((const char *)address - (char *)taskloop->pattern);
}

static void copy(const struct fjomp_taskloop *loop, void *data)
{
    const struct taskloop *taskloop = (const struct taskloop *)loop;
    struct fjkmp_task *task = translate(taskloop, data, taskloop->pattern);
    memcpy(data, (char *)taskloop->pattern - taskloop->offset, loop->task.size);
    task->shared = translate(taskloop, data, taskloop->pattern->shared);
}

static void set_bounds(const struct fjomp_taskloop *loop, void *data, uint64_t first, uint64_t end)
{
    const struct taskloop *taskloop = (const struct taskloop *)loop;
    uint64_t *lower = translate(taskloop, data, taskloop->lower);
    uint64_t *upper = translate(taskloop, data, taskloop->upper);
    *lower = *taskloop->lower + first * taskloop->step;
    *upper = *taskloop->lower + (end - 1) * taskloop->step;
    if (taskloop->duplicate)
        taskloop->duplicate(translate(taskloop, data, taskloop->pattern), taskloop->pattern,
                            end == loop->iterations);
}

/* The new pattern follows the record. */
static void keep(void *to, void *from)
{
    const struct taskloop *original = from;
    struct taskloop *kept = to;
    void *data = (void *)fj_round_up((uintptr_t)(kept + 1), original->offset);
    *kept = *original;
    copy(&original->loop, data);
    kept->pattern = translate(original, data, original->pattern);
    kept->lower = translate(original, data, original->lower);
    kept->upper = translate(original, data, original->upper);
}

/* The bounds may be signed or not, so a distance that looks negative means an empty loop. */
static uint64_t count_iterations(uint64_t lower, uint64_t upper, int64_t step)
{
    int64_t distance = (int64_t)(step > 0 ? upper - lower : lower - upper);
    return distance < 0 || step == 0 ? 0
                                     : distance / (step > 0 ? (uint64_t)step : -(uint64_t)step) + 1;
}

#define TASKLOOP_PARAMETERS                                                         \
    FJKMP_CALLER, struct fjkmp_task *pattern, int if_clause, const uint64_t *lower, \
        const uint64_t *upper, int64_t step, int nogroup, int clause, uint64_t amount

FJ_INLINE void run(TASKLOOP_PARAMETERS, bool strict, duplicator *duplicate)
{
    FJOMP_ENTRY();
    struct fjomp_member *member = fjomp_member();
    struct taskloop taskloop = {
        .loop =
            {
                .task = fjkmp_describe(member, pattern),
                .iterations = count_iterations(*lower, *upper, step),
                .division = clause != GRAINSIZE ? FJOMP_NUM_TASKS
                            : strict            ? FJOMP_STRICT_GRAINSIZE
                                                : FJOMP_GRAINSIZE,
                .amount = clause == NO_CLAUSE ? FJOMP_LIBOMP_TASKS_PER_MEMBER *
                                                    (uint64_t)fjomp_team_size(member->team)
                                              : amount,
                .ends_group = !nogroup,
                .copy = copy,
                .set_bounds = set_bounds,
                .keep = keep,
            },
        .pattern = pattern,
        .offset = fjkmp_task_offset(fjkmp_header_of(pattern)->flags),
        .lower = lower,
        .upper = upper,
        .step = step,
        .duplicate = duplicate,
    };
    taskloop.loop.kept_size = sizeof taskloop + taskloop.offset + taskloop.loop.task.size;
    taskloop.loop.task.undeferred = !if_clause;
    if (!fjomp_listening())
        taskloop.loop.task.construct = NULL; /* which spares each task a wrapper */
    if (!nogroup)
        fjomp_group_begin(member, true);
    if (taskloop.loop.iterations > 0)
        fjomp_taskloop_run(member, &taskloop.loop);
    fjkmp_task_drop(member, pattern);
    if (!nogroup)
        fjomp_group_end(member);
}

FJ_EXPORT void __kmpc_taskloop(TASKLOOP_PARAMETERS, duplicator *duplicate)
{
    run(location, thread, pattern, if_clause, lower, upper, step, nogroup, clause, amount, false,
        duplicate);
}

FJ_EXPORT void __kmpc_taskloop_5(TASKLOOP_PARAMETERS, int strict, duplicator *duplicate)
{
    run(location, thread, pattern, if_clause, lower, upper, step, nogroup, clause, amount, strict,
        duplicate);
}
