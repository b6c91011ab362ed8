/* The routines that read and write control variables. */
#include "tests/harness/tap.h"

#include <omp.h>

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

static void check_schedule(omp_sched_t kind, int chunk, omp_sched_t want_kind, int want_chunk)
{
    omp_set_schedule(kind, chunk);
    omp_get_schedule(&kind, &chunk);
    CHECK_EQ(kind, want_kind);
    CHECK_EQ(chunk, want_chunk);
}

TEST(a_schedule_gets_its_default_chunk)
{
    omp_sched_t rising = omp_sched_guided | omp_sched_monotonic;
    check_schedule(omp_sched_static, -3, omp_sched_static, 0);
    check_schedule(omp_sched_dynamic, 0, omp_sched_dynamic, 1);
    check_schedule(rising, 6, rising, 6);
    check_schedule(99, 7, rising, 6);
    check_schedule(omp_sched_auto, 8, omp_sched_auto, 6);
}

TEST(nesting_is_a_view_of_the_active_levels)
{
    omp_set_nested(1);
    CHECK_EQ(omp_get_max_active_levels(), omp_get_supported_active_levels());
    omp_set_max_active_levels(2);
    omp_set_max_active_levels(-1);
    CHECK_EQ(omp_get_max_active_levels(), 2);
#pragma omp parallel num_threads(2)
    {
        CHECK(omp_get_nested());
#pragma omp parallel num_threads(2)
        CHECK(!omp_get_nested());
    }
    omp_set_max_active_levels(0);
    omp_set_nested(0);
    CHECK_EQ(omp_get_max_active_levels(), 0);
    omp_set_max_active_levels(1000);
    CHECK_EQ(omp_get_max_active_levels(), 255);
    omp_set_nested(0);
    CHECK_EQ(omp_get_max_active_levels(), 1);
}

TEST_TEAMS(each_thread_and_task_has_its_own)
{
#pragma omp parallel
    {
        int own = omp_get_thread_num() + 100;
        omp_set_num_threads(own);
        omp_set_default_device(own);
#pragma omp task
        {
            CHECK_EQ(omp_get_max_threads(), own);
            omp_set_num_threads(-4);
            omp_set_dynamic(7);
            CHECK_EQ(omp_get_max_threads(), 1);
            CHECK_EQ(omp_get_dynamic(), 1);
        }
#pragma omp barrier
        CHECK_EQ(omp_get_max_threads(), own);
        CHECK_EQ(omp_get_default_device(), own);
        CHECK_EQ(omp_get_dynamic(), 0);
    }
    CHECK_EQ(omp_get_max_threads(), tap_threads);
    CHECK_EQ(omp_get_default_device(), 0);
}

TEST(without_places_the_place_routines_find_nothing)
{
    int untouched = -7;
    omp_get_place_proc_ids(0, &untouched);
    omp_get_place_proc_ids(-1, &untouched);
    omp_get_partition_place_nums(&untouched);
    CHECK_EQ(untouched, -7);
    CHECK_EQ(omp_get_num_places(), 0);
    CHECK_EQ(omp_get_place_num_procs(0), 0);
#pragma omp parallel num_threads(2) proc_bind(spread)
    {
        CHECK_EQ(omp_get_place_num(), -1);
        CHECK_EQ(omp_get_partition_num_places(), 0);
        CHECK_EQ(omp_get_proc_bind(), omp_proc_bind_false);
    }
}
