/* Choosing a program's next piece, and what every task checks as it starts and ends. */
#include "tests/proof/torture/torture.h"

enum { MOST_TASKS = 1 << 20 };

static struct ancestor ancestors[MOST_TASKS];
static int ancestor_count;

/* NULL while the thread is at a barrier, where it may start any task. */
static __thread const struct ancestor *running;

void forget_ancestors(void)
{
    ancestor_count = 0;
}

const struct ancestor *suspend(const struct ancestor *next)
{
    const struct ancestor *old = running;
    running = next;
    return old;
}

/* A thread that waits in a tied task starts only that task's descendants. But a team of one keeps
 * libgomp's order, in which a higher priority comes first even so. */
void check_may_start(const struct ancestor *parent)
{
    OPENMP(if (THREADS == 1 && omp_get_max_task_priority() > 0) return );
    while (running && parent && parent->depth > running->depth)
        parent = parent->parent;
    EXPECT(!running || parent == running);
}

static void check_settings(const struct scope *scope)
{
    omp_sched_t kind;
    int chunk = 0;
    OPENMP(omp_get_schedule(&kind, &chunk));
    EXPECT(chunk == scope->setting);
    EXPECT(omp_get_level() == scope->level);
    EXPECT(!omp_in_final() == !scope->final);
}

void begin_child(struct scope *scope)
{
    int number = BUMP(ancestor_count);
    if (number >= MOST_TASKS)
        fail("a smaller program", __FILE__, __LINE__);
    check_may_start(scope->task);
    ancestors[number] = (struct ancestor){scope->task, scope->task->depth + 1};
    scope->task = &ancestors[number];
}

uint64_t within_task(struct scope scope, piece *body)
{
    int thread = THREAD;
    const struct ancestor *outer = suspend(scope.task);
    check_settings(&scope);
    uint64_t result = body(&scope);
    check_settings(&scope);
    EXPECT(THREAD == thread);
    suspend(outer);
    return result;
}

uint64_t as_task(struct scope scope, piece *body)
{
    begin_child(&scope);
    return within_task(scope, body);
}

/* Now and then stays long enough for the other threads to run dry and fall asleep. */
void dawdle(uint64_t dice)
{
#ifdef _OPENMP
    if (dice % 4096 == 0)
        nap(4);
    else if (dice % 128 == 0)
        usleep(1);
    else if (dice % 32 == 0)
        sched_yield();
    else if (dice % 8 == 0)
        compute_for(2e-6);
#endif
}

static uint64_t leaf(struct scope *scope)
{
    dawdle(roll(scope));
    return roll(scope);
}

static uint64_t with_own_setting(struct scope *scope)
{
    struct scope inner = part_of(scope, 0, 1);
    inner.setting = 1 + below(scope, 9);
    OPENMP(omp_set_schedule(omp_sched_guided, inner.setting));
    uint64_t result = work(&inner);
    check_settings(&inner);
    OPENMP(omp_set_schedule(omp_sched_dynamic, scope->setting));
    return result;
}

static uint64_t one_after_another(struct scope *scope)
{
    struct scope first = part_of(scope, 0, 2), second = part_of(scope, 1, 2);
    uint64_t result = mix(work(&first));
    if (one_in(scope, 2)) {
#pragma omp taskyield
    }
    return result + work(&second);
}

static const struct {
    piece *run;
    int weight, least_budget;
} pieces[] = {
    {leaf, 2, 0},       {under_lock, 2, 0},        {fork_and_join, 8, 2},
    {detached, 3, 2},   {fire_and_forget, 6, 2},   {group, 4, 2},
    {task_loop, 3, 4},  {one_after_another, 6, 2}, {with_own_setting, 2, 2},
    {graph, 6, 6},      {task_reduction, 2, 4},    {cancelled_group, 1, 8},
    {region, 2, 16},    {cancelled_region, 1, 32}, {chain, 3, 32},
    {past_mark, 2, 50}, {tiny_tree, 6, 100},       {flood, 4, 100},
};

uint64_t work(struct scope *scope)
{
    piece *chosen = leaf;
    for (int i = 0, total = 0; i < COUNT_OF(pieces); i++)
        if (scope->budget >= pieces[i].least_budget &&
            below(scope, total += pieces[i].weight) < pieces[i].weight)
            chosen = pieces[i].run;
    return chosen(scope);
}
