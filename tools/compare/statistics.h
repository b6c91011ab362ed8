/* Averages of timings, and whether two runtimes' timings really differ. */
#ifndef FJRUN_STATISTICS_H
#define FJRUN_STATISTICS_H

#include <stdbool.h>

struct speed_up {
    double ratio;
    double low, high; /* its 95% confidence interval */
    bool noise;       /* the interval holds 1 */
};

double geometric_mean(const double *seconds, int count);

/* How many times faster OURS is than THEIRS, over at least two rounds. Times of one round are
 * paired, so a machine whose speed drifts affects both alike. */
struct speed_up speed_up(const double *theirs, const double *ours, int rounds);

#endif
