/* The trace: each track's events, within one budget for the process, and their form as JSON. */
#ifndef SHIM_OBSERVE_TRACE_H
#define SHIM_OBSERVE_TRACE_H

#include "gomp_shim/observe/constructs.h"

#include <stdio.h>

enum shim_slice {
    SHIM_REGION_SLICE,
    SHIM_MEMBER_SLICE,
    SHIM_TASK_SLICE,
    SHIM_BARRIER_SLICE,
    SHIM_TASKWAIT_SLICE,
    SHIM_TASKGROUP_SLICE,
    SHIM_IDLE_SLICE,
    SHIM_CREATE_MARK, /* a tiny slice at the tail of an arrow; shim_trace_arrow adds it */
    SHIM_STEAL_ARROW,
    SHIM_DEPENDENCE_ARROW,
};

struct shim_moment {
    uint64_t time;
    unsigned track;
};

struct shim_events {
    _Atomic(struct shim_page *) first;
    struct shim_page *last;
};

struct shim_track;

/* Each ends at the track's `now`, and does nothing without a trace. CONSTRUCT is NULL for a wait.
 */
void shim_trace_slice(struct shim_track *track, enum shim_slice kind,
                      struct shim_construct *construct, uint64_t began);
void shim_trace_arrow(struct shim_track *track, enum shim_slice kind, struct shim_moment from);

/* At the start of a process, forked or not. */
void shim_trace_restart(void);

/* Writes the rest of a JSON object whose "otherData" is open. Returns the number of events. */
uint64_t shim_trace_write(FILE *file);

/* Says what was dropped, in words that need no escaping. To be freed. NULL if nothing was. */
char *shim_trace_losses(void);

#endif
