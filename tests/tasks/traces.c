/* traces FIRST COUNT FEATURE...
 *
 * Runs seeded random task programs on a team of one, each in a process of its own, and prints a
 * line for each: its seed, then the order of its steps, or "fails" if it crashed or hung. A task's
 * shape depends only on its place in the tree, never on when it runs. See same_order.sh. */
#include "tests/harness/helpers.h"

#include <dlfcn.h>
#include <sys/time.h>
#include <sys/wait.h>

enum feature {
    TASKWAIT,
    GROUPS,
    UNDEFERRED, /* if(0) and final */
    DEPEND,
    DEPEND_WAIT,
    PRIORITY,
    TASKLOOP,
    FLOOD, /* more than 64 outstanding tasks */
    BARRIERS,
    NESTED,
    DETACH,
    CANCEL,
    COPIES,   /* tasks with a copy function */
    SETTINGS, /* that tasks change and inherit */
    FLAT,     /* only the implicit task has children */
    FEATURES
};
static const char *const feature_names[FEATURES] = {
    "taskwait", "groups", "undeferred", "depend", "depend-wait", "priority", "taskloop", "flood",
    "barriers", "nested", "detach",     "cancel", "copies",      "settings", "flat"};
static bool has[FEATURES];

enum { CELLS = 6, MOST_STEPS = 8, PATIENCE_SECONDS = 10 };

static char cells[CELLS];

struct task {
    uint64_t dice;
    int budget; /* roughly how many descendants it may have */
    bool in_group;
};

static void record(uint64_t dice)
{
    if (has[SETTINGS])
        dice += (unsigned)(2 * omp_get_max_threads() + omp_in_final());
    printf(" %04x", (unsigned)(mix(dice) & 0xffff));
}

static int below(struct task *task, int bound)
{
    return random_below(&task->dice, bound);
}

static bool uses(struct task *task, enum feature feature, int odds)
{
    return below(task, odds) == 0 && has[feature];
}

static struct task child_of(struct task *task, int budget)
{
    return (struct task){mix(++task->dice), budget, task->in_group};
}

static void run(struct task task);

static void run_and_maybe_cancel(struct task task, int priority)
{
#pragma omp task priority(priority)
    {
        run(task);
#pragma omp cancel taskgroup
    }
}

static void spawn_with_array(struct task task, int length, bool deferred, bool final)
{
#ifdef __clang__ /* which takes no array of variable length here */
    struct task array[101];
#else
    struct task array[length];
#endif
    array[length - 1] = task;
#pragma omp task if (deferred) final(final) firstprivate(array)
    run(array[length - 1]);
}

static void spawn(struct task *parent, int budget)
{
    struct task task = child_of(parent, has[FLAT] ? 0 : budget);
    bool deferred = !uses(parent, UNDEFERRED, 8), final = uses(parent, UNDEFERRED, 16);
    int priority = uses(parent, PRIORITY, 2) ? below(parent, 4) : 0;
    __attribute__((unused)) char *a = &cells[below(parent, CELLS)],
                                 *b = &cells[below(parent, CELLS)];
    omp_event_handle_t event = 0;

#define TASK(...)                                                              \
    PRAGMA(omp task if (deferred) final(final) priority(priority) __VA_ARGS__) \
    run(task);                                                                 \
    break

    if (uses(parent, CANCEL, 30) && task.in_group) {
        run_and_maybe_cancel(task, priority);
    } else if (has[COPIES] && uses(parent, COPIES, 3)) {
        spawn_with_array(task, 1 + 50 * below(parent, 3), deferred, final);
    } else if (uses(parent, DETACH, 8)) {
#pragma omp task detach(event) if (deferred) priority(priority) depend(inout : *a)
        {
            omp_fulfill_event(event);
            run(task);
        }
    } else {
        switch (has[DEPEND] ? below(parent, 9) : below(parent, 2)) {
        case 1:
            TASK(untied);
        case 2:
        case 3:
            TASK(depend(in : *a));
        case 4:
            TASK(depend(out : *a));
        case 5:
            TASK(depend(in : *a) depend(inout : *b));
        case 6:
            TASK(depend(in : *a, *b));
        case 7:
            TASK(depend(out : *a, *b));
        case 8:
            TASK(depend(mutexinoutset : *a) depend(in : *b));
        default:
            TASK();
        }
    }
}

static void spawn_loop(struct task *parent, int budget)
{
    int count = 1 + below(parent, has[FLOOD] && budget > 4 ? 100 : 6), size = 1 + below(parent, 5);
    struct task first = child_of(parent, has[FLAT] ? 0 : budget / count);
    bool deferred = !uses(parent, UNDEFERRED, 8), final = uses(parent, UNDEFERRED, 16);
    int priority = uses(parent, PRIORITY, 2) ? below(parent, 4) : 0;

#define LOOP(...)                                                                  \
    PRAGMA(omp taskloop if (deferred) final(final) priority(priority) __VA_ARGS__) \
    for (int i = 0; i < count; i++)                                                \
        run((struct task){mix(first.dice + i), first.budget, first.in_group});     \
    break

    switch (below(parent, 5)) {
    case 0:
        LOOP(grainsize(size));
    case 1:
        LOOP(num_tasks(25 * size - 24));
    case 2:
        LOOP(nogroup grainsize(size));
    case 3:
        LOOP(nogroup num_tasks(size));
    default:
        LOOP();
    }
}

static void wait_for_dependences(struct task *task)
{
    __attribute__((unused)) char *a = &cells[below(task, CELLS)], *b = &cells[below(task, CELLS)];
    if (below(task, 2)) {
#pragma omp taskwait depend(in : *a)
    } else {
#pragma omp taskwait depend(inout : *a) depend(in : *b)
    }
}

static void run_region(struct task task)
{
    task.in_group = false;
#pragma omp parallel num_threads(1)
    for (int phases = has[BARRIERS] ? 1 + below(&task, 4) : 1, i = 0; i < phases; i++) {
        struct task part = child_of(&task, task.budget / phases);
        switch (has[BARRIERS] ? below(&task, 4) : 0) {
        case 0:
            run(part);
            break;
        case 1:
#pragma omp single
            run(part);
            break;
        case 2:
#pragma omp for schedule(dynamic)
            for (int j = 0; j < 2; j++)
                run(child_of(&part, part.budget / 2));
            break;
        default:
            run(part);
#pragma omp barrier
        }
        record(task.dice);
    }
    record(~task.dice);
}

static void take_step(struct task *task, int budget)
{
    if (uses(task, TASKWAIT, 6)) {
#pragma omp taskwait
    } else if (has[SETTINGS] && uses(task, SETTINGS, 8)) {
        omp_set_num_threads(1 + below(task, 100));
    } else if (uses(task, DEPEND_WAIT, 6)) {
        wait_for_dependences(task);
    } else if (uses(task, GROUPS, 6)) {
        struct task inside = child_of(task, budget);
        inside.in_group = true;
#pragma omp taskgroup
        run(inside);
    } else if (uses(task, TASKLOOP, 6)) {
        spawn_loop(task, budget);
    } else if (uses(task, NESTED, 12)) {
        run_region(child_of(task, budget));
    } else if (uses(task, FLOOD, 4) && budget > 4) {
        for (int count = 20 + below(task, 100), i = 0; i < count; i++)
            spawn(task, below(task, 16) ? 0 : budget / 4);
    } else {
        spawn(task, budget);
    }
}

static void run(struct task task)
{
    record(task.dice);
    int steps = task.budget > 0 ? 1 + below(&task, has[FLAT] ? 2 * task.budget : MOST_STEPS) : 0;
    for (int i = 0; i < steps; i++) {
        take_step(&task, (task.budget - 1) / (has[FLOOD] ? steps : (steps + 1) / 2));
        record(task.dice);
    }
}

static void trace(long seed)
{
    static char buffer[1 << 24]; /* so that a program that dies prints nothing */
    int status;
    if (fork() == 0) {
        setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
        alarm(PATIENCE_SECONDS);
        printf("%ld", seed);
        /* The early seeds are small, and so easy to follow. */
        run_region((struct task){mix(seed), 1 + (int)(seed % 1000 / 4 % 64), false});
        printf("\n");
        fflush(stdout);
        _exit(0);
    }
    if (wait(&status) < 0 || status != 0)
        dprintf(STDOUT_FILENO, "%ld fails\n", seed);
}

int main(int argc, char **argv)
{
    Dl_info runtime;
    if (argc < 3 || !dladdr(dlsym(RTLD_DEFAULT, "GOMP_task"), &runtime))
        return 2;
    dprintf(STDOUT_FILENO, "%s\n", runtime.dli_fname);
    for (int i = 3; i < argc; i++) {
        int feature = 0;
        while (feature < FEATURES && strcmp(argv[i], feature_names[feature]) != 0)
            feature++;
        if (feature == FEATURES)
            return 2;
        has[feature] = true;
    }
    long first = strtol(argv[1], NULL, 10), count = strtol(argv[2], NULL, 10);
    for (long seed = first; seed < first + count; seed++)
        trace(seed);
    return 0;
}
