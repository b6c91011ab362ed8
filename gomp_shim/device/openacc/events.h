/* OpenACC's profiling interface: tells registered callbacks when an operation begins and ends. */
#ifndef SHIM_OPENACC_EVENTS_H
#define SHIM_OPENACC_EVENTS_H

#include "gomp_shim/abi/openacc.h"

/* The callbacks of both events get the same records, and may keep notes in them. */
struct shim_acc_span {
    acc_event_t start; /* acc_ev_none if nobody is listening */
    acc_prof_info general;
    acc_event_info event;
    acc_api_info api;
};

/* True only if no callback is registered and GOMP_DEBUG is off, so that spans may be left out. */
extern FJ_HIDDEN atomic_bool shim_acc_unobserved;

void shim_acc_begin(struct shim_acc_span *span, acc_event_t start, acc_construct_t construct,
                    int queue);
void shim_acc_begin_init(struct shim_acc_span *span, acc_device_t type, int number, bool implicit);
void shim_acc_end(struct shim_acc_span *span);

#endif
