/* Heap and stack stay bounded, however many tasks there are. */
#include "tests/harness/helpers.h"

static long task_count(void)
{
    return tap_emulated() || tap_sanitized() ? 100000 : tap_size(700000, 100000000);
}

static void check_peak_below(long limit_mb)
{
    long peak_mb = status_number(getpid(), "VmHWM") / 1024;
    if (!tap_emulated() && !tap_sanitized() && !CHECK(peak_mb < limit_mb))
        printf("# the peak was %ld MB\n", peak_mb);
}

/* The usual size has the smaller limit, or a small record for each task would pass. */
static void check_peak(void)
{
    check_peak_below(tap_size(24, 64));
}

/* Tasks that are blocked, or made under a lock, may fill the cap of 32 MB. Their tables add to it.
 */
static void check_peak_at_cap(void)
{
    check_peak_below(64);
}

static long made;

/* Ends once the producer has finished or is being held back. */
static void outlast_the_producer(void)
{
    for (long seen = -1; seen != PEEK(made); nap(20))
        seen = PEEK(made);
}

static void produce(void (*create)(long i, long *done))
{
    long done = 0, started = 0;
#pragma omp parallel
#pragma omp master
    {
#pragma omp task depend(out : done)
        RAISE(started), outlast_the_producer();
        AWAIT(omp_get_num_threads() == 1 || PEEK(started));
        for (long i = 0, count = task_count(); i < count; i++) {
            create(i, &done);
            __atomic_store_n(&made, i, __ATOMIC_RELEASE);
        }
    }
    CHECK_EQ(done, task_count());
}

/* Runs a producer alone, and beside a teammate that is slow to help. */
#define TEST_PRODUCER(name, settings, create, check)           \
    TEST_ALONE(name##_alone, "OMP_NUM_THREADS=1" settings)     \
    {                                                          \
        produce(create);                                       \
        check();                                               \
    }                                                          \
    TEST_ALONE(name##_in_a_pair, "OMP_NUM_THREADS=2" settings) \
    {                                                          \
        produce(create);                                       \
        check();                                               \
    }

static void independent(long i, long *done)
{
#pragma omp task priority(i % 4)
    BUMP(*done);
}

TEST_PRODUCER(independent_tasks, "", independent, check_peak)

TEST_PRODUCER(tasks_with_priorities, ";OMP_MAX_TASK_PRIORITY=3", independent, check_peak)

static void chained(long i, long *done)
{
#pragma omp task depend(inout : *done)
    CHECK_EQ((*done)++, i);
}

TEST_PRODUCER(a_chain_of_dependences, "", chained, check_peak_at_cap)

static void chained_after_an_event(long i, long *done)
{
    omp_event_handle_t event = 0;
    if (i == 0) {
#pragma omp task detach(event)
        omp_fulfill_event(event);
    }
    chained(i, done);
}

TEST_PRODUCER(a_chain_whose_producer_once_detached_a_task, "", chained_after_an_event,
              check_peak_at_cap)

static void reader(long i, long *done)
{
    (void)i;
#pragma omp task depend(in : *done)
    BUMP(*done);
}

TEST_PRODUCER(readers_of_one_address, "", reader, check_peak_at_cap)

static void on_a_new_address(long i, long *done)
{
    static char never_touched[100000001];
#pragma omp task depend(in : never_touched[i]) depend(out : never_touched[i + 1])
    BUMP(*done);
    (void)never_touched;
}

TEST_PRODUCER(dependences_on_ever_new_addresses, "", on_a_new_address, check_peak_at_cap)

TEST_ALONE(a_taskloop_of_single_iterations, "OMP_NUM_THREADS=2")
{
    long done = 0, count = task_count();
    ON_ONE_THREAD_OF_A_TEAM
#pragma omp taskloop grainsize(1) reduction(+ : done)
    for (long i = 0; i < count; i++)
        done++;
    CHECK_EQ(done, count);
    check_peak();
}

static void pass_on(long left, int *finished)
{
#pragma omp task
    if (left)
        pass_on(left - 1, finished);
    else
        RAISE(*finished);
}

/* With its queue past libgomp's mark and nobody helping, a thread is tempted to recurse. */
static void run_spawning_chain(int queued)
{
    int finished = 0, fillers = 0, begun = 0;
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 0) {
        for (int i = 0; i < queued; i++) {
#pragma omp task
            BUMP(fillers);
        }
        pass_on(tap_size(task_count(), 10000000), &finished);
        RAISE(begun);
    } else {
        AWAIT(PEEK(begun));
    }
    CHECK(finished == 1 && fillers == queued);
}

TEST_ALONE(tasks_that_each_spawn_the_next, "")
{
    run_spawning_chain(0);
    run_spawning_chain(2000);
    check_peak();
}

static void pass_on_and_yield(long left, int *finished)
{
    if (!left) {
        RAISE(*finished);
        return;
    }
#pragma omp task
    pass_on_and_yield(left - 1, finished);
#pragma omp taskyield
}

TEST_ALONE(tasks_that_each_spawn_the_next_and_yield, "")
{
    for (int size = 1; size <= 2; size++) {
        int finished = 0;
#pragma omp parallel num_threads(size)
#pragma omp single
        pass_on_and_yield(tap_size(task_count(), 10000000), &finished);
        CHECK_EQ(finished, 1);
    }
    check_peak();
}

/* No parent waits, so taking the oldest task first would queue a whole level. A leaf's taskwait
   must not search all that is queued either, or this would run past its deadline. */
static void unfold(long leaves, int priority, long *done)
{
    if (leaves == 1) {
#pragma omp task priority(priority)
        BUMP(*done);
#pragma omp taskwait
        return;
    }
#pragma omp task priority(priority)
    unfold(leaves / 2, priority, done);
#pragma omp task priority(priority)
    unfold(leaves - leaves / 2, priority, done);
}

TEST_ALONE(a_tree_of_tasks_with_priorities, "OMP_MAX_TASK_PRIORITY=1")
{
    for (int variant = 0; variant < 4; variant++) {
        long done = 0, leaves = tap_size(task_count() / 2, 10000000);
#pragma omp parallel num_threads(1 + variant % 2)
#pragma omp single
        unfold(leaves, variant / 2, &done);
        CHECK_EQ(done, leaves);
    }
    check_peak();
}

/* Its teammate may be waiting for the lock, so at the cap it runs the tasks itself. */
TEST_ALONE(a_producer_with_a_lock, "")
{
    long done = 0, count = task_count();
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num()) {
        while (!PEEK(made))
            nap(1);
    } else {
#pragma omp critical
        for (long i = 0; i < count; i++) {
#pragma omp task
            BUMP(done);
        }
        RAISE(made);
    }
    CHECK_EQ(done, count);
    check_peak_at_cap();
}

TEST_ALONE(regions_and_nowait_loops, "")
{
    long rounds = task_count() / 20, done = 0;
    for (long round = 0; round < rounds / 10; round++)
        check_runtime_works(1);
#pragma omp parallel num_threads(2) reduction(+ : done)
    for (long round = 0; round < rounds; round++) {
#pragma omp for schedule(dynamic) nowait
        for (int i = 0; i < 2; i++)
            done++;
        if (round % 100 == 0) {
#pragma omp barrier
        }
    }
    CHECK_EQ(done, 2 * rounds);
    check_peak();
}
