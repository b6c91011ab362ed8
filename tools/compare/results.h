/* What a comparison has measured, and what follows from it. */
#ifndef FJRUN_RESULTS_H
#define FJRUN_RESULTS_H

#include "tools/compare/bindings.h"
#include "tools/compare/measure.h"
#include "tools/compare/outputs.h"
#include "tools/compare/statistics.h"
#include "tools/options.h"

/* The runs on one runtime at one team size. */
struct series {
    bool wanted;
    bool timed_out; /* which ends the series */
    int finished;   /* runs, with the warm-up */

    int timed;
    double wall[MAX_RUNS], cpu[MAX_RUNS];
    long peak_bytes;

    /* Each different output and exit status is kept once. */
    struct text outputs[MAX_RUNS + 1];
    int statuses[MAX_RUNS + 1];
    struct text errors[MAX_RUNS + 1]; /* standard error of the first run with each status */
    int output_count, status_count;

    /* Set by judge(), if both this runtime and libgomp finished a run. */
    bool judged;
    int odd_status; /* the index of a status that libgomp never gave, or -1 */
    struct output_verdict output;
};

struct trial {
    int threads; /* 0 is the default team size */
    struct series on[RUNTIMES];
};

/* Takes over the run's output. The first run of a series is the warm-up. */
void record(struct series *series, struct run run);

void judge(struct trial *trial, const regex_t *ignore);

bool disagrees(const struct series *series);

/* libfj's speed-up over PEER. Returns false if either lacks timings. */
bool speed_up_over(const struct trial *trial, enum runtime peer, struct speed_up *result);

#endif
