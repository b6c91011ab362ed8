/* Regions, implicit tasks, barriers and taskgroups. */
#include "gomp_shim/observe/accesses.h"
#include "gomp_shim/observe/loops.h"
#include "gomp_shim/observe/process.h"
#include "gomp_shim/observe/record.h"
#include "gomp_shim/team.h"
#include "libfj/fail.h"
#include "libfj/os/reports.h"

#include <stdlib.h>

/* A team of one counts as parallel only if a larger OMP_NUM_THREADS would have made it so. */
static bool is_serial(const struct shim_team *team)
{
    if (team->region.level == 0)
        return true;
    const struct shim_icvs *icvs = shim_member_icvs(team->region.outer);
    return team->size == 1 && (icvs->threads > 1 || team->region.level > icvs->max_active_levels);
}

/* What a thread did before its first OpenMP call is serial work too. */
static uint64_t begin_thread(struct shim_track *track)
{
    uint64_t run = shim_observed_by(SHIM_PROFILE) ? fj_os_time_run() : 0;
    shim_count(track, SHIM_SERIAL_WORK, run);
    return shim_track_read(track, SHIM_SPAN) + run;
}

void shim_observe_region_begin(struct shim_team *team, void (*fn)(void *))
{
    struct shim_track *track = shim_track_attach();
    struct shim_record *encountering = track->running;
    struct shim_region_record *region = team->observed = fj_allocate_lines(sizeof *region);
    *region = (struct shim_region_record){.encountering = encountering,
                                          .fn = fn,
                                          .is_parallel = team->region.level > 0,
                                          .serial = is_serial(team)};
    if (!encountering) {
        shim_signal(&region->start, begin_thread(track));
        return;
    }
    shim_observe_pause();
    region->began = track->now;
    region->depth = encountering->region->depth;
    shim_signal(&region->start, encountering->span);
    if (!region->is_parallel)
        return;
    shim_process_is_active();
    shim_count(track, SHIM_REGIONS, 1);
    shim_raise(&track->counter[SHIM_LARGEST_TEAM], team->size);
    if (region->depth++)
        shim_count(track, SHIM_NESTED_REGIONS, 1);
    else
        fj_store(&track->counter[SHIM_OPEN_SPAN], encountering->span + 1, relaxed);
}

static void free_region(struct shim_region_record *region)
{
    shim_sequences_free(region);
    free(region);
}

void shim_observe_region_end(struct shim_team *team)
{
    struct shim_track *track = shim_track();
    struct shim_region_record *region = team->observed;
    struct shim_record *encountering = region->encountering;
    uint64_t before = encountering->span;
    shim_await(&region->phases[0], encountering);
    shim_await(&region->phases[1], encountering);
    shim_observe_resume();
    if (region->depth && !encountering->region->depth) {
        shim_count(track, SHIM_REGION_SPAN, encountering->span - before);
        fj_store(&track->counter[SHIM_OPEN_SPAN], 0, relaxed);
    }
    if (region->is_parallel && shim_observed_by(SHIM_TRACE))
        shim_trace_slice(track, SHIM_REGION_SLICE,
                         shim_tally_of(&track->tallies, region->construct_fn, true)->construct,
                         region->began);
    free_region(region);
}

void shim_observe_member_begin(struct shim_member *member)
{
    shim_track_attach();
    struct shim_region_record *region = member->team->observed;
    struct shim_record *record = fj_allocate(sizeof *record);
    *record = (struct shim_record){region->fn, region, .phase = region->phases, .references = 1};
    shim_await(&region->start, record);
    shim_record_begin(record);
}

void shim_observe_member_end(struct shim_member *member)
{
    struct shim_record *record = shim_record_end();
    struct shim_region_record *region = record->region;
    shim_loop_record_leave(record);
    shim_signal(record->phase, record->span);
    if (region->is_parallel)
        shim_record_report(record, member->worker.index == 0);
    if (member->worker.index == 0)
        region->construct_fn = record->fn;
    shim_record_release(record);
    if (!region->encountering)
        free_region(region);
}

void shim_observe_barrier_begin(void)
{
    struct shim_record *record = shim_wait_begin();
    shim_loop_record_leave(record);
    shim_signal(record->phase, record->span);
}

/* Nobody can signal this junction for a later barrier until the caller has reached the next. */
void shim_observe_barrier_end(void)
{
    struct shim_record *record = shim_running();
    struct shim_junction *phases = record->region->phases;
    shim_await(record->phase, record);
    record->phase = &phases[record->phase == phases];
    shim_accesses_forget(record);
    shim_wait_end(SHIM_BARRIER_SLICE);
}

void shim_observe_group_begin(void)
{
    struct shim_record *record = shim_running();
    struct shim_group_record *group = fj_allocate(sizeof *group);
    *group = (struct shim_group_record){.outer = record->group};
    record->group = group;
}

void shim_observe_group_wait(void)
{
    shim_wait_begin();
}

void shim_observe_group_end(void)
{
    struct shim_record *record = shim_running();
    struct shim_group_record *group = record->group;
    shim_await(&group->end, record);
    record->group = group->outer;
    free(group);
    shim_wait_end(SHIM_TASKGROUP_SLICE);
}
