/* A team of one, beyond what the random programs of same_order.sh reach. */
// test-env: OMP_MAX_TASK_PRIORITY=1000000
#include "tests/tasks/spawn.h"

#include <sys/resource.h>

#define ALONE _Pragma("omp parallel num_threads(1)")

static void count_if_deferred(void *count)
{
    *(int *)count += !running_at_once;
}

TEST(the_mark_is_exact_in_every_region)
{
    for (int tasks = 1; tasks < 3 * MARK; tasks++) {
        int deferred = 0;
        ALONE
        for (int i = 0; i < tasks; i++)
            spawn(count_if_deferred, &deferred);
        CHECK_EQ(deferred, tasks <= MARK ? tasks : MARK + 1);
    }
}

static void descend(void *levels)
{
    CHECK(running_at_once);
    if (--*(int *)levels > 0)
        spawn(descend, levels);
}

TEST(tasks_past_the_mark_nest_deeply_on_the_threads_own_stack)
{
    int levels = 1000;
    ALONE
    {
        for (int i = 0; i <= MARK; i++)
            spawn(do_nothing, NULL);
        spawn(descend, &levels);
        CHECK_EQ(levels, 0);
    }
}

TEST(fulfilling_an_event_releases_successors_there_and_then)
{
    int order = 0, cell = 0;
    omp_event_handle_t event;
    ALONE
    {
#pragma omp task detach(event) depend(out : cell)
        order = 10 * order + 1;
#pragma omp task depend(in : cell)
        order = 10 * order + 3 + cell;
#pragma omp task
        {
#pragma omp task
            order = 10 * order + 2;
            omp_fulfill_event(event);
#pragma omp task
            order = 10 * order + 4;
        }
    }
    CHECK_EQ(order, 1234);
}

enum shape { MANY_PRIORITIES, MANY_WAITS, WAITS_AFTER_READERS, WAITS_AFTER_ENDED_READERS, SHAPES };

/* Leaves TASKS tasks ready, each of which writes its own cell. */
static void fan_out(char *cells, int tasks, bool priorities)
{
#pragma omp task depend(out : cells[tasks])
    cells[tasks] = 1;
    for (int i = 0; i < tasks; i++) {
#pragma omp task depend(in                         \
                        : cells[tasks]) depend(out \
                                               : cells[i]) priority(priorities *(mix(i) % tasks))
        cells[i] = cells[tasks];
    }
    if (!priorities) {
#pragma omp taskwait depend(in : cells[tasks])
    }
}

static void run_shape(enum shape shape, char *cells, int tasks)
{
    if (shape == WAITS_AFTER_ENDED_READERS) {
#pragma omp task
        cells[0] = 1;
#pragma omp taskgroup
        fan_out(cells, tasks, false);
    } else {
        fan_out(cells, tasks, shape == MANY_PRIORITIES);
    }
    for (int i = 0; i < tasks; i++) {
        if (shape == MANY_WAITS) {
#pragma omp taskwait depend(in : cells[i])
            CHECK(cells[i] && (i + 1 == tasks || !cells[i + 1]));
        } else if (shape == WAITS_AFTER_READERS) {
#pragma omp taskwait depend(in : cells[tasks], cells[i])
        } else if (shape == WAITS_AFTER_ENDED_READERS) {
#pragma omp taskwait depend(out : cells[tasks])
        }
    }
}

/* In this thread's own processor time, and the least of several, so that load does not matter. */
static double cost_of(enum shape shape, int tasks)
{
    double least = 1e9;
    for (int i = 0; i < 3; i++) {
        struct timespec start, end;
        char *cells = calloc(tasks + 1, 1);
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
        ALONE
        run_shape(shape, cells, tasks);
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
        CHECK(!memchr(cells, 0, tasks));
        free(cells);
        double cost = (double)(end.tv_sec - start.tv_sec) + (end.tv_nsec - start.tv_nsec) * 1e-9;
        least = cost < least ? cost : least;
    }
    return least;
}

/* With 100 times the tasks, linear growth gives 100 and cache misses, and quadratic gives 10,000.
 */
TEST(large_fan_outs_take_linear_time)
{
    SKIP_IF(tap_sanitized() || tap_emulated(), "the tool has costs of its own");
    for (enum shape shape = 0; shape < SHAPES; shape++)
        CHECK(cost_of(shape, 100 * 400) / cost_of(shape, 400) < 2000);
}

TEST(a_taskgroups_end_under_a_lock_starts_no_outsider)
{
    int inside = 0, ran = 0;
    ALONE
    {
#pragma omp task priority(2)
        ran += !inside;
#pragma omp critical
        {
            inside = 1;
#pragma omp taskgroup
#pragma omp task priority(1)
            ran++;
            inside = 0;
        }
    }
    CHECK_EQ(ran, 2);
}

static long peak_kilobytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

/* Each address has many readers, and is then never named again. */
TEST_ALONE(readers_that_have_ended_are_forgotten, "")
{
    SKIP_IF(tap_sanitized() || tap_emulated(), "the tool keeps freed memory");
    enum { ADDRESSES = 400, READERS = 2100 };
    static int cells[ADDRESSES];
    long before = peak_kilobytes(), sum = 0;
    ALONE
    for (int i = 0; i < ADDRESSES; i++) {
#pragma omp task depend(out : cells[i])
        cells[i] = 1;
        for (int j = 0; j < READERS; j++) {
#pragma omp task depend(in : cells[i])
            sum += cells[i];
        }
#pragma omp taskwait
    }
    CHECK_EQ(sum, ADDRESSES * READERS);
    CHECK(peak_kilobytes() - before < 6 << 10);
}
