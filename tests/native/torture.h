/* Runs seeded programs from TORTURE_SEED on, for TORTURE_SECONDS, and names any seed that fails. */
#ifndef TESTS_NATIVE_TORTURE_H
#define TESTS_NATIVE_TORTURE_H

#include "tests/harness/helpers.h"

#include <signal.h>

enum { PATIENCE_SECONDS = 60 };

static char last_words[64];

static void die_naming_seed(int number)
{
    (void)!write(STDOUT_FILENO, last_words, strlen(last_words));
    signal(number, SIG_DFL);
    raise(number);
}

static double setting(const char *name, double otherwise)
{
    const char *text = getenv(name);
    return text && *text ? strtod(text, NULL) : otherwise;
}

/* Calls RUN_PROGRAM with one seed after another. */
static void torture(void (*run_program)(uint64_t seed))
{
    uint64_t first = (uint64_t)setting("TORTURE_SEED", 1), seed = first;
    /* Each file runs twice. */
    double end = now() + setting("TORTURE_SECONDS", 4) / 2;
    signal(SIGALRM, die_naming_seed);
    signal(SIGABRT, die_naming_seed);
    CHECK(omp_get_max_threads() > 0); /* so that OMP_WAIT_POLICY is read */
    do {
        snprintf(last_words, sizeof last_words, "# TORTURE_SEED=%lu failed\n", seed);
        alarm(PATIENCE_SECONDS);
        run_program(seed++);
    } while (!tap_failed() && now() < end);
    alarm(0);
    printf("%s# %lu programs\n", tap_failed() ? last_words : "", seed - first);
}

#endif
