/* Worksharing loops. */
#include "tests/proof/torture/torture.h"

/* Runs the statements for each i below COUNT, in a loop with CLAUSES. */
#define LOOP(type, count, clauses, ...)        \
    PRAGMA(omp for clauses)                    \
    for (type i = 0; i < (type)(count); i++) { \
        __VA_ARGS__;                           \
    }                                          \
    break

#define ANY_LOOP(scope, count, chunk, clauses, ...)                                     \
    switch (below(scope, 7)) {                                                          \
    case 0:                                                                             \
        LOOP(int, count, schedule(static) clauses, __VA_ARGS__);                        \
    case 1:                                                                             \
        LOOP(long, count, schedule(static, chunk) clauses, __VA_ARGS__);                \
    case 2:                                                                             \
        LOOP(int, count, schedule(dynamic) clauses, __VA_ARGS__);                       \
    case 3:                                                                             \
        LOOP(size_t, count, schedule(monotonic : dynamic, chunk) clauses, __VA_ARGS__); \
    case 4:                                                                             \
        LOOP(long, count, schedule(guided) clauses, __VA_ARGS__);                       \
    case 5:                                                                             \
        LOOP(size_t, count, schedule(guided, chunk) clauses, __VA_ARGS__);              \
    default:                                                                            \
        LOOP(int, count, schedule(runtime) clauses, __VA_ARGS__);                       \
    }

/* With nothing to hold them back, some threads get many loops ahead of others. */
void nowait_loops(struct scope *scope)
{
    uint64_t sum = 0;
    for (int left = 1 + below(scope, one_in(scope, 2) ? 100 : 8); left > 0; left--) {
        size_t count = below(scope, one_in(scope, 40) ? 30000 : 40);
        int chunk = 1 + below(scope, 7);
        uint64_t name = roll(scope);
        dawdle(mix(name + THREAD));
        ANY_LOOP(scope, count, chunk, nowait, sum += mix(name + i));
        if (one_in(scope, 4)) {
#pragma omp single nowait
            sum += name;
        }
    }
    pour(scope->sink, sum);
}

static void append_in_order(uint64_t *result, uint64_t value)
{
    dawdle(value);
    if (value % 5 != 0) {
#pragma omp ordered
        *result = mix(*result) + value;
    }
}

uint64_t ordered_loop(struct scope *scope, uint64_t *shared)
{
    size_t count = below(scope, 150);
    int chunk = 1 + below(scope, 7);
    ANY_LOOP(scope, count, chunk, ordered, append_in_order(shared, mix(scope->dice + i)));
    return *shared;
}

/* A wavefront over a grid whose first row and column stay zero. */
uint64_t doacross_loop(struct scope *scope, uint64_t *shared)
{
    int columns = 2 + below(scope, 7), rows = 2 + below(scope, SHARED_WORDS / columns - 1);
    OPENMP(omp_set_schedule(omp_sched_static + scope->dice % 3, 1 + (int)(scope->dice % 4)));
#pragma omp for ordered(2) schedule(runtime)
    for (int i = 1; i < rows; i++)
        for (int j = 1; j < columns; j++) {
            uint64_t *cell = &shared[i * columns + j];
#pragma omp ordered depend(sink : i - 1, j) depend(sink : i, j - 1)
            *cell = mix(cell[-1] + scope->dice) + cell[-columns];
            dawdle(*cell);
#pragma omp ordered depend(source)
        }
    OPENMP(omp_set_schedule(omp_sched_dynamic, scope->setting));
    return shared[rows * columns - 1];
}

/* Chunks too short to be worth a claim each, among which a few hold their thread up. */
void tiny_chunks(struct scope *scope)
{
    uint64_t sum = 0;
    for (int left = 1 + below(scope, 6); left > 0; left--) {
        int count = below(scope, 20000), slow_odds = 64 << below(scope, 8), last = -1;
        uint64_t name = roll(scope);
#pragma omp for schedule(dynamic) nowait
        for (int i = 0; i < count; i++) {
            uint64_t value = mix(name + i);
            EXPECT(i > last || BY_CLANG); /* whose loop is nonmonotonic */
            last = i;
            sum += value;
            if (value % slow_odds == 0)
                dawdle(value >> 32 << 3);
        }
    }
    pour(scope->sink, sum);
}
