/* Tasking that GCC 13 and later compile. */
// test-needs: new-gcc
#include "tests/harness/helpers.h"

TEST_TEAMS(inoutset_tasks_come_between_readers_and_writers)
{
    int added = 0, reads = 0;
    omp_depend_t object;
#pragma omp depobj(object) depend(inoutset : added)
    ON_ONE_THREAD_OF_A_TEAM
    for (int round = 0; round < 200; round++) {
        for (int i = 0; i < 5; i++) {
#pragma omp task depend(inoutset : added)
            CHECK_EQ(reads, 5 * round), BUMP(added);
#pragma omp task depend(depobj : object)
            CHECK_EQ(reads, 5 * round), BUMP(added);
        }
        if (round % 3 == 0) {
#pragma omp task depend(mutexinoutset : added)
            CHECK_EQ(added, 10 * (round + 1));
        }
        for (int i = 0; i < 5; i++) {
#pragma omp task depend(in : added)
            CHECK_EQ(added, 10 * (round + 1)), BUMP(reads);
        }
    }
#pragma omp depobj(object) destroy
}

TEST_TEAMS_ALONE(inoutset_tasks_run_side_by_side, "")
{
    int arrived = 0;
    ON_ONE_THREAD_OF_A_TEAM
    for (int i = 0; i < tap_threads; i++) {
#pragma omp task depend(inoutset : arrived)
        RAISE(arrived), AWAIT(PEEK(arrived) == tap_threads);
    }
}

TEST_TEAMS(all_memory_is_ordered_with_every_address)
{
    int cells[400] = {0}, phase = 0, reads = 0;
    ON_ONE_THREAD_OF_A_TEAM
    for (int round = 0; round < 40; round++) {
        for (int i = 10 * round; i < 10 * round + 10; i++) {
#pragma omp task depend(out : cells[i])
            cells[i] = phase + 1;
#pragma omp task depend(in : reads)
            CHECK_EQ(phase, round), BUMP(reads);
        }
#pragma omp task depend(inout : omp_all_memory) depend(in : cells[0]) if (round % 4)
        {
            for (int i = 10 * round; i < 10 * round + 10; i++)
                CHECK_EQ(cells[i], round + 1);
            CHECK_EQ(reads, 10 * round + 10);
        }
#pragma omp task depend(out : omp_all_memory)
        phase++;
    }
}

TEST_TEAMS(all_memory_ignores_tasks_without_dependences)
{
    int plain = 0, ordered = 0;
    ON_ONE_THREAD_OF_A_TEAM
    {
        omp_event_handle_t event = 0;
#pragma omp task detach(event)
        plain = 1;
#pragma omp task depend(out : ordered)
        nap(1), ordered = 1;
#pragma omp taskwait depend(inout : omp_all_memory)
        CHECK(ordered);
        omp_fulfill_event(event);
    }
    CHECK(plain);
}

TEST_TEAMS(taskwait_nowait_links_tasks_without_waiting)
{
    int links[1000] = {0}, fulfilled = 0, ran = 0;
    ON_ONE_THREAD_OF_A_TEAM
    {
        omp_event_handle_t event = 0;
#pragma omp task detach(event) depend(out : links[0])
        links[0] = 1;
        for (int i = 1; i < COUNT_OF(links); i++) {
#pragma omp taskwait depend(in : links[i - 1]) depend(out : links[i]) nowait
        }
#pragma omp task depend(in : links[999])
        ran = fulfilled && links[0];
        nap(1);
        fulfilled = 1;
        omp_fulfill_event(event);
    }
    CHECK(ran);
}

TEST_TEAMS(explicit_tasks_know_what_they_are)
{
    CHECK(!omp_in_explicit_task());
    ON_ONE_THREAD_OF_A_TEAM
    for (int i = 0; i < 10000; i++) {
#pragma omp task
        {
            CHECK(omp_in_explicit_task());
            if (i % 1000 == 999) {
#pragma omp parallel num_threads(1)
                CHECK(!omp_in_explicit_task());
            }
        }
        CHECK(!omp_in_explicit_task());
    }
}

TEST_TEAMS(doacross_clause_orders_iterations)
{
    int sums[200] = {0};
#pragma omp parallel for ordered(1) schedule(dynamic)
    for (int i = 1; i < COUNT_OF(sums); i++) {
#pragma omp ordered doacross(sink : i - 1)
        sums[i] = sums[i - 1] + i;
#pragma omp ordered doacross(source:)
    }
    CHECK_EQ(sums[199], 19900);
}
