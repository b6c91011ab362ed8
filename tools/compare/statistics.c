#include "tools/compare/statistics.h"

#include <math.h>

/* The kernel can report a CPU time of zero. */
static double log_time(double seconds)
{
    return log(fmax(seconds, 1e-6));
}

double geometric_mean(const double *seconds, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += log_time(seconds[i]);
    return exp(sum / count);
}

/* The 97.5th percentile of Student's t: the Cornish-Fisher series, which is good from three degrees
 * of freedom on. */
static double student_t(int freedom)
{
    if (freedom <= 2)
        return freedom == 1 ? 12.706 : 4.303;
    double x = 1.0 / freedom;
    return 1.96 + x * (2.372 + x * (2.822 + x * (2.556 + x * 1.590)));
}

struct speed_up speed_up(const double *theirs, const double *ours, int rounds)
{
    double ratio = geometric_mean(theirs, rounds) / geometric_mean(ours, rounds), squares = 0;
    for (int i = 0; i < rounds; i++)
        squares += pow(log_time(theirs[i]) - log_time(ours[i]) - log(ratio), 2);
    double spread = exp(student_t(rounds - 1) * sqrt(squares / (rounds - 1) / rounds));
    double low = ratio / spread, high = ratio * spread;
    return (struct speed_up){ratio, low, high, .noise = low <= 1 && 1 <= high};
}
