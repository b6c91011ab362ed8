#include "omp/observe/record.h"

#include "libfj/base/sanitizer.h"
#include "omp/observe/accesses.h"

#include <stdlib.h>

void fjomp_raise(_Atomic uint64_t *word, uint64_t value)
{
    uint64_t seen = fj_load(word, relaxed);
    while (seen < value && !fj_cas(word, &seen, value, relaxed, relaxed))
        continue;
}

void fjomp_signal(struct fjomp_junction *junction, uint64_t span)
{
    if (fjomp_observed_by(FJOMP_PROFILE))
        fjomp_raise(&junction->span, span);
    fj_sanitizer_release(junction);
}

void fjomp_await(struct fjomp_junction *junction, struct fjomp_record *record)
{
    uint64_t span = fj_load(&junction->span, relaxed);
    record->span = FJ_MAX(record->span, span);
    fj_sanitizer_acquire(junction);
}

struct fjomp_record *fjomp_running_now(void)
{
    struct fjomp_track *track = fjomp_track();
    struct fjomp_record *record = track->running;
    if (!fjomp_observed_by(FJOMP_PROFILE | FJOMP_TRACE))
        return record;
    uint64_t ns = fjomp_track_lap(track);
    if (!record || record->pauses)
        return record;
    struct fjomp_region_record *region = record->region;
    record->work += ns;
    if (region->serial)
        record->span = region->thread_span = FJ_MAX(record->span, region->thread_span) + ns;
    else
        record->span += ns / (record->loop.overlap + 1);
    fjomp_count(track, region->depth ? FJOMP_REGION_WORK : FJOMP_SERIAL_WORK, ns);
    if (region->depth && (record->is_explicit || record->loop.in_piece))
        fjomp_count(track, FJOMP_DIVISIBLE_WORK, ns);
    fjomp_raise(&track->counter[FJOMP_SPAN], record->span);
    return record;
}

void fjomp_observe_pause(void)
{
    fjomp_running_now()->pauses++;
}

void fjomp_observe_resume(void)
{
    fjomp_running_now()->pauses--;
}

void fjomp_record_begin(struct fjomp_record *record)
{
    struct fjomp_track *track = fjomp_track();
    record->outer = fjomp_running_now();
    record->began = track->now;
    track->running = record;
}

struct fjomp_record *fjomp_record_end(void)
{
    struct fjomp_record *record = fjomp_running_now();
    fjomp_track()->running = record->outer;
    fjomp_accesses_forget(record);
    return record;
}

void fjomp_record_report(const struct fjomp_record *record, unsigned count)
{
    if (!fjomp_observed_by(FJOMP_PROFILE | FJOMP_TRACE))
        return;
    struct fjomp_track *track = fjomp_track();
    struct fjomp_tally *tally = fjomp_tally_of(&track->tallies, record->fn, !record->is_explicit);
    fjomp_add(&tally->count, count);
    fjomp_add(&tally->work, record->work);
    fjomp_raise(&tally->longest, record->work);
    fjomp_trace_slice(track, record->is_explicit ? FJOMP_TASK_SLICE : FJOMP_MEMBER_SLICE,
                      tally->construct, record->began);
}

void fjomp_record_release(struct fjomp_record *record)
{
    if (fj_sub(&record->references, 1, acq_rel) == 1)
        free(record);
}

struct fjomp_record *fjomp_wait_begin(void)
{
    fjomp_observe_pause();
    struct fjomp_track *track = fjomp_track();
    track->running->wait_began = track->now;
    return track->running;
}

void fjomp_wait_end(enum fjomp_slice kind)
{
    fjomp_observe_resume();
    struct fjomp_track *track = fjomp_track();
    fjomp_trace_slice(track, kind, NULL, track->running->wait_began);
}
