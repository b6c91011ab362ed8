/* A track is what the reports know of one thread. After that thread's exit, it serves a new one.
 * Only its thread writes it, and the reports read its atomics while the others still run. */
#ifndef FJOMP_OBSERVE_TRACK_H
#define FJOMP_OBSERVE_TRACK_H

#include "libfj/base/watch.h"
#include "omp/observe/constructs.h"
#include "omp/observe/trace.h"

/* Times are in nanoseconds. */
enum fjomp_counter {
    FJOMP_REGIONS,
    FJOMP_NESTED_REGIONS,
    FJOMP_LARGEST_TEAM,
    FJOMP_CREATED,
    FJOMP_AT_ONCE,
    FJOMP_RAN,
    FJOMP_MOVED,
    FJOMP_STEALS,
    FJOMP_SLEEPS,
    FJOMP_BUSY,
    FJOMP_IDLE,
    FJOMP_SERIAL_WORK,
    FJOMP_REGION_WORK,
    FJOMP_DIVISIBLE_WORK, /* the part of that in tasks and in pieces of loops */
    FJOMP_SPAN,           /* the longest that any task has had here */
    FJOMP_REGION_SPAN,    /* the sum over its outermost regions that have ended */
    FJOMP_OPEN_SPAN,      /* one more than the span before the one that has not, or 0 */
    FJOMP_DROPPED,
    FJOMP_COUNTERS,
};

struct fjomp_track {
    _Atomic(struct fjomp_track *) next;
    struct fjomp_track *next_free;
    unsigned number;

    _Atomic uint64_t counter[FJOMP_COUNTERS];
    _Atomic uint64_t state; /* when it began << 2 | the state, as in track.c */
    struct fjomp_tallies tallies;
    struct fjomp_events events;

    struct fjomp_record *running;
    const void *next_construct;
    uint64_t now;                     /* at its last look at the clock */
    uint64_t unclaimed;               /* busy time up to then that no lap has returned */
    uint64_t preempted, preempted_at; /* the system's figure, and when it was read */
};

/* For a word that only the calling thread writes. */
static inline void fjomp_add(_Atomic uint64_t *word, uint64_t amount)
{
    fj_store(word, fj_load(word, relaxed) + amount, relaxed);
}

static inline void fjomp_count(struct fjomp_track *track, enum fjomp_counter counter,
                               uint64_t amount)
{
    fjomp_add(&track->counter[counter], amount);
}

/* The calling thread's, or NULL. */
static inline struct fjomp_track *fjomp_track(void)
{
    return (struct fjomp_track *)fj_self->watcher;
}

struct fjomp_track *fjomp_track_attach(void);

/* Sets `now`. Returns the time since the last lap, less any in which the thread was idle or, for a
 * profile, had no CPU. */
uint64_t fjomp_track_lap(struct fjomp_track *track);

/* Any thread may call these. */
struct fjomp_track *fjomp_first_track(void);
uint64_t fjomp_track_read(const struct fjomp_track *track, enum fjomp_counter counter);
uint64_t fjomp_tracks_sum(enum fjomp_counter counter);
uint64_t fjomp_tracks_max(enum fjomp_counter counter);

static inline struct fjomp_track *fjomp_next_track(const struct fjomp_track *track)
{
    return fj_load(&track->next, acquire);
}

/* In a child process: leaves only the calling thread's track, with nothing counted. */
void fjomp_tracks_restart(void);

#endif
