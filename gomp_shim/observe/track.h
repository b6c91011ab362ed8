/* A track is what the reports know of one thread. After that thread's exit, it serves a new one.
 * Only its thread writes it, and the reports read its atomics while the others still run. */
#ifndef SHIM_OBSERVE_TRACK_H
#define SHIM_OBSERVE_TRACK_H

#include "gomp_shim/observe/constructs.h"
#include "gomp_shim/observe/trace.h"
#include "libfj/watch.h"

/* Times are in nanoseconds. */
enum shim_counter {
    SHIM_REGIONS,
    SHIM_NESTED_REGIONS,
    SHIM_LARGEST_TEAM,
    SHIM_CREATED,
    SHIM_AT_ONCE,
    SHIM_RAN,
    SHIM_MOVED,
    SHIM_STEALS,
    SHIM_SLEEPS,
    SHIM_BUSY,
    SHIM_IDLE,
    SHIM_SERIAL_WORK,
    SHIM_REGION_WORK,
    SHIM_DIVISIBLE_WORK, /* the part of that in tasks and in pieces of loops */
    SHIM_SPAN,           /* the longest that any task has had here */
    SHIM_REGION_SPAN,    /* the sum over its outermost regions that have ended */
    SHIM_OPEN_SPAN,      /* one more than the span before the one that has not, or 0 */
    SHIM_DROPPED,
    SHIM_COUNTERS,
};

struct shim_track {
    struct fj_watcher watcher;
    _Atomic(struct shim_track *) next;
    struct shim_track *next_free;
    unsigned number;

    _Atomic uint64_t counter[SHIM_COUNTERS];
    _Atomic uint64_t state; /* when it began << 2 | the state, as in track.c */
    struct shim_tallies tallies;
    struct shim_events events;

    struct shim_record *running;
    bool has_queued_piece;
    uint64_t now;                     /* at its last look at the clock */
    uint64_t unclaimed;               /* busy time up to then that no lap has returned */
    uint64_t preempted, preempted_at; /* the system's figure, and when it was read */
};

/* For a word that only the calling thread writes. */
static inline void shim_add(_Atomic uint64_t *word, uint64_t amount)
{
    fj_store(word, fj_load(word, relaxed) + amount, relaxed);
}

static inline void shim_count(struct shim_track *track, enum shim_counter counter, uint64_t amount)
{
    shim_add(&track->counter[counter], amount);
}

/* The calling thread's, or NULL. */
static inline struct shim_track *shim_track(void)
{
    return (struct shim_track *)fj_self->watcher;
}

struct shim_track *shim_track_attach(void);

/* Sets `now`. Returns the time since the last lap, less any in which the thread was idle or, for a
 * profile, had no CPU. */
uint64_t shim_track_lap(struct shim_track *track);

/* Any thread may call these. */
struct shim_track *shim_first_track(void);
uint64_t shim_track_read(const struct shim_track *track, enum shim_counter counter);
uint64_t shim_tracks_sum(enum shim_counter counter);
uint64_t shim_tracks_max(enum shim_counter counter);

static inline struct shim_track *shim_next_track(const struct shim_track *track)
{
    return fj_load(&track->next, acquire);
}

/* In a child process: leaves only the calling thread's track, with nothing counted. */
void shim_tracks_restart(void);

#endif
