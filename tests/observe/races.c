/* For ThreadSanitizer: programs with one race each. */
#include "tests/observe/stages.h"

/* These two functions keep the accesses on different threads. */
static void write_first(void)
{
    x = 1;
    reach(1);
    await(2);
}

static void write_second(void)
{
    await(1);
    x = 2;
    reach(2);
}

static void write_in_turn(long turn)
{
    (turn ? write_second : write_first)();
}

SCENE(race_of_members)
{
#pragma omp parallel num_threads(2)
    {
#pragma omp barrier
        write_in_turn(omp_get_thread_num());
    }
}

SCENE(race_of_siblings)
{
    ONE_OF_TEAM
    for (int i = 0; i < 2; i++)
#pragma omp task
        write_in_turn(i);
}

SCENE(race_of_readers)
{
    ONE_OF_TEAM
    for (int i = 0; i < 2; i++)
#pragma omp task depend(in : x)
        write_in_turn(i);
}

SCENE(race_with_an_ended_task)
{
    ONE_OF_TEAM
    {
#pragma omp task depend(out : x)
        x = 1, reach(1);
        await(1);
#pragma omp task depend(out : y) if (0)
        y++;
#pragma omp taskgroup
        x = 2;
    }
}

SCENE(race_with_a_grandchild)
{
    ONE_OF_TEAM
    {
#pragma omp task if (0)
#pragma omp task
        write_first();
#pragma omp taskwait
        write_second();
    }
}

SCENE(race_of_chunks)
{
    ONE_OF_TEAM
#pragma omp taskloop num_tasks(2)
    for (int i = 0; i < 2; i++)
        write_in_turn(i);
}

SCENE(race_after_nowait)
{
#pragma omp parallel num_threads(2)
    {
        if (omp_get_thread_num() == 0)
            x = 1;
#pragma omp for schedule(dynamic) nowait
        for (int i = 0; i < N; i++)
            cell[i]++;
        if (omp_get_thread_num() == 0)
            reach(1);
        else
            write_second();
    }
}

SCENE(race_with_a_device_copy)
{
    int host = omp_get_initial_device();
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 0) {
        omp_target_memcpy(&x, &y, sizeof x, 0, 0, host, host);
        reach(1);
    } else {
        write_second();
    }
}

SCENE(race_with_omp_free)
{
    long *memory = omp_alloc(sizeof *memory, omp_default_mem_alloc);
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 0) {
        *memory = 1;
        reach(1);
    } else {
        await(1);
        omp_free(memory, omp_default_mem_alloc);
    }
}

SCENE(race_under_two_locks)
{
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 0) {
#pragma omp critical(one)
        x = 1;
        reach(1);
    } else {
        await(1);
#pragma omp critical(other)
        x = 2;
    }
}
