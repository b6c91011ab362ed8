/* OpenACC's profiling interface: tells registered callbacks when an operation begins and ends. */
#ifndef GOMP_SHIM_OPENACC_EVENTS_H
#define GOMP_SHIM_OPENACC_EVENTS_H

#include "gomp_shim/abi/openacc.h"

/* The callbacks of both events get the same records, and may keep notes in them. */
struct fjomp_acc_span {
    acc_event_t start; /* acc_ev_none if nobody is listening */
    acc_prof_info general;
    acc_event_info event;
    acc_api_info api;
};

/* True only if no callback is registered and GOMP_DEBUG is off, so that spans may be left out. */
extern FJ_HIDDEN atomic_bool fjomp_acc_unobserved;

void fjomp_acc_begin(struct fjomp_acc_span *span, acc_event_t start, acc_construct_t construct,
                     int queue);
void fjomp_acc_begin_init(struct fjomp_acc_span *span, acc_device_t type, int number,
                          bool implicit);
void fjomp_acc_end(struct fjomp_acc_span *span);

/* Turns callbacks back on in the threads that turned them off. */
void fjomp_acc_forget_threads(void);

#endif
