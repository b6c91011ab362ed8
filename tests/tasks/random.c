/* Seeded random task trees and dependence graphs give their serial result. */
// test-env: OMP_MAX_TASK_PRIORITY=0
// test-env: OMP_MAX_TASK_PRIORITY=3
#include "tests/harness/helpers.h"

enum { WIDEST = 5, CELLS = 64, USES = 3 };

static bool serial; /* makes every task undeferred */

static void dawdle(uint64_t dice)
{
    if (!serial && dice % 512 == 0)
        sched_yield();
}

/* Children that are waited for feed the result, and those left running feed `strays`. */
static uint64_t tree(uint64_t seed, int budget, uint64_t *strays)
{
    uint64_t state = mix(seed), results[WIDEST] = {0}, own_strays = 0;
    int children = budget > 1 ? 1 + random_below(&state, WIDEST) : 0;
    int way = random_below(&state, 4);
    dawdle(state);
    if (way == 0) {
#pragma omp taskgroup
#pragma omp taskloop nogroup grainsize(1) shared(results, own_strays) if (!serial)
        for (int i = 0; i < children; i++)
            results[i] = tree(state + i, (budget - 1) / children, &own_strays);
    }
    for (int i = 0, left = budget - 1; way != 0 && i < children; i++) {
        int share = i + 1 == children ? left : random_below(&state, left + 1);
        int dice = random_below(&state, 64);
        left -= share;
#pragma omp task shared(results) if (!serial && dice > 5) final(dice == 6 && share < 50) \
    priority(dice % 4)
        {
            uint64_t result = tree(state + i, share, strays);
            if (way == 1)
                __atomic_fetch_add(strays, result, __ATOMIC_RELAXED);
            else
                results[i] = result;
        }
    }
    if (way > 1) {
#pragma omp taskwait
    }
    uint64_t result = seed + own_strays;
    for (int i = 0; i < children; i++)
        result = mix(result) + results[i];
    return result;
}

static uint64_t run_tree(uint64_t seed)
{
    uint64_t result = 0, strays = 0;
#pragma omp parallel if (!serial)
#pragma omp single
    result = tree(seed, 6000, &strays);
    return result + strays;
}

struct node {
    int reads, writes, read[USES], written[USES];
    uint64_t dice;
};

static struct node random_node(uint64_t *state, int cells)
{
    struct node node;
    node.reads = random_below(state, USES + 1);
    node.writes = random_below(state, 3) ? random_below(state, USES + 1) : 0;
    for (int i = 0; i < USES; i++) {
        node.read[i] = random_below(state, cells);
        node.written[i] = random_below(state, cells);
    }
    node.dice = mix(++*state);
    return node;
}

static void apply(const struct node *node, uint64_t *cells, uint64_t *seen)
{
    uint64_t value = node->dice;
    for (int i = 0; i < node->reads; i++)
        value = mix(value + cells[node->read[i]]);
    dawdle(node->dice >> 8);
    for (int i = 0; i < node->writes; i++)
        cells[node->written[i]] = mix(cells[node->written[i]] + value);
    __atomic_fetch_add(seen, value, __ATOMIC_RELAXED);
}

#define USING(kind)                                               \
    depend(iterator(r = 0                                         \
                    : node.reads),                                \
           in                                                     \
           : cells[node.read[r]]) depend(iterator(w = 0           \
                                                  : node.writes), \
                                         kind                     \
                                         : cells[node.written[w]])

static void submit(struct node node, uint64_t *cells, uint64_t *seen)
{
    unsigned way = node.dice % 128;
    omp_event_handle_t event = 0;
    if (way == 0) {
#pragma omp taskwait USING(inout)
        apply(&node, cells, seen);
    } else if (way < 3) {
#pragma omp task USING(inout) detach(event)
        {
            apply(&node, cells, seen);
            omp_fulfill_event(event);
        }
    } else if (way < 20) {
#pragma omp task USING(mutexinoutset)
        apply(&node, cells, seen);
    } else {
#pragma omp task USING(inout) if (way != 20) priority(way % 4)
        apply(&node, cells, seen);
    }
}

static uint64_t graph(uint64_t seed)
{
    uint64_t state = mix(seed), cells[CELLS] = {0}, result = 0;
    int used = 1 + random_below(&state, CELLS);
    for (int i = 0; i < 2000; i++) {
        struct node node = random_node(&state, used);
        (serial ? apply(&node, cells, &result) : submit(node, cells, &result));
    }
#pragma omp taskwait
    for (int i = 0; i < used; i++)
        result = mix(result + cells[i]);
    return result;
}

static uint64_t run_graphs(uint64_t seed)
{
    uint64_t results[2];
#pragma omp parallel if (!serial)
#pragma omp single
    {
#pragma omp task
        results[0] = graph(2 * seed);
        results[1] = graph(2 * seed + 1);
    }
    return results[0] + mix(results[1]);
}

static void compare_with_serial(uint64_t (*run)(uint64_t))
{
    for (int i = 0; i < tap_size(5, 200); i++) {
        int seed = 1000 * tap_threads + i;
        serial = true;
        uint64_t want = run(seed);
        serial = false;
        if (!CHECK(run(seed) == want))
            printf("# seed %d\n", seed);
    }
}

TEST_TEAMS(random_trees)
{
    compare_with_serial(run_tree);
}

TEST_TEAMS(random_graphs)
{
    compare_with_serial(run_graphs);
}
