/* The displays of the environment and of affinity. A link may load libgomp too, which prints
 * its own. */
// test-ways: preloaded by-name
#include "tests/harness/tap.h"

#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void do_nothing(void)
{
}

static void call_twice(void)
{
    CHECK(omp_get_max_threads() > 0 && omp_get_num_procs() > 0);
}

static void display_verbosely(void)
{
    omp_set_num_threads(99);
    omp_display_env(1);
}

TEST(a_program_that_makes_no_call_prints_nothing)
{
    CHECK_EQ(strlen(tap_run_child(do_nothing, "OMP_DISPLAY_ENV=true;OMP_DYNAMIC=bad").err), 0);
}

TEST(the_display_shows_the_values_in_force_once)
{
    struct tap_child child = tap_run_child(
        call_twice, "OMP_DISPLAY_ENV=true;OMP_NUM_THREADS=4, 2;OMP_SCHEDULE=monotonic:guided,5;"
                    "OMP_STACKSIZE_ALL=1m;OMP_NUM_TEAMS_DEV=3;OMP_NUM_TEAMS_DEV_2=4");
    CHECK_EQ(child.status, 0);
    CHECK_HAS(child.err, "\nOPENMP DISPLAY ENVIRONMENT BEGIN\n  _OPENMP = '202111'\n"
                         "  [host] OMP_DYNAMIC = 'FALSE'\n  [host] OMP_NESTED = 'TRUE'\n"
                         "  [host] OMP_NUM_THREADS = '4,2'\n"
                         "  [host] OMP_SCHEDULE = 'MONOTONIC:GUIDED,5'\n"
                         "  [host] OMP_PROC_BIND = 'FALSE'\n  [host] OMP_PLACES = ''\n"
                         "  [host] OMP_STACKSIZE = '1048576'\n  [all] OMP_STACKSIZE = '1048576'\n");
    CHECK_HAS(child.err, "  [device] OMP_NUM_TEAMS = '3'\n");
    CHECK_HAS(child.err, "  [2] OMP_NUM_TEAMS = '4'\n");
    CHECK_HAS(child.err,
              "  [all] OMP_TARGET_OFFLOAD = 'DEFAULT'\nOPENMP DISPLAY ENVIRONMENT END\n");
    const char *end = strstr(child.err, "ENVIRONMENT END");
    CHECK(end && !strstr(end, "BEGIN"));
}

static void check_verbose(const char *settings, const char *line)
{
    CHECK_HAS(tap_run_child(display_verbosely, settings).err, line);
}

TEST(the_verbose_display_shows_initial_values_and_extensions)
{
    check_verbose("OMP_NUM_THREADS=3", "OMP_NUM_THREADS = '3'");
    check_verbose("OMP_SCHEDULE=nonmonotonic:static", "OMP_SCHEDULE = 'NONMONOTONIC:STATIC'");
    check_verbose("OMP_PLACES=threads", "OMP_PROC_BIND = 'TRUE'\n  [host] OMP_PLACES = '{");
    check_verbose("OMP_ALLOCATOR=omp_const_mem_space", "'omp_const_mem_alloc'");
    check_verbose("OMP_ALLOCATOR=omp_const_mem_space:access=all",
                  "'omp_const_mem_space:access=all'");
    check_verbose("OMP_WAIT_POLICY=active", "GOMP_SPINCOUNT = 'INFINITE'");
    check_verbose("OMP_WAIT_POLICY=passive", "GOMP_SPINCOUNT = '0'");
    check_verbose("OMP_WAIT_POLICY=passive;GOMP_SPINCOUNT=3k", "GOMP_SPINCOUNT = '3000'");
}

static void check_capture(const char *format, const char *want)
{
    char got[512];
    CHECK_EQ(omp_capture_affinity(got, sizeof got, format), strlen(want));
    CHECK_HAS(got, want);
}

TEST(fields_are_padded_as_asked)
{
    char host[256];
    char want[512];
    check_capture("%L|%4n|%.4N|%0.4a|%1a|%%|%{team_num}|%0.2{num_teams}",
                  "0|0   |   1|-001|-1|%|0|01");
    gethostname(host, sizeof host);
    snprintf(want, sizeof want, "%99s|%d|0x%018lx", host, getpid(), (unsigned long)pthread_self());
    check_capture("%0.99H|%{process_id}|%0.20i", want);
}

TEST_TEAMS(fields_describe_the_calling_thread)
{
#pragma omp parallel
    {
        char want[64];
        int number = omp_get_thread_num();
        snprintf(want, sizeof want, "1 %d %d 0", number, tap_threads);
        check_capture("%{nesting_level} %{thread_num} %{num_threads} %{ancestor_tnum}", want);
        snprintf(want, sizeof want, "2 0 1 %d", number);
#pragma omp parallel num_threads(1)
        check_capture("%L %n %N %a", want);
    }
}

TEST_ALONE(the_affinity_field_is_the_place, "OMP_PLACES=threads(1)")
{
    int cpu;
    char want[64];
    omp_get_place_proc_ids(0, &cpu);
    snprintf(want, sizeof want, "%d|%-6d|%6d", cpu, cpu, cpu);
    check_capture("%A|%6A|%0.6{thread_affinity}", want);
}

TEST(short_buffers_get_a_prefix_and_the_whole_length)
{
    char buffer[] = "xxxxxx";
    omp_set_affinity_format("ab%0.5n");
    CHECK_EQ(omp_get_affinity_format(NULL, 0), 7);
    CHECK_EQ(omp_get_affinity_format(buffer, 4), 7);
    CHECK(memcmp(buffer, "ab%\0xx", 6) == 0);
    CHECK_EQ(omp_capture_affinity(NULL, 0, NULL), 7);
    CHECK_EQ(omp_capture_affinity(buffer, 5, ""), 7);
    CHECK(memcmp(buffer, "ab00\0x", 6) == 0);
}

static void display_long_line(void)
{
    omp_display_affinity("<%.2000n>");
}

static void display_bad_field(void)
{
    omp_display_affinity("%n %{hostname}");
}

static void run_team(void)
{
#pragma omp parallel num_threads(2)
    CHECK_EQ(omp_get_num_threads(), 2);
}

TEST(affinity_is_displayed_on_standard_error)
{
    struct tap_child child = tap_run_child(display_long_line, "");
    CHECK_EQ(strlen(child.err), 2003);
    CHECK_HAS(child.err, "  0>\n");
    child = tap_run_child(run_team, "OMP_DISPLAY_AFFINITY=true;OMP_AFFINITY_FORMAT=%n of %N");
    CHECK_HAS(child.err, "0 of 2\n");
    CHECK_HAS(child.err, "1 of 2\n");
}

TEST(a_bad_field_ends_the_program_and_is_named)
{
    struct tap_child child = tap_run_child(display_bad_field, "");
    CHECK_EQ(child.status, 1);
    CHECK_HAS(child.err, "bad field at '%{hostname}'");
}
