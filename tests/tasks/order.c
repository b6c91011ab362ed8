/* Which task a thread may start next: priorities, and the rule for tied tasks. */
// test-env: OMP_MAX_TASK_PRIORITY=9
#include "tests/tasks/spawn.h"

TEST(a_lone_thread_takes_higher_priorities_first)
{
    CHECK_EQ(omp_get_max_task_priority(), 9);
    for (int taskwait = 0; taskwait < 2; taskwait++) {
        int last = 9, ran = 0;
#pragma omp parallel num_threads(1)
        {
            for (int i = 0; i < 3000; i++) {
                int priority = i * 7 % 12, effective = priority > 9 ? 9 : priority;
#pragma omp task priority(priority)
                {
                    /* Beyond libgomp's mark, the producer may run what it has queued. */
                    CHECK(effective <= last || ran >= 60);
                    last = effective;
                    ran++;
                }
                if (i == 59 && taskwait) {
#pragma omp taskwait
                } else if (i == 59) {
#pragma omp barrier
                }
            }
        }
        CHECK_EQ(ran, 3000);
    }
}

TEST(priority_does_not_override_a_dependence)
{
    int next = 0;
    ON_ONE_THREAD_OF_A_TEAM
    for (int i = 0; i < 500; i++) {
#pragma omp task depend(inout : next) priority(i % 10)
        CHECK_EQ(next++, i);
    }
}

/* Nodes are numbered so that a child's number is its parent's with one more base-4 digit. */
static __thread long innermost;

static bool descends_from(long node, long ancestor)
{
    while (node > ancestor)
        node /= 4;
    return node == ancestor;
}

static void visit(long node, int depth, int *leaves);

static void create_children(long node, int depth, int *leaves)
{
    static char addresses[2];
    for (long child = 4 * node; child < 4 * node + 3; child++) {
        int priority = (int)(mix(child) % 10);
        if (mix(node) % 3) {
#pragma omp task priority(priority)
            visit(child, depth, leaves);
        } else {
#pragma omp task priority(priority) depend(inout : addresses[child % 2])
            visit(child, depth, leaves);
        }
    }
    (void)addresses;
}

static void visit(long node, int depth, int *leaves)
{
    long outer = innermost;
    CHECK(descends_from(node, outer));
    innermost = node;
    if (depth == 0) {
        if (BUMP(*leaves) % 64 == 0)
            usleep(20);
    } else if (mix(node) % 4 == 0) {
#pragma omp taskgroup
        create_children(node, depth - 1, leaves);
    } else {
        create_children(node, depth - 1, leaves);
        if (mix(node) % 4 == 1) { /* and its children outlive it */
#pragma omp taskyield
        } else {
#pragma omp taskwait
        }
    }
    innermost = outer;
}

static void check_tied_tree(void)
{
    int leaves = 0;
    ON_ONE_THREAD_OF_A_TEAM
#pragma omp task
    visit(1, 8, &leaves);
    CHECK_EQ(leaves, 6561);
}

TEST_TEAMS(a_waiting_task_starts_only_its_descendants_with_priorities)
{
    SKIP_IF(tap_threads == 1, "as in libgomp, a taskgroup's end lets higher priorities go first");
    check_tied_tree();
}

TEST_TEAMS_ALONE(a_waiting_task_starts_only_its_descendants, "OMP_MAX_TASK_PRIORITY=0")
{
    check_tied_tree();
}

/* All the children become ready together, behind a better task that the waiter may not start. */
static double cost_of_waiting_for(int children)
{
    double least = 1e9;
    for (int round = 0; round < 3; round++) {
        struct timespec start, end;
        int ran = 0;
#pragma omp task depend(out : ran) shared(ran) priority(1)
        ran = 0;
        for (int i = 0; i < children; i++) {
#pragma omp task depend(in : ran) shared(ran) priority(1)
            RAISE(ran);
        }
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
#pragma omp taskwait
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
        CHECK_EQ(ran, children);
        double cost = (double)(end.tv_sec - start.tv_sec) + (end.tv_nsec - start.tv_nsec) * 1e-9;
        least = cost < least ? cost : least;
    }
    return least;
}

/* With 32 times the children, linear growth gives 32, and quadratic 1024. */
static void compare_waits(void)
{
#pragma omp task priority(2)
    do_nothing(NULL);
#pragma omp task if (0)
    CHECK(cost_of_waiting_for(32 * 500) / cost_of_waiting_for(500) < 256);
}

TEST_ALONE(a_wait_for_children_with_priorities_takes_linear_time, "OMP_NUM_THREADS=2")
{
    SKIP_IF(tap_sanitized() || tap_emulated(), "the tool has costs of its own");
    with_teammates_away(compare_waits);
}
