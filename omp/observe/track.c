#include "omp/observe/track.h"

#include "libfj/base/fail.h"
#include "libfj/os/reports.h"
#include "omp/observe/hooks.h"

enum state { VACANT, BUSY, IDLE, STATES = 4 };

enum {
    PREEMPTION_CHECK_NS = 200000, /* a check takes a few microseconds */
    SHORTEST_IDLE_SLICE_NS = 2000,
};

/* Readers walk the list with no lock: linking a track (release) pairs with their loads. */
static struct {
    fj_lock lock;
    _Atomic(struct fjomp_track *) first;
    struct fjomp_track *last, *free;
} tracks;

static enum state state_of(const struct fjomp_track *track)
{
    return fj_load(&track->state, relaxed) % STATES;
}

static void read_clock(struct fjomp_track *track)
{
    uint64_t now = fj_os_stopwatch(), ns = now - track->now;
    if (fjomp_observed_by(FJOMP_PROFILE) && now - track->preempted_at > PREEMPTION_CHECK_NS) {
        /* A preemption can fall between the two readings, so read until they agree. */
        uint64_t before = track->preempted, latest = fj_os_time_preempted();
        do {
            track->preempted = latest;
            track->preempted_at = fj_os_stopwatch();
        } while (track->preempted_at - now > PREEMPTION_CHECK_NS &&
                 (latest = fj_os_time_preempted()) > track->preempted);
        if (track->preempted_at - now > PREEMPTION_CHECK_NS)
            ns = track->preempted_at - track->now;
        ns -= FJ_MIN(ns, track->preempted - before);
        now = track->preempted_at;
    }
    track->now = now;
    if (state_of(track) == BUSY)
        track->unclaimed += ns;
}

uint64_t fjomp_track_lap(struct fjomp_track *track)
{
    read_clock(track);
    uint64_t ns = track->unclaimed;
    track->unclaimed = 0;
    return ns;
}

static void enter(struct fjomp_track *track, enum state state)
{
    if (!fjomp_observed_by(FJOMP_STATS | FJOMP_TRACE | FJOMP_PROFILE))
        return;
    read_clock(track);
    uint64_t old = fj_swap(&track->state, track->now * STATES + state, relaxed);
    uint64_t began = old / STATES;
    if (old % STATES != VACANT)
        fjomp_count(track, old % STATES == BUSY ? FJOMP_BUSY : FJOMP_IDLE, track->now - began);
    if (old % STATES == IDLE && track->now - began >= SHORTEST_IDLE_SLICE_NS)
        fjomp_trace_slice(track, FJOMP_IDLE_SLICE, NULL, began);
}

static void vacate(struct fjomp_track *track)
{
    enter(track, VACANT);
    track->running = NULL;
    track->unclaimed = 0;
    fj_self->watcher = NULL;
    fj_lock_take(&tracks.lock);
    track->next_free = tracks.free;
    tracks.free = track;
    fj_lock_release(&tracks.lock);
}

void fj_watch_notice(enum fj_event event, FJ_UNUSED const void *function)
{
    struct fjomp_track *track = fjomp_track();
    if (!track)
        return;
    switch (event) {
    case FJ_GOES_IDLE:
        return enter(track, IDLE);
    case FJ_GETS_BUSY:
        return enter(track, BUSY);
    case FJ_SLEEPS:
        return fjomp_count(track, FJOMP_SLEEPS, 1);
    case FJ_STEALS:
        return fjomp_count(track, FJOMP_STEALS, 1);
    default:
        return;
    case FJ_EXITS:
        return vacate(track);
    }
}

static void append(struct fjomp_track *track)
{
    track->number = tracks.last ? tracks.last->number + 1 : 0;
    fj_store(tracks.last ? &tracks.last->next : &tracks.first, track, release);
    tracks.last = track;
}

struct fjomp_track *fjomp_track_attach(void)
{
    struct fjomp_track *track = fjomp_track();
    if (track)
        return track;
    fj_lock_take(&tracks.lock);
    track = tracks.free;
    if (track)
        tracks.free = track->next_free;
    else
        append(track = fj_allocate_lines(sizeof *track));
    fj_lock_release(&tracks.lock);
    fj_self->watcher = (struct fj_watcher *)track;
    track->preempted = track->preempted_at = 0;
    enter(track, BUSY);
    return track;
}

struct fjomp_track *fjomp_first_track(void)
{
    return fj_load(&tracks.first, acquire);
}

uint64_t fjomp_track_read(const struct fjomp_track *track, enum fjomp_counter counter)
{
    uint64_t value = fj_load(&track->counter[counter], relaxed);
    uint64_t state = fj_load(&track->state, relaxed);
    if ((counter == FJOMP_BUSY && state % STATES == BUSY) ||
        (counter == FJOMP_IDLE && state % STATES == IDLE)) {
        uint64_t now = fj_os_stopwatch();
        value += now - FJ_MIN(now, state / STATES);
    }
    return value;
}

uint64_t fjomp_tracks_sum(enum fjomp_counter counter)
{
    uint64_t sum = 0;
    for (const struct fjomp_track *track = fjomp_first_track(); track;
         track = fjomp_next_track(track))
        sum += fjomp_track_read(track, counter);
    return sum;
}

uint64_t fjomp_tracks_max(enum fjomp_counter counter)
{
    uint64_t most = 0;
    for (const struct fjomp_track *track = fjomp_first_track(); track;
         track = fjomp_next_track(track)) {
        uint64_t value = fjomp_track_read(track, counter);
        most = FJ_MAX(most, value);
    }
    return most;
}

/* The old tracks stay allocated, since other threads may have been changing them. */
void fjomp_tracks_restart(void)
{
    struct fjomp_track *old = fjomp_track();
    tracks = (__typeof__(tracks)){0};
    if (old) {
        fj_self->watcher = NULL;
        fjomp_track_attach()->running = old->running;
    }
}
