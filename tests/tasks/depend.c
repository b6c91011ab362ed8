/* Each kind of dependence orders what it must, and nothing else. */
#include "tests/harness/helpers.h"

TEST_TEAMS(readers_come_between_writers)
{
    int version = 0, reads = 0;
    ON_ONE_THREAD_OF_A_TEAM
    for (int round = 0, expected = 0; round < 100; expected += round++) {
#pragma omp task depend(out : version)
        {
            CHECK_EQ(reads, expected);
            CHECK_EQ(version++, round);
        }
        for (int i = 0; i < round; i++) {
#pragma omp task depend(in : version)
            CHECK_EQ(version, round + 1), BUMP(reads);
        }
    }
    CHECK_EQ(reads, 4950);
}

TEST_TEAMS_ALONE(released_readers_run_side_by_side, "")
{
    int value = 0, arrived = 0;
    ON_ONE_THREAD_OF_A_TEAM
    {
#pragma omp task depend(out : value)
        nap(5), value = 1;
        for (int i = 0; i < tap_threads; i++) {
#pragma omp task depend(in : value)
            CHECK(value), RAISE(arrived), AWAIT(PEEK(arrived) == tap_threads);
        }
    }
}

TEST_TEAMS(mutexinoutset_tasks_run_in_creation_order)
{
    int next[2] = {0};
    ON_ONE_THREAD_OF_A_TEAM
    for (int i = 0; i < 3000; i++) {
#pragma omp task depend(mutexinoutset : next[i % 2])
        CHECK_EQ(next[i % 2]++, i / 2);
        if (i % 100 == 0) {
#pragma omp task depend(in : next[0])
            CHECK_EQ(next[0], i / 2 + 1);
        }
    }
}

TEST_TEAMS(an_address_may_be_named_twice)
{
    int next = 0, *alias = &next;
    ON_ONE_THREAD_OF_A_TEAM
    for (int i = 0; i < 600; i += 2) {
#pragma omp task depend(in : next) depend(out : *alias)
        CHECK_EQ(next++, i);
#pragma omp task depend(in : next, *alias)
        CHECK_EQ(next, i + 1);
#pragma omp task depend(inout : next, *alias) depend(mutexinoutset : alias[0])
        CHECK_EQ(next++, i + 1);
    }
}

TEST_TEAMS(a_task_has_any_number_of_dependences)
{
    enum { MANY = 3000 };
    char *cells = calloc(MANY, 1);
    ON_ONE_THREAD_OF_A_TEAM
    for (int count = 0; count <= MANY; count += MANY / 2) {
#pragma omp task depend(iterator(i = 0 : count), out : cells[i])
        memset(cells, 1, count);
        for (int i = 0; i < count; i++) {
#pragma omp task depend(inout : cells[i])
            cells[i]++;
        }
#pragma omp task depend(iterator(i = 0 : count), in : cells[i])
        for (int i = 0; i < count; i++)
            CHECK_EQ(cells[i], 2);
    }
    free(cells);
}

TEST_TEAMS(depend_objects_are_read_when_the_task_is_created)
{
    int next = 0;
    omp_depend_t object;
#pragma omp depobj(object) depend(in : next)
    ON_ONE_THREAD_OF_A_TEAM
    for (int i = 0; i < 600; i += 2) {
#pragma omp depobj(object) update(inout)
#pragma omp task depend(depobj : object)
        CHECK_EQ(next++, i);
#pragma omp depobj(object) update(in)
#pragma omp task depend(depobj : object)
        CHECK_EQ(next, i + 1);
#pragma omp depobj(object) update(mutexinoutset)
#pragma omp task depend(in : next) depend(depobj : object)
        CHECK_EQ(next++, i + 1);
    }
#pragma omp depobj(object) destroy
}

TEST_TEAMS(waits_cover_only_the_named_predecessors)
{
    int named = 0, other = 0;
    ON_ONE_THREAD_OF_A_TEAM
    {
        omp_event_handle_t event = 0;
#pragma omp task detach(event) depend(out : other)
        other = 1;
        for (int i = 0; i < 100; i += 2) {
#pragma omp task depend(inout : named)
            named++;
#pragma omp taskwait depend(in : named)
            CHECK_EQ(named, i + 1);
#pragma omp task depend(in : named)
            CHECK_EQ(named, i + 1);
#pragma omp task if (0) depend(out : named)
            named++;
            CHECK_EQ(named, i + 2);
        }
        omp_fulfill_event(event);
    }
}

TEST_TEAMS(a_wait_runs_the_predecessors_of_its_predecessors)
{
    int cells[30] = {0};
#pragma omp parallel firstprivate(cells)
    {
        for (int i = 1; i < COUNT_OF(cells); i++) {
#pragma omp task depend(in : cells[i - 1]) depend(out : cells[i]) shared(cells)
            cells[i] = cells[i - 1] + 1;
        }
#pragma omp taskwait depend(in : cells[29])
        CHECK_EQ(cells[29], 29);
#pragma omp taskwait
    }
}

TEST_TEAMS(a_taskgroup_runs_predecessors_from_outside_it)
{
#pragma omp parallel
    {
        int value = 0;
#pragma omp task depend(out : value) shared(value)
        value = 1;
#pragma omp taskgroup
#pragma omp task depend(inout : value) shared(value)
        value *= 5;
        CHECK_EQ(value, 5);
    }
}

TEST_TEAMS(dependences_hold_after_their_parent_has_ended)
{
    int next[20] = {0};
    ON_ONE_THREAD_OF_A_TEAM
    for (int parent = 0; parent < COUNT_OF(next); parent++) {
#pragma omp task depend(inout : next[parent]) if (parent % 2)
        for (int i = 0; i < 50; i++) {
#pragma omp task depend(inout : next[parent])
            CHECK_EQ(next[parent]++, i);
        }
    }
    for (int parent = 0; parent < COUNT_OF(next); parent++)
        CHECK_EQ(next[parent], 50);
}

/* The thread that releases both successors must not touch the taskgroup once that has ended. */
TEST_ALONE(a_task_releases_successors_in_different_taskgroups, "OMP_NUM_THREADS=2")
{
    enum { ROUNDS = 200 };
    int value = 0, started = 0, created = 0, ran = 0;
    cpu_set_t one; /* on one CPU, the thread that it wakes overtakes it */
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
    ON_ONE_THREAD_OF_A_TEAM
    for (int round = 0; round < ROUNDS; round++) {
#pragma omp task depend(out : value)
        RAISE(started), AWAIT(PEEK(created) > round), compute_for(round * 5e-6), value++;
        AWAIT(PEEK(started) > round);
#pragma omp task depend(in : value)
        CHECK_EQ(value, round + 1), BUMP(ran);
#pragma omp taskgroup
        {
#pragma omp task depend(in : value)
            CHECK_EQ(value, round + 1), BUMP(ran);
            RAISE(created);
        }
        char litter[160]; /* takes over the memory that the taskgroup had */
        memset(litter, 0x7f, sizeof litter);
#pragma omp task firstprivate(litter)
        CHECK(litter[0] == 0x7f && !memcmp(litter, litter + 1, sizeof litter - 1));
#pragma omp taskwait
    }
    CHECK_EQ(ran, 2 * ROUNDS);
}
