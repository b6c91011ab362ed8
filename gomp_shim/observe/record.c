#include "gomp_shim/observe/record.h"

#include "gomp_shim/observe/accesses.h"
#include "libfj/sanitizer.h"

#include <stdlib.h>

void shim_raise(_Atomic uint64_t *word, uint64_t value)
{
    uint64_t seen = fj_load(word, relaxed);
    while (seen < value && !fj_cas(word, &seen, value, relaxed, relaxed))
        continue;
}

void shim_signal(struct shim_junction *junction, uint64_t span)
{
    if (shim_observed_by(SHIM_PROFILE))
        shim_raise(&junction->span, span);
    fj_sanitizer_release(junction);
}

void shim_await(struct shim_junction *junction, struct shim_record *record)
{
    uint64_t span = fj_load(&junction->span, relaxed);
    record->span = FJ_MAX(record->span, span);
    fj_sanitizer_acquire(junction);
}

struct shim_record *shim_running_now(void)
{
    struct shim_track *track = shim_track();
    struct shim_record *record = track->running;
    if (!shim_observed_by(SHIM_PROFILE | SHIM_TRACE))
        return record;
    uint64_t ns = shim_track_lap(track);
    if (!record || record->pauses)
        return record;
    struct shim_region_record *region = record->region;
    record->work += ns;
    if (region->serial)
        record->span = region->thread_span = FJ_MAX(record->span, region->thread_span) + ns;
    else
        record->span += ns / (record->loop.overlap + 1);
    shim_count(track, region->depth ? SHIM_REGION_WORK : SHIM_SERIAL_WORK, ns);
    if (region->depth && (record->is_explicit || record->loop.in_piece))
        shim_count(track, SHIM_DIVISIBLE_WORK, ns);
    shim_raise(&track->counter[SHIM_SPAN], record->span);
    return record;
}

void shim_observe_pause(void)
{
    shim_running_now()->pauses++;
}

void shim_observe_resume(void)
{
    shim_running_now()->pauses--;
}

void shim_record_begin(struct shim_record *record)
{
    struct shim_track *track = shim_track();
    record->outer = shim_running_now();
    record->began = track->now;
    track->running = record;
}

struct shim_record *shim_record_end(void)
{
    struct shim_record *record = shim_running_now();
    shim_track()->running = record->outer;
    shim_accesses_forget(record);
    return record;
}

void shim_record_report(const struct shim_record *record, unsigned count)
{
    if (!shim_observed_by(SHIM_PROFILE | SHIM_TRACE))
        return;
    struct shim_track *track = shim_track();
    struct shim_tally *tally = shim_tally_of(&track->tallies, record->fn, !record->is_explicit);
    shim_add(&tally->count, count);
    shim_add(&tally->work, record->work);
    shim_raise(&tally->longest, record->work);
    shim_trace_slice(track, record->is_explicit ? SHIM_TASK_SLICE : SHIM_MEMBER_SLICE,
                     tally->construct, record->began);
}

void shim_record_release(struct shim_record *record)
{
    if (fj_sub(&record->references, 1, acq_rel) == 1)
        free(record);
}

struct shim_record *shim_wait_begin(void)
{
    shim_observe_pause();
    struct shim_track *track = shim_track();
    track->running->wait_began = track->now;
    return track->running;
}

void shim_wait_end(enum shim_slice kind)
{
    shim_observe_resume();
    struct shim_track *track = shim_track();
    shim_trace_slice(track, kind, NULL, track->running->wait_began);
}
