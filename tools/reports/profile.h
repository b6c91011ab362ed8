/* What the figures say of where the time went. Times are in nanoseconds. */
#ifndef REPORTS_PROFILE_H
#define REPORTS_PROFILE_H

#include "tools/reports/report.h"

struct loss {
    const struct site *site;
    enum use use;
    double time;
};

struct profile {
    unsigned threads;
    double elapsed, total; /* the second is all the threads' time, and the sum of `time` */
    double time[USES];
    enum use main_loss; /* WORK if nothing was lost */

    struct loss *losses; /* the largest first */
    size_t loss_count;
    struct site **constructs; /* the most work first */
    size_t construct_count;

    bool has_span; /* which is not measured in pools */
    double work, span, region_work, region_span;
    double attributed_span; /* the sum of the sites' */
};

struct profile profile_create(const struct summary *summary);
void profile_destroy(const struct profile *profile);

#endif
