/* What a comparison has measured, and what follows from it. */
#ifndef FJRUN_RESULTS_H
#define FJRUN_RESULTS_H

#include "tools/compare/measure.h"
#include "tools/compare/outputs.h"
#include "tools/compare/statistics.h"

/* STOCK is whichever runtime the program has without libfj. OTHER is a preloaded libomp. */
enum row { STOCK, OURS, OTHER, ROWS };

/* Each different content of standard output, or of one file, is kept once. */
struct contents {
    struct text *seen;
    int count;
    struct output_verdict verdict;
};

/* The runs on one runtime at one team size. */
struct series {
    bool wanted;
    const char *name; /* of the runtime that really served them */
    int team;         /* the largest in the warm-up, or 0 if unknown */
    bool timed_out;   /* which ends the series */

    int timed;
    double wall[MAX_RUNS], cpu[MAX_RUNS];
    long peak_bytes;

    struct contents outputs[OUTPUTS];
    int statuses[MAX_RUNS + 1];       /* each different one */
    struct text errors[MAX_RUNS + 1]; /* standard error of the first run with each status */
    int status_count;

    /* Set by judge(), if both this runtime and the stock one finished a run. */
    bool judged;
    int odd_status; /* the index of a status that the stock runtime never gave, or -1 */
};

struct trial {
    int threads; /* 0 is the default team size */
    struct series on[ROWS];
};

/* Each takes over the run's output. The warm-up's has the runtime's own lines in it, which may have
 * upset a launcher too. So of that run, only a crash counts. */
void record_warm_up(struct series *series, struct run run);
void record(struct series *series, struct run run);

void judge(struct trial *trial, const struct options *options);

enum agreement { AGREES, AGREES_IN_PART, NOTHING_COMPARED, DISAGREES };

/* Of a series that was judged. */
enum agreement agreement(const struct series *series, const struct options *options);

/* Whether any run ended with a signal, or a status other than 0. */
bool has_failed(const struct series *series);

/* libfj's speed-up over PEER. Returns false if either lacks timings, or has failed. */
bool speed_up_over(const struct trial *trial, enum row peer, struct speed_up *result);

#endif
