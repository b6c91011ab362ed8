/* Counts what would limit libfj on a large machine, prints a table, and fails if a count is beyond
 * its bound. Each bound is also shown to reject a design with one counter for the whole team. */
#include "tests/harness/helpers.h"
#include "tests/proof/scaling/lines.h"

#include <pthread.h>
#include <sys/syscall.h>

enum {
    NS_PER_SECOND = 1000000000,
    SHALLOW = 15,
    DEEP = 19,
    BARRIERS = 20,
    RADIX = 8,
    LEAVES_PER_TURN = 16,
    /* The bounds. */
    STEALS_PER_THREAD_AND_LEVEL = 8,
    WRITES_PER_THREAD_AND_LEVEL = 8,
    TRANSFERS_PER_LEVEL = 3 * RADIX,
};

static uint64_t team_counter;
static bool uses_team_counter;
static long steals;
static bool failed;

/* Each thread's clock stops while it yields, so that to the library it has a CPU of its own. */
static __thread uint64_t ns_away;

static uint64_t real_ns(void)
{
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return time.tv_sec * NS_PER_SECOND + time.tv_nsec;
}

int sched_yield(void)
{
    uint64_t before = real_ns();
    syscall(SYS_sched_yield);
    ns_away += real_ns() - before;
    return 0;
}

int clock_gettime(clockid_t clock, struct timespec *time)
{
    (void)clock;
    uint64_t ns = real_ns() - ns_away;
    *time = (struct timespec){(time_t)(ns / NS_PER_SECOND), (long)(ns % NS_PER_SECOND)};
    return 0;
}

static void grow(int depth, int maker)
{
    static __thread int leaves;
    int thread = omp_get_thread_num();
    if (thread != maker)
        BUMP(steals);
    if (uses_team_counter)
        lines_increment(&team_counter);
    if (depth == 0) {
        /* Threads take short turns, so that all advance together as they would on their own CPUs.
         */
        if (++leaves % LEAVES_PER_TURN == 0)
            sched_yield();
        return;
    }
    for (int child = 0; child < 2; child++) {
#pragma omp task
        grow(depth - 1, thread);
    }
#pragma omp taskwait
}

static void make_tree(int depth)
{
#pragma omp master
    grow(depth, 0);
#pragma omp barrier
}

static void pass_barriers(int count)
{
    for (int i = 0; i < count; i++) {
        if (uses_team_counter)
            lines_increment(&team_counter);
#pragma omp barrier
    }
}

static void measure(int threads, void (*workload)(int), int size)
{
    pthread_barrier_t start;
    pthread_barrier_init(&start, NULL, threads);
    lines_reset();
    steals = 0;
#pragma omp parallel num_threads(threads)
    {
        pthread_barrier_wait(&start);
        lines_begin(omp_get_thread_num());
        workload(size);
        lines_end();
    }
    pthread_barrier_destroy(&start);
}

static void require(bool holds, const char *claim, int threads)
{
    if (!holds)
        fprintf(stderr, "on %d threads, it is not true that %s\n", threads, claim);
    failed |= !holds;
}

static bool has_no_busy_line(int threads, int depth)
{
    long bound = (long)WRITES_PER_THREAD_AND_LEVEL * threads * depth;
    return lines_shared_writes(threads).busiest_line <= bound;
}

static bool has_short_chain(int threads)
{
    int levels = 1;
    for (int span = RADIX; span < threads; span *= RADIX)
        levels++;
    return lines_longest_chain() <= (long)BARRIERS * TRANSFERS_PER_LEVEL * levels;
}

static void count_tree(int threads, int depth, double chain)
{
    measure(threads, make_tree, depth);
    struct shared_writes writes = lines_shared_writes(threads);
    printf("| %d | %d | %ld | %ld | %ld | %.0f |\n", threads, (2 << depth) - 2, steals,
           writes.busiest_line, writes.total, chain);
    require(steals > 0, "tasks were stolen", threads);
    require(steals <= (long)STEALS_PER_THREAD_AND_LEVEL * threads * depth,
            "steals follow team size times depth", threads);
    require(has_no_busy_line(threads, depth), "a shared line's writes follow team size times depth",
            threads);
}

static double count_barrier(int threads)
{
    measure(threads, pass_barriers, BARRIERS); /* new threads learn that their CPUs are free */
    measure(threads, pass_barriers, BARRIERS);
    require(lines_longest_chain() >= BARRIERS, "the library's accesses were seen", threads);
    require(has_short_chain(threads), "a barrier's chain follows log P", threads);
    return (double)lines_longest_chain() / BARRIERS;
}

int main(void)
{
    static const int teams[] = {2, 16, 64, MOST_THREADS};
    puts("| Threads | Tasks | Steals | Writes to the busiest shared line | To all shared lines "
         "| Barrier chain |\n|--:|--:|--:|--:|--:|--:|");
    for (int i = 0; i < COUNT_OF(teams); i++) {
        double chain = count_barrier(teams[i]);
        count_tree(teams[i], SHALLOW, chain);
        count_tree(teams[i], DEEP, chain);
    }
    uses_team_counter = true;
    measure(MOST_THREADS, make_tree, SHALLOW);
    require(!has_no_busy_line(MOST_THREADS, SHALLOW), "a count of tasks is caught", MOST_THREADS);
    measure(MOST_THREADS, pass_barriers, BARRIERS);
    require(!has_short_chain(MOST_THREADS), "a flat barrier is caught", MOST_THREADS);
    return failed;
}
