/* What fjrun calls in the reports' library. */
#ifndef REPORTS_COLLECT_H
#define REPORTS_COLLECT_H

#include <stdbool.h>

enum fj_collection {
    FJ_WHILE_RUNNING,
    FJ_AFTER_EXIT,   /* processes that live on will report for themselves */
    FJ_AFTER_SIGNAL, /* they are probably dying too */
};

/* Reports for each process that has left its figures in SPOOL and has died. Except while the job
 * is running, it leaves the folder empty. */
typedef void fj_reports_collect_fn(const char *spool, enum fj_collection when);

#endif
