/* The trace: each track's events, within one budget for the process, and their form as JSON. */
#ifndef FJOMP_OBSERVE_TRACE_H
#define FJOMP_OBSERVE_TRACE_H

#include "omp/observe/constructs.h"

#include <stdio.h>

enum fjomp_slice {
    FJOMP_REGION_SLICE,
    FJOMP_MEMBER_SLICE,
    FJOMP_TASK_SLICE,
    FJOMP_BARRIER_SLICE,
    FJOMP_TASKWAIT_SLICE,
    FJOMP_TASKGROUP_SLICE,
    FJOMP_IDLE_SLICE,
    FJOMP_CREATE_MARK, /* a tiny slice at the tail of an arrow; fjomp_trace_arrow adds it */
    FJOMP_STEAL_ARROW,
    FJOMP_DEPENDENCE_ARROW,
};

struct fjomp_moment {
    uint64_t time;
    unsigned track;
};

struct fjomp_events {
    _Atomic(struct fjomp_page *) first;
    struct fjomp_page *last;
};

struct fjomp_track;

/* Each ends at the track's `now`, and does nothing without a trace. CONSTRUCT is NULL for a wait.
 */
void fjomp_trace_slice(struct fjomp_track *track, enum fjomp_slice kind,
                       struct fjomp_construct *construct, uint64_t began);
void fjomp_trace_arrow(struct fjomp_track *track, enum fjomp_slice kind, struct fjomp_moment from);

/* At the start of a process, forked or not. */
void fjomp_trace_restart(void);

/* Writes the rest of a JSON object whose "otherData" is open. Returns the number of events. */
uint64_t fjomp_trace_write(FILE *file);

/* Says what was dropped, in words that need no escaping. To be freed. NULL if nothing was. */
char *fjomp_trace_losses(void);

#endif
