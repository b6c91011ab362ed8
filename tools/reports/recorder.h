/* The half of the library that runs within the program's threads, and fills the figures. */
#ifndef REPORTS_RECORDER_H
#define REPORTS_RECORDER_H

#include "omp/observe/listener.h"
#include "tools/reports/figures.h"

/* process.c */

extern struct fjomp_report_settings wanted;
extern struct figures *own; /* this process's, once a thread has a track */

/* NULL if there is no room. */
struct track *track_take(void);
void track_give_back(struct track *track);

void process_is_active(void);
void process_forked(struct fjomp_thread_record *thread);
void process_report(void);

/* A thread begins or ends work for a pool. Returns for how long at least one has been at it. */
uint64_t pool_clock(int change, uint64_t now);

/* tallies.c */

static inline uint64_t key_of(enum site_kind kind, const void *address)
{
    return (uint64_t)kind << 56 | (uintptr_t)address;
}

/* NULL if there is no room. */
struct tally *tally_of(struct track *track, uint64_t key);

/* chains.c */

void chain_assign(struct fjomp_chain *to, const struct fjomp_chain *from);
void chain_raise(struct fjomp_chain *to, const struct fjomp_chain *from);
void chain_extend(struct fjomp_chain *chain, uint64_t site, uint64_t ns);

/* CHAIN is sure to be part of the track's longest: moves its shares to the tallies. */
void chain_settle(struct fjomp_chain *chain, struct track *track);

/* timeline.c */

/* Each takes the track's last look at the clock as the present. */
void slice_open(struct track *track, enum slice_kind kind, const struct tally *tally,
                const void *owner);
void slice_add(struct track *track, enum slice_kind kind, uint64_t began);
void arrow_add(struct track *track, enum slice_kind kind, const struct fjomp_point_timing *from);

/* These return NULL, or do nothing, if the innermost open slice is not there or not OWNER's. */
const struct slice *innermost_slice(const struct track *track);
void slice_close(struct track *track, const void *owner);

/* clock.c */

/* Counts the time since the track's last look at the clock, for what the thread was doing. */
void clock_enter(struct fjomp_thread_record *thread);

/* Notes what it does from now on. */
void clock_leave(struct fjomp_thread_record *thread);

/* The running task's barrier is over. */
void clock_barrier_end(struct fjomp_thread_record *thread);

/* NS passed between a signal to this thread and its response. */
void clock_latency(struct track *track, struct tally *tally, uint64_t ns, unsigned threads);

extern const struct fjomp_listener recorder;

#endif
