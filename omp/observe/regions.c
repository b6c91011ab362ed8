/* Regions, implicit tasks, barriers and taskgroups. */
#include "libfj/base/fail.h"
#include "libfj/os/reports.h"
#include "omp/observe/accesses.h"
#include "omp/observe/loops.h"
#include "omp/observe/process.h"
#include "omp/observe/record.h"
#include "omp/team.h"

#include <stdlib.h>

/* A team of one counts as parallel only if a larger OMP_NUM_THREADS would have made it so. */
static bool is_serial(const struct fjomp_team *team)
{
    if (team->region.level == 0)
        return true;
    const struct fjomp_icvs *icvs = fjomp_member_icvs(team->region.outer);
    return team->size == 1 && (icvs->threads > 1 || team->region.level > icvs->max_active_levels);
}

/* What a thread did before its first OpenMP call is serial work too. */
static uint64_t begin_thread(struct fjomp_track *track)
{
    uint64_t run = fjomp_observed_by(FJOMP_PROFILE) ? fj_os_time_run() : 0;
    fjomp_count(track, FJOMP_SERIAL_WORK, run);
    return fjomp_track_read(track, FJOMP_SPAN) + run;
}

void fjomp_observe_region_begin(struct fjomp_team *team, void (*fn)(void *))
{
    struct fjomp_track *track = fjomp_track_attach();
    struct fjomp_record *encountering = track->running;
    struct fjomp_region_record *region = team->observed = fj_allocate_lines(sizeof *region);
    *region = (struct fjomp_region_record){.encountering = encountering,
                                           .fn = fn,
                                           .is_parallel = team->region.level > 0,
                                           .serial = is_serial(team)};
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
    fjomp_raise(&track->counter[FJOMP_LARGEST_TEAM], team->size);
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

void fjomp_observe_region_end(struct fjomp_team *team)
{
    struct fjomp_track *track = fjomp_track();
    struct fjomp_region_record *region = team->observed;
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
                          fjomp_tally_of(&track->tallies, region->construct_fn, true)->construct,
                          region->began);
    free_region(region);
}

void fjomp_observe_member_begin(struct fjomp_member *member)
{
    fjomp_track_attach();
    struct fjomp_region_record *region = member->team->observed;
    struct fjomp_record *record = fj_allocate(sizeof *record);
    *record = (struct fjomp_record){region->fn, region, .phase = region->phases, .references = 1};
    fjomp_await(&region->start, record);
    fjomp_record_begin(record);
}

void fjomp_observe_member_end(struct fjomp_member *member)
{
    struct fjomp_record *record = fjomp_record_end();
    struct fjomp_region_record *region = record->region;
    fjomp_loop_record_leave(record);
    fjomp_signal(record->phase, record->span);
    if (region->is_parallel)
        fjomp_record_report(record, member->worker.index == 0);
    if (member->worker.index == 0)
        region->construct_fn = record->fn;
    fjomp_record_release(record);
    if (!region->encountering)
        free_region(region);
}

void fjomp_observe_barrier_begin(void)
{
    struct fjomp_record *record = fjomp_wait_begin();
    fjomp_loop_record_leave(record);
    fjomp_signal(record->phase, record->span);
}

/* Nobody can signal this junction for a later barrier until the caller has reached the next. */
void fjomp_observe_barrier_end(void)
{
    struct fjomp_record *record = fjomp_running();
    struct fjomp_junction *phases = record->region->phases;
    fjomp_await(record->phase, record);
    record->phase = &phases[record->phase == phases];
    fjomp_accesses_forget(record);
    fjomp_wait_end(FJOMP_BARRIER_SLICE);
}

void fjomp_observe_group_begin(void)
{
    struct fjomp_record *record = fjomp_running();
    struct fjomp_group_record *group = fj_allocate(sizeof *group);
    *group = (struct fjomp_group_record){.outer = record->group};
    record->group = group;
}

void fjomp_observe_group_wait(void)
{
    fjomp_wait_begin();
}

void fjomp_observe_group_end(void)
{
    struct fjomp_record *record = fjomp_running();
    struct fjomp_group_record *group = record->group;
    fjomp_await(&group->end, record);
    record->group = group->outer;
    free(group);
    fjomp_wait_end(FJOMP_TASKGROUP_SLICE);
}
