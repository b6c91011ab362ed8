/* Pieces made of tasks without dependences. */
#include "tests/proof/torture/torture.h"

enum { MOST_CHILDREN = 12, LOCKS = 3, NUMEROUS = 1024, LARGER_AMONG_TINY = 16 };

/* The result goes to *RESULT, or to the sink if that is NULL. */
static void spawn(struct scope child, piece *body, uint64_t *result)
{
    bool deferred = !one_in(&child, 8), final = one_in(&child, 24);
    int priority = one_in(&child, 2) ? below(&child, 4) : 0;
    child.final |= final;
#pragma omp task if (deferred) final(final) priority(priority)
    {
        uint64_t value = as_task(child, body);
        if (result)
            *result = value;
        else
            pour(child.sink, value);
    }
}

uint64_t fork_and_join(struct scope *scope)
{
    uint64_t results[MOST_CHILDREN] = {0}, result = 0;
    int children = 1 + below(scope, one_in(scope, 3) ? MOST_CHILDREN : 3);
    for (int i = 0; i < children; i++)
        spawn(part_of(scope, i, children), work, &results[i]);
    dawdle(roll(scope));
#pragma omp taskwait
    for (int i = 0; i < children; i++)
        result = mix(result) + results[i];
    return result;
}

uint64_t fire_and_forget(struct scope *scope)
{
    int children = 1 + below(scope, 5);
    for (int i = 0; i < children; i++)
        spawn(part_of(scope, i, children), work, NULL);
    return roll(scope);
}

uint64_t group(struct scope *scope)
{
    uint64_t sink = 0, result;
    struct scope inner = part_of(scope, 0, 1);
    inner.sink = &sink;
#pragma omp taskgroup
    result = work(&inner);
    return result + mix(sink);
}

/* LOOP is the task's own copy, which its first iteration finds as MAKER left it. */
static uint64_t iteration(struct scope *loop, const struct ancestor *maker, int number, int count)
{
    if (loop->task == maker)
        begin_child(loop);
    return within_task(part_of(loop, number, count), work);
}

uint64_t task_loop(struct scope *scope)
{
    uint64_t sink = 0, sum = 0;
    int count = below(scope, scope->budget), size = 1 + below(scope, 9), kind = below(scope, 3);
    struct scope loop = *scope;
    const struct ancestor *maker = scope->task;
    if (kind == 0) {
#pragma omp taskloop nogroup num_tasks(size) firstprivate(loop)
        for (int i = 0; i < count; i++)
            pour(loop.sink, iteration(&loop, maker, i, count));
        return 0;
    }
    loop.sink = &sink;
    if (kind == 1) {
#pragma omp taskloop grainsize(size) priority(size % 3) firstprivate(loop)
        for (unsigned long long i = count; i > 0; i--)
            pour(loop.sink, iteration(&loop, maker, (int)i, count));
    } else {
#pragma omp taskloop reduction(+ : sum) if (size > 1) firstprivate(loop)
        for (int i = 0; i < count; i++) {
            uint64_t value = iteration(&loop, maker, i, count);
            sum += value;
        }
    }
    return sum + mix(sink);
}

uint64_t task_reduction(struct scope *scope)
{
    uint64_t sink = 0, sum = 0;
    int children = 1 + below(scope, MOST_CHILDREN);
#pragma omp taskgroup task_reduction(+ : sum)
    for (int i = 0; i < children; i++) {
        struct scope child = part_of(scope, i, children);
        child.sink = &sink;
#pragma omp task in_reduction(+ : sum)
        {
            uint64_t value = as_task(child, work);
            sum += value;
        }
    }
    return sum + mix(sink);
}

/* Among many tiny tasks a few go on to something larger. */
static uint64_t tiny(const struct scope *scope, int number, int count)
{
    uint64_t value = mix(scope->dice + number);
    if (count >= NUMEROUS && value < UINT64_MAX / count * LARGER_AMONG_TINY)
        return as_task(part_of(scope, number, 2 * LARGER_AMONG_TINY), work);
    return value;
}

static uint64_t branch(const struct scope *scope, int number, int first_leaf)
{
    uint64_t left = 0, right = 0;
    check_may_start(scope->task);
    if (number >= first_leaf)
        return tiny(scope, number, first_leaf);
#pragma omp task shared(left)
    left = branch(scope, 2 * number, first_leaf);
#pragma omp task shared(right)
    right = branch(scope, 2 * number + 1, first_leaf);
#pragma omp taskwait
    return mix(left) + right;
}

uint64_t tiny_tree(struct scope *scope)
{
    return branch(scope, 1, NUMEROUS * (1 + below(scope, 8)));
}

/* More siblings than a maker may have pending. */
uint64_t flood(struct scope *scope)
{
    int count = 4500 + below(scope, 4000);
    uint64_t *results = calloc(count, sizeof *results), result = 0;
    for (int i = 0; i < count; i++) {
#pragma omp task
        results[i] = tiny(scope, i, count);
    }
#pragma omp taskwait
    for (int i = 0; i < count; i++)
        result = mix(result) + results[i];
    free(results);
    return result;
}

/* The work begins when so many slow tasks are outstanding that new ones may run at once. */
uint64_t past_mark(struct scope *scope)
{
    struct scope inner = part_of(scope, 0, 1);
    for (int i = 0; i < 100 * THREADS && i < 8000; i++) {
#pragma omp task
        OPENMP(compute_for(3e-6));
    }
    return work(&inner);
}

static uint64_t link_of_chain(struct scope *scope)
{
    uint64_t result = 0;
    struct scope next = part_of(scope, 0, 1);
    if (scope->budget == 0)
        return work(scope);
    if (one_in(scope, 32)) {
        spawn(next, link_of_chain, &result);
#pragma omp taskwait
    } else {
#pragma omp task
        pour(next.sink, as_task(next, link_of_chain));
    }
    return result + roll(scope);
}

/* Each task starts the next, and most end before it. */
uint64_t chain(struct scope *scope)
{
    struct scope first = part_of(scope, 0, 1);
    first.budget = 60 + below(scope, 150);
    return link_of_chain(&first);
}

/* The holder waits for children, while tasks that want the lock are queued all around. */
static uint64_t hold(struct scope *scope, int *holders)
{
    int leaves = one_in(scope, 4) ? 4 : 1;
    ++*holders;
    dawdle(roll(scope));
    uint64_t result = branch(scope, 1, leaves);
    EXPECT(*holders == 1);
    --*holders;
    return result;
}

static omp_lock_t lock;
static omp_nest_lock_t nest_lock;

__attribute__((constructor)) static void make_locks(void)
{
    OPENMP(omp_init_lock(&lock); omp_init_nest_lock(&nest_lock));
}

__attribute__((destructor)) static void destroy_locks(void)
{
    OPENMP(omp_destroy_lock(&lock); omp_destroy_nest_lock(&nest_lock));
}

static uint64_t take_lock(struct scope *scope)
{
    static int holders[LOCKS];
    uint64_t result;
    int kind = below(scope, LOCKS);
#ifndef _OPENMP
    int unshared = 0; /* application threads run at once here too, and nothing locks */
    result = hold(scope, &unshared);
#else
    if (kind == 0) {
#pragma omp critical(torture)
        result = hold(scope, &holders[kind]);
    } else if (kind == 1) {
        if (!omp_test_lock(&lock))
            omp_set_lock(&lock);
        result = hold(scope, &holders[kind]);
        omp_unset_lock(&lock);
    } else {
        omp_set_nest_lock(&nest_lock);
        EXPECT(omp_test_nest_lock(&nest_lock) == 2);
        omp_unset_nest_lock(&nest_lock);
        result = hold(scope, &holders[kind]);
        omp_unset_nest_lock(&nest_lock);
    }
#endif
    return result;
}

/* In a task of its own, so that its taskwait waits for no earlier child that wants the lock. */
uint64_t under_lock(struct scope *scope)
{
    uint64_t result = 0;
#pragma omp task if (0) shared(result)
    result = as_task(*scope, take_lock);
    return result;
}

uint64_t cancelled_group(struct scope *scope)
{
    int count = 1 + below(scope, 40), wanted = below(scope, count), started = 0, ended = 0;
    uint64_t found = 0;
    bool ran_after = false;
#pragma omp taskgroup
    for (int i = 0; i < count; i++) {
        if (i == wanted) {
#pragma omp task shared(found) depend(out : found)
            {
                found = mix(scope->dice);
#pragma omp cancel taskgroup
            }
#pragma omp task shared(ran_after) depend(in : found)
            ran_after = true;
        }
#pragma omp task shared(started, ended)
        {
            BUMP(started);
            dawdle(branch(scope, 1, 1 << i % 4) + i);
            BUMP(ended);
        }
    }
    EXPECT(started == ended);
    /* As on libgomp, a team of one with a full queue runs the successor all the same. */
    EXPECT(omp_get_cancellation() ? !ran_after || THREADS == 1 : ran_after);
    EXPECT(started == count || omp_get_cancellation());
    return found;
}
