/* The same three shapes at every task length. A kernel's size is its number of tasks, from which
   the driver works out their true length. */
#define GROUP "grain"
#include "bench/kernels/openmp.h"

static void flat(long count, long steps)
{
    for (long i = 0; i < count; i++) {
#pragma omp task
        work(steps, i);
    }
}

static void halve(long first, long count, long steps)
{
    if (count == 1) {
        work(steps, first);
        return;
    }
#pragma omp task
    halve(first, count / 2, steps);
    halve(first + count / 2, count - count / 2, steps);
#pragma omp taskwait
}

static void recursive(long count, long steps)
{
    halve(0, count, steps);
}

/* A ring of cells, each updated from itself and from one that was updated half a lap before. */
static void dependent(long count, long steps)
{
    enum { RING = 1024 };
    static struct {
        _Alignas(64) uint64_t value;
    } ring[RING];
    for (long i = 0; i < count; i++) {
        uint64_t *cell = &ring[i % RING].value, *other = &ring[(i + RING / 2) % RING].value;
#pragma omp task depend(inout : cell[0]) depend(in : other[0])
        {
            *cell = spin(steps, *cell + *other + i);
            tally(*cell);
        }
    }
}

static void produce(void (*shape)(long count, long steps), long count, long steps)
{
#pragma omp parallel
#pragma omp single
    shape(count, steps);
}

/* Short tasks are fewer than their length alone would allow, since libgomp adds much to each. */
#define LENGTH(shape, name, steps)                                                \
    KERNEL(shape##_##name, 60000000 / ((steps) + 500), #shape " tasks of " #name) \
    {                                                                             \
        produce(shape, size, steps);                                              \
    }

#define SHAPE(shape)           \
    LENGTH(shape, 10ns, 10)    \
    LENGTH(shape, 30ns, 30)    \
    LENGTH(shape, 100ns, 100)  \
    LENGTH(shape, 300ns, 300)  \
    LENGTH(shape, 1us, 1000)   \
    LENGTH(shape, 3us, 3000)   \
    LENGTH(shape, 10us, 10000) \
    LENGTH(shape, 100us, 100000)

SHAPE(flat)
SHAPE(recursive)
SHAPE(dependent)
