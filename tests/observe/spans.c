/* Programs of known work and span, in units of a clock that moves only when they say so. P is the
 * size of the team. */
#include "tests/observe/scenes.h"

#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { UNIT_SECONDS = 10000 };

static __thread long units;
static int x, y, cell[8][8];

/* The reports read these clocks, and the scheduler reads another. */
int clock_gettime(clockid_t clock, struct timespec *now)
{
    if (clock != CLOCK_MONOTONIC_RAW && clock != CLOCK_THREAD_CPUTIME_ID)
        return (int)syscall(SYS_clock_gettime, clock, now);
    *now = (struct timespec){units * UNIT_SECONDS, 1};
    return 0;
}

static void work(long amount)
{
    units += amount;
}

static void spawn(long amount)
{
#pragma omp task
    work(amount);
}

SCENE(fan, 5 + 300 + 2, 5 + 3 + 2)
{
    work(5);
    ONE_OF_TEAM
    for (int i = 0; i < 100; i++)
        spawn(3);
    work(2);
}

SCENE(fan_that_runs_at_once, 20000, 1)
{
    ONE_OF_TEAM
    for (int i = 0; i < 20000; i++)
        spawn(1);
}

SCENE(chain_of_taskwaits, 30, 30)
{
    ONE_OF_TEAM
    for (int i = 0; i < 10; i++) {
        spawn(3);
#pragma omp taskwait
    }
}

static void tree(int depth)
{
    if (depth > 0) {
#pragma omp task
        tree(depth - 1);
#pragma omp task
        tree(depth - 1);
#pragma omp taskwait
    }
    work(1);
}

SCENE(binary_tree, 32767, 15)
{
    ONE_OF_TEAM
    tree(14);
}

static void child_and_grandchild(void)
{
#pragma omp task
    {
        work(1);
        spawn(10);
    }
}

SCENE(taskwait_leaves_grandchildren, 16, 11)
{
    ONE_OF_TEAM
    {
        child_and_grandchild();
#pragma omp taskwait
        work(5);
    }
}

SCENE(taskgroup_takes_only_its_descendants, 30, 16)
{
    ONE_OF_TEAM
    {
        spawn(14);
#pragma omp taskgroup
        child_and_grandchild();
        work(5);
    }
}

SCENE(undeferred_and_included_tasks, 12, 12)
{
    spawn(1);
    spawn(1);
    ONE_OF_TEAM
    {
#pragma omp task if (0)
        work(4);
#pragma omp task final(1)
        {
            spawn(3);
            spawn(3);
        }
    }
}

SCENE(readers_between_writers, 2 + 21 + 4, 2 + 6 + 4)
{
    ONE_OF_TEAM
    {
#pragma omp task depend(out : x)
        work(2);
        for (int i = 6; i > 0; i--) {
#pragma omp task depend(in : x)
            work(i);
        }
#pragma omp task depend(inout : x)
        work(4);
    }
}

SCENE(long_chains, 10000, 5000)
{
    ONE_OF_TEAM
    for (int i = 0; i < 10000; i++) {
#pragma omp task depend(inout : cell[0][i % 2])
        work(1);
    }
}

SCENE(wavefront_of_tasks, 49, 13)
{
    ONE_OF_TEAM
    for (int i = 1; i < 8; i++)
        for (int j = 1; j < 8; j++) {
#pragma omp task depend(in : cell[i][j - 1], cell[i - 1][j]) depend(out : cell[i][j])
            work(1);
        }
}

SCENE(mutexes_and_taskwait_depend, 21, 11)
{
    ONE_OF_TEAM
    {
#pragma omp task depend(out : y)
        work(10);
        for (int i = 0; i < 3; i++) {
#pragma omp task depend(mutexinoutset : x)
            work(2);
        }
#pragma omp taskwait depend(in : x)
        work(5);
    }
}

SCENE(event_delays_successors, 11, 10)
{
    ONE_OF_TEAM
    {
        omp_event_handle_t event;
#pragma omp task detach(event) depend(out : x)
        work(1);
#pragma omp task depend(in : x)
        work(3);
        work(7);
        omp_fulfill_event(event);
    }
}

SCENE(barriers, 3 * (P + 4), 15)
{
#pragma omp parallel
    for (int i = 0; i < 3; i++) {
        work(omp_get_thread_num() == i % omp_get_num_threads() ? 5 : 1);
#pragma omp barrier
    }
}

SCENE(barrier_waits_for_tasks, 6 * P, 6)
{
#pragma omp parallel
    {
        spawn(4);
#pragma omp barrier
        work(2);
    }
}

SCENE(nested_regions, 3 * (1 + 2 * 4 + 2), 7)
{
    omp_set_max_active_levels(2);
#pragma omp parallel num_threads(3)
    {
        work(1);
#pragma omp parallel num_threads(2)
        work(4);
        work(2);
    }
}

SCENE(inactive_region_is_serial, 2 * 12, 12)
{
    omp_set_max_active_levels(1);
#pragma omp parallel num_threads(2)
#pragma omp parallel
    {
        spawn(3);
        spawn(3);
#pragma omp for schedule(dynamic)
        for (int i = 0; i < 3; i++)
            work(2);
    }
}

SCENE(taskloops, 1000 + 40 + 1, 10 + 5 + 1)
{
    ONE_OF_TEAM
    {
#pragma omp taskloop grainsize(10)
        for (int i = 0; i < 1000; i++)
            work(1);
#pragma omp taskloop nogroup num_tasks(8)
        for (int i = 0; i < 40; i++)
            work(1);
#pragma omp taskwait
        work(1);
    }
}

SCENE(undeferred_taskloop, 21, 21)
{
    ONE_OF_TEAM
    {
#pragma omp taskloop if (0) nogroup num_tasks(5)
        for (int i = 0; i < 20; i++)
            work(1);
        work(1);
    }
}

SCENE(dynamic_loop, 5000 + 8, 4 + 8)
{
#pragma omp parallel for schedule(dynamic, 4)
    for (int i = 0; i < 5000; i++)
        work(i == 4321 ? 9 : 1);
}

SCENE(guided_loops, 2 * 1024 + P, 2 + 1)
{
#pragma omp parallel
    {
        work(1);
        for (int round = 0; round < 2; round++) {
#pragma omp for schedule(guided)
            for (int i = 0; i < 1024; i++)
                work(1);
        }
    }
}

SCENE(static_loop, 192, 192 / P)
{
#pragma omp parallel for schedule(static)
    for (int i = 0; i < 192; i++)
        work(1);
}

SCENE(sections, 9, 7)
{
#pragma omp parallel sections
    {
        work(2);
#pragma omp section
        work(7);
    }
}

SCENE(ordered_loop, 20 * 6, 5 + 20)
{
#pragma omp parallel for ordered schedule(dynamic)
    for (int i = 0; i < 20; i++) {
        work(5);
#pragma omp ordered
        work(1);
    }
}

SCENE(doacross_loop, 80, 17)
{
#pragma omp parallel for ordered(2) schedule(dynamic)
    for (int i = 0; i < 10; i++)
        for (int j = 0; j < 8; j++) {
#pragma omp ordered depend(sink : i - 1, j) depend(sink : i, j - 1)
            work(1);
#pragma omp ordered depend(source)
        }
}

SCENE(forked_child_counts_its_own, 8, 2)
{
    ONE_OF_TEAM
    spawn(50);
    if (fork()) {
        wait(NULL);
        _exit(0);
    }
    ONE_OF_TEAM
    for (int i = 0; i < 4; i++)
        spawn(2);
}

SCENE(exit_in_a_task, 9, 9)
{
    work(2);
    ONE_OF_TEAM
    {
        work(3);
#pragma omp task
        {
            work(4);
            exit(0);
        }
    }
}
