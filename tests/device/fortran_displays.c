/* The Fortran procedures that print, called as gfortran calls them. */
#include "tests/harness/tap.h"

#include <stdint.h>
#include <string.h>

void omp_display_affinity_(const char *format, size_t length);
void omp_display_env_(const int32_t *verbose);
void omp_display_env_8_(const int64_t *verbose);

static void display_briefly(void)
{
    omp_display_affinity_("level %L, and text that is not the string's", 8);
    omp_display_affinity_("", 0);
    omp_display_env_(&(int32_t){0});
}

static void display_verbosely(void)
{
    omp_display_env_8_(&(int64_t){1});
}

TEST(displays_reach_standard_error)
{
    struct tap_child brief = tap_run_child(display_briefly, "OMP_AFFINITY_FORMAT=thread %n");
    CHECK_HAS(brief.err, "level 0\nthread 0\n");
    CHECK_HAS(brief.err, "OMP_NUM_THREADS");
    CHECK(!strstr(brief.err, "GOMP_SPINCOUNT"));
    CHECK_HAS(tap_run_child(display_verbosely, "").err, "GOMP_SPINCOUNT");
}
