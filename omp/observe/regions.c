/* Regions, implicit tasks, barriers and taskgroups. */
#include "libfj/base/fail.h"
#include "libfj/os/reports.h"
#include "omp/observe/accesses.h"
#include "omp/observe/loops.h"
#include "omp/observe/process.h"
#include "omp/observe/record.h"

#include <stdlib.h>

/* What a thread did before its first OpenMP call is serial work too. */
static uint64_t begin_thread(struct fjomp_track *track)
{
    uint64_t run = fjomp_observed_by(FJOMP_PROFILE) ? fj_os_time_run() : 0;
    fjomp_count(track, FJOMP_SERIAL_WORK, run);
    return fjomp_track_read(track, FJOMP_SPAN) + run;
}

void fjomp_on_next_construct(const void *construct)
{
    fjomp_track()->next_construct = construct;
}

void fjomp_on_region_begin(void **slot, const struct fjomp_new_region *begun)
{
    struct fjomp_track *track = fjomp_track_attach();
    struct fjomp_record *encountering = track->running;
    struct fjomp_region_record *region = *slot = fj_allocate_lines(sizeof *region);
    *region =
        (struct fjomp_region_record){.encountering = encountering,
                                     .fn = (void *)(track->next_construct ?: begun->construct),
                                     .size = begun->size,
                                     .is_parallel = begun->kind == FJOMP_PARALLEL_REGION,
                                     .serial = begun->is_serial};
    track->next_construct = NULL;
    if (!encountering) {
        fjomp_signal(&region->start, begin_thread(track));
        return;
    }
    fjomp_observe_pause();
    region->began = track->now;
    region->depth = encountering->region->depth;
    fjomp_signal(&region->start, encountering->span);
    if (!region->is_parallel)
        return;
    fjomp_process_is_active();
    fjomp_count(track, FJOMP_REGIONS, 1);
    fjomp_raise(&track->counter[FJOMP_LARGEST_TEAM], begun->size);
    if (region->depth++)
        fjomp_count(track, FJOMP_NESTED_REGIONS, 1);
    else
        fj_store(&track->counter[FJOMP_OPEN_SPAN], encountering->span + 1, relaxed);
}

static void free_region(struct fjomp_region_record *region)
{
    fjomp_sequences_free(region);
    free(region);
}

void fjomp_on_region_end(void *slot)
{
    struct fjomp_track *track = fjomp_track();
    struct fjomp_region_record *region = slot;
    struct fjomp_record *encountering = region->encountering;
    uint64_t before = encountering->span;
    fjomp_await(&region->phases[0], encountering);
    fjomp_await(&region->phases[1], encountering);
    fjomp_observe_resume();
    if (region->depth && !encountering->region->depth) {
        fjomp_count(track, FJOMP_REGION_SPAN, encountering->span - before);
        fj_store(&track->counter[FJOMP_OPEN_SPAN], 0, relaxed);
    }
    if (region->is_parallel && fjomp_observed_by(FJOMP_TRACE))
        fjomp_trace_slice(track, FJOMP_REGION_SLICE,
                          fjomp_tally_of(&track->tallies, region->fn, true)->construct,
                          region->began);
    free_region(region);
}

void fjomp_on_member_begin(void *slot, FJ_UNUSED unsigned index)
{
    fjomp_track_attach();
    struct fjomp_region_record *region = slot;
    struct fjomp_record *record = fj_allocate(sizeof *record);
    *record = (struct fjomp_record){region->fn, region, .phase = region->phases, .references = 1,
                                    .wait = FJOMP_NO_WAIT};
    fjomp_await(&region->start, record);
    fjomp_record_begin(record);
}

void fjomp_on_member_end(void)
{
    struct fjomp_record *record = fjomp_record_end();
    struct fjomp_region_record *region = record->region;
    fjomp_loop_record_leave(record);
    fjomp_signal(record->phase, record->span);
    if (region->is_parallel)
        fjomp_record_report(record, record->outer == region->encountering);
    fjomp_record_release(record);
    if (!region->encountering)
        free_region(region);
}

/* Nobody can signal this junction for a later barrier until the caller has reached the next. */
static void end_barrier(void)
{
    struct fjomp_record *record = fjomp_running();
    struct fjomp_junction *phases = record->region->phases;
    fjomp_await(record->phase, record);
    record->phase = &phases[record->phase == phases];
    fjomp_accesses_forget(record);
    fjomp_wait_end(FJOMP_BARRIER_SLICE);
}

void fjomp_on_group_begin(void)
{
    struct fjomp_record *record = fjomp_running();
    struct fjomp_group_record *group = fj_allocate(sizeof *group);
    *group = (struct fjomp_group_record){.outer = record->group};
    record->group = group;
}

static void end_group(void)
{
    struct fjomp_record *record = fjomp_running();
    struct fjomp_group_record *group = record->group;
    fjomp_await(&group->end, record);
    record->group = group->outer;
    free(group);
    fjomp_wait_end(FJOMP_TASKGROUP_SLICE);
}

void fjomp_on_wait_begin(enum fjomp_wait kind)
{
    if (!fjomp_track() || !fjomp_running())
        return;
    struct fjomp_record *record = fjomp_wait_begin();
    record->wait = kind;
    if (kind < FJOMP_REGION_BARRIER) {
        fjomp_loop_record_leave(record);
        fjomp_signal(record->phase, record->span);
    }
}

/* It signals nothing, since later siblings follow their parent anyway. */
void fjomp_on_depend_wait(const struct fjomp_dependence *dependences, size_t count)
{
    fjomp_on_wait_begin(FJOMP_DEPEND_WAIT);
    fjomp_ties_declare(&fjomp_running()->ties, fjomp_running(), dependences, count);
}

void fjomp_on_wait_end(void)
{
    struct fjomp_record *record = fjomp_track() ? fjomp_running() : NULL;
    if (!record)
        return;
    enum fjomp_wait kind = record->wait;
    record->wait = FJOMP_NO_WAIT;
    if (kind < FJOMP_REGION_BARRIER)
        return end_barrier();
    if (kind == FJOMP_TASKGROUP)
        return end_group();
    if (kind > FJOMP_DEPEND_WAIT)
        return fjomp_observe_resume();
    if (kind == FJOMP_TASKWAIT) {
        fjomp_await(&record->children, record);
        fjomp_accesses_forget(record);
    }
    fjomp_ties_await(&record->ties, record, false);
    fjomp_ties_release(&record->ties);
    record->ties = (struct fjomp_ties){0};
    fjomp_wait_end(FJOMP_TASKWAIT_SLICE);
}
