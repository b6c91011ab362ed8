/* Graphs of dependent tasks. Each checksum changes if a dependence is broken. */
#define GROUP "depend"
#include "bench/kernels/openmp.h"

enum { CELLS = 64 };

static struct cell {
    _Alignas(64) uint64_t value;
} cells[CELLS], spare[CELLS];

static void update(struct cell *cell, long steps, uint64_t input)
{
    cell->value = spin(steps, cell->value + input);
}

static void run_graph(void (*add_tasks)(long round), long rounds)
{
#pragma omp parallel
#pragma omp single
    for (long round = 0; round < rounds; round++)
        add_tasks(round);
    tally_bytes(cells, sizeof cells);
}

/* Opens the definition of a function that adds one round of tasks to the graph. */
#define GRAPH(name, rounds, summary)    \
    static void add_##name(long round); \
    KERNEL(name, rounds, summary)       \
    {                                   \
        run_graph(add_##name, size);    \
    }                                   \
    static void add_##name(long round)

GRAPH(chain, 80000, "one chain of tiny tasks")
{
#pragma omp task depend(inout : cells[0])
    update(cells, 10, round);
}

GRAPH(chains, 1000, "64 independent chains of 200 ns tasks")
{
    for (int i = 0; i < CELLS; i++) {
#pragma omp task depend(inout : cells[i])
        update(&cells[i], 200, round + i);
    }
}

GRAPH(readers, 600, "one writer, then 63 readers")
{
#pragma omp task depend(inout : cells[0])
    update(cells, 200, round);
    for (int i = 1; i < CELLS; i++) {
#pragma omp task depend(in : cells[0])
        work(200, cells[0].value + i);
    }
}

GRAPH(gather, 800, "63 writers, then one task that names them all with an iterator")
{
    for (int i = 1; i < CELLS; i++) {
#pragma omp task depend(inout : cells[i])
        update(&cells[i], 200, round + i);
    }
#pragma omp task depend(iterator(j = 1 : CELLS), in : cells[j]) depend(inout : cells[0])
    for (int i = 1; i < CELLS; i++)
        update(cells, 1, cells[i].value);
}

GRAPH(random, 50000, "500 ns tasks that read two random cells and update a third")
{
    uint64_t choice = mix(round);
    struct cell *first = &cells[choice % CELLS], *second = &cells[(choice >> 8) % CELLS];
    struct cell *target = &cells[(choice >> 16) % CELLS];
#pragma omp task depend(in : first[0], second[0]) depend(inout : target[0])
    update(target, 500, first->value ^ 3 * second->value);
}

GRAPH(stencil, 250, "a stencil of 1 µs tasks and a copy back, from two constructs")
{
    for (int i = 1; i < CELLS - 1; i++) {
#pragma omp task depend(in : cells[i - 1], cells[i], cells[i + 1]) depend(out : spare[i])
        spare[i].value = spin(1000, cells[i - 1].value + 3 * cells[i + 1].value + cells[i].value);
    }
    for (int i = 1; i < CELLS - 1; i++) {
#pragma omp task depend(in : spare[i]) depend(out : cells[i])
        cells[i].value = spare[i].value + round;
    }
}

GRAPH(pipeline, 8000, "tiny ordered reads and writes around 5 µs tasks, from three constructs")
{
    struct cell *buffer = &spare[round % CELLS];
#pragma omp task depend(inout : cells[0]) depend(out : buffer[0])
    {
        update(&cells[0], 20, round);
        *buffer = cells[0];
    }
#pragma omp task depend(inout : buffer[0])
    update(buffer, 5000, 0);
#pragma omp task depend(in : buffer[0]) depend(inout : cells[1])
    update(&cells[1], 20, buffer->value);
}

GRAPH(mutexinoutset, 1200, "sets of 8 exclusive updates on 4 cells, then a reader of each")
{
    for (int i = 0; i < 32; i++) {
#pragma omp task depend(mutexinoutset : cells[i % 4])
        cells[i % 4].value += spin(100, round + i);
    }
    for (int i = 0; i < 4; i++) {
#pragma omp task depend(in : cells[i])
        tally(mix(cells[i].value));
    }
}

GRAPH(taskwait, 30000, "two tasks, then taskwait depend on one of them")
{
    for (int i = 0; i < 2; i++) {
#pragma omp task depend(inout : cells[i])
        update(&cells[i], 200, round + i);
    }
#pragma omp taskwait depend(in : cells[0])
    tally(cells[0].value);
}

GRAPH(depobj, 60000, "eight chains named by depend objects")
{
    struct cell *cell = &cells[round % 8];
    __attribute__((unused)) omp_depend_t object;
#pragma omp depobj(object) depend(inout : cell[0])
#pragma omp task depend(depobj : object)
    update(cell, 200, round);
#pragma omp depobj(object) destroy
}

GRAPH(nested, 5000, "tasks that each run a graph of their own")
{
#pragma omp task
    {
        struct cell own[4] = {{0}};
        for (int i = 0; i < 32; i++) {
#pragma omp task shared(own) depend(inout : own[i % 4])
            update(&own[i % 4], 200, round + i);
        }
#pragma omp taskwait
        tally_bytes(own, sizeof own);
    }
}

KERNEL(wavefront, 400, "a wavefront of 300 ns tasks, each with an address of its own")
{
    enum { WIDTH = 128 };
    uint64_t(*grid)[WIDTH + 1] = allocate(size + 1, sizeof *grid);
    start_clock();
#pragma omp parallel
#pragma omp single
    for (long i = 1; i <= size; i++) {
        for (long j = 1; j <= WIDTH; j++) {
#pragma omp task depend(in : grid[i - 1][j], grid[i][j - 1]) depend(out : grid[i][j])
            grid[i][j] = spin(300, grid[i - 1][j] + 3 * grid[i][j - 1]);
        }
    }
    tally(grid[size][WIDTH]);
    free(grid);
}
