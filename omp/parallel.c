#include "omp/parallel.h"

#include "libfj/base/fail.h"
#include "libfj/sched/arena.h"
#include "omp/foreign.h"
#include "omp/reduction.h"
#include "omp/routines.h"
#include "omp/settings/affinity.h"
#include "omp/settings/homes.h"
#include "omp/settings/places.h"
#include "omp/settings/settings.h"
#include "omp/team_pool.h"
#include "omp/workers.h"

#include <limits.h>
#include <string.h>

enum { PROC_BIND_BITS = 7 };

/* Takes up to WANTED threads, beyond the caller, out of what the thread limit leaves. */
static unsigned reserve(_Atomic unsigned *extra_busy, unsigned limit, unsigned wanted)
{
    unsigned busy = fj_load(extra_busy, relaxed), granted;
    do
        granted = limit > busy ? FJ_MIN(wanted, limit - busy - 1) : 0;
    while (!fj_cas(extra_busy, &busy, busy + granted, acquire, relaxed));
    return granted;
}

static unsigned wanted_size(const struct fjomp_member *outer, unsigned threads, unsigned useful)
{
    const struct fjomp_icvs *icvs = fjomp_member_icvs(outer);
    if (threads == 1 || outer->team->region.active_level >= icvs->max_active_levels)
        return 1;
    unsigned size = threads ? threads : icvs->threads;
    if (icvs->dynamic) {
        size = FJ_MIN(size, FJ_MIN(icvs->threads, outer->team->settings->cpus));
        size = useful ? FJ_MIN(size, useful) : size;
    }
    return size;
}

struct fjomp_team *fjomp_solo_team(struct fjomp_member *outer)
{
    if (FJ_UNLIKELY(!outer->nested.solo)) {
        outer->nested.solo = fjomp_team_new();
        fjomp_team_member(outer->nested.solo, 0)->nested.slot = outer->nested.slot;
    }
    return outer->nested.solo;
}

/* For a TEAM that got no thread. It may have been larger before, and may be so again, but a worker
 * that is alone expects no holes in its deque, and stops fencing. */
static FJ_COLD struct fjomp_team *go_on_alone(struct fjomp_member *outer, struct fjomp_team *team,
                                              unsigned reserved)
{
    fjomp_pool_put_back(team);
    fj_sub(outer->team->region.extra_busy, reserved, release);
    return fjomp_solo_team(outer);
}

struct fjomp_team *fjomp_parallel_form(unsigned threads, unsigned useful)
{
    struct fjomp_member *outer = fjomp_member();
    const struct fjomp_icvs *icvs = fjomp_member_icvs(outer);
    unsigned size = wanted_size(outer, threads, useful), reserved = 0;
    FJOMP_EVENT(threads_requested(threads ?: icvs->threads));
    if (FJ_UNLIKELY(icvs->thread_limit != UINT_MAX) && size > 1) {
        reserved = reserve(outer->team->region.extra_busy, icvs->thread_limit, size - 1);
        size = reserved + 1;
    }
    if (size == 1)
        return fjomp_solo_team(outer);
    if (FJ_UNLIKELY(size > FJOMP_MAX_THREADS))
        fj_fatal("a team of %d threads was asked for, and the limit is %d; check OMP_NUM_THREADS, "
                 "omp_set_num_threads and num_threads clauses",
                 (int)size, FJOMP_MAX_THREADS);
    struct fjomp_team *team = fjomp_pool_take(outer, size, icvs->dynamic);
    if (FJ_UNLIKELY(team->size == 1))
        return go_on_alone(outer, team, reserved);
    team->primary.reserved = reserved;
    return team;
}

/* Whether waiters should not spin, as the threads that they wait for are unlikely to be running.
 * But a team of two threads soon comes to run both at once, however many others want the CPUs. */
static bool is_crowded(const struct fjomp_team *team)
{
    return team->size > team->region.cpus && team->arena.enrolled > FJ_MIN(team->settings->cpus, 2);
}

static FJ_NOINLINE void reshape(struct fjomp_team *team)
{
    fj_arena_resize(&team->arena, team->size, is_crowded(team));
    fj_barrier_reset(&team->barrier, &team->arena);
    fj_barrier_reset(&team->gather, &team->arena);
    fj_store(&team->shares.skipped, 0, relaxed);
    fjomp_reductions_free_abandoned(team);
}

/* A team of one counts as parallel only if a larger OMP_NUM_THREADS would have made it so. */
static FJ_COLD void announce_region(struct fjomp_team *team, void (*fn)(void *))
{
    const struct fjomp_region *region = &team->region;
    struct fjomp_new_region begun = {region->outer ? FJOMP_TARGET_REGION : FJOMP_THREAD_REGION, fn,
                                     team->size, true};
    if (region->outer && region->level > 0) {
        const struct fjomp_icvs *icvs = fjomp_member_icvs(region->outer);
        begun.kind = FJOMP_PARALLEL_REGION;
        begun.is_serial =
            team->size == 1 && (icvs->threads > 1 || region->level > icvs->max_active_levels);
    }
    fjomp_on_region_begin(&team->observed, &begun);
}

void fjomp_region_start(struct fjomp_team *team, void (*fn)(void *), void *data)
{
    if (FJ_UNLIKELY(team->size != fjomp_team_size(team) || fj_barrier_is_broken(&team->barrier) ||
                    fj_arena_is_crowded(&team->arena) != is_crowded(team)))
        reshape(team);
    fj_arena_rest(&team->arena);
    team->start.singles = fj_load(&team->singles.won, relaxed);
    team->start.first_share = fjomp_shares_restart(&team->shares);
    if (fjomp_listening())
        announce_region(team, fn);
    fjomp_workers_start(team, fn, data);
    fjomp_member_begin(fjomp_team_member(team, 0));
}

static FJ_NOINLINE void bind_initial_thread(struct fjomp_member *initial, struct fjomp_team *team)
{
    team->primary.unbinds = fjomp_places()->resets;
    initial->placement = fjomp_initial_placement();
    int home = fjomp_own_home();
    initial->placement.place = FJ_MAX(home, 0);
    fjomp_bind_to_place(initial->placement.place);
}

static FJ_COLD void unbind_initial_thread(struct fjomp_team *team)
{
    team->primary.unbinds = false;
    team->region.outer->placement.place = -1;
    fjomp_unbind();
}

/* For OMP_DISPLAY_AFFINITY. Each stock runtime has its own idea of a change. */
static FJ_COLD bool affinity_changes(struct fjomp_team *team, const struct fjomp_region *next,
                                     bool binds)
{
    if (fjomp_describes_like_libomp())
        return (team->size > 1 && next->policy != team->region.policy) ||
               fj_self->openmp.shown_level != next->level ||
               fj_self->openmp.shown_size != team->size;
    if (team->size == 1 || next->level > 1)
        return team->size > 1 || binds;
    struct fjomp_shown last = team->primary.shown;
    team->primary.shown = (struct fjomp_shown){team->size, next->policy};
    return last.size != team->size || last.policy != next->policy;
}

/* A team that holds a pool's thread tells the pool, for which the other members may come to wait.
 */
static void count_in_pool(const struct fjomp_team *team, unsigned change)
{
    if (FJ_UNLIKELY(fj_self->pools_regions) && team->size > 1)
        fj_add(fj_self->pools_regions, change, seq_cst);
}

void fjomp_parallel_start(struct fjomp_team *team, void (*fn)(void *), void *data, unsigned bind,
                          struct fjomp_reductions *reductions)
{
    fjomp_check_code((const void *)fn);
    struct fjomp_member *outer = fjomp_member();
    const struct fjomp_region *around = &outer->team->region;
    const struct fjomp_settings *settings = team->settings;
    unsigned outer_size = fjomp_team_size(outer->team);
    struct fjomp_region region = {
        .icvs = *fjomp_member_icvs(outer),
        .outer = outer,
        .extra_busy = around->extra_busy,
        .reductions = reductions,
        .level = around->level + 1,
        .active_level = around->active_level + (team->size > 1),
        .cpus = outer_size == 1 ? around->cpus : FJ_MAX(around->cpus / outer_size, 1),
    };
    region.policy = region.icvs.bind;
    if (region.policy != omp_proc_bind_false && (bind & PROC_BIND_BITS))
        region.policy = bind & PROC_BIND_BITS;
    region.icvs.bind = (unsigned char)region.policy;
    fjomp_icvs_for_level(&region.icvs, region.level);
    /* A pool's threads stay free, or they would all crowd into the first place. */
    bool binds = settings->has_places && outer->placement.place < 0 && !fj_self->cpu_share;
    if (FJ_UNLIKELY(binds))
        bind_initial_thread(outer, team);
    if (FJ_UNLIKELY(settings->display_affinity))
        team->start.show_affinity = affinity_changes(team, &region, binds);
    if (memcmp(&region, &team->region, sizeof region) != 0)
        team->region = region;
    count_in_pool(team, 1);
    fjomp_region_start(team, fn, data);
}

void fjomp_parallel_end(void)
{
    struct fjomp_member *member = fjomp_member();
    struct fjomp_team *team = member->team;
    fjomp_member_end(member);
    if (team->size > 1)
        fjomp_workers_gather(team);
    fj_self->worker[FJ_TEAMS] = &team->region.outer->worker;
    count_in_pool(team, -1U);
    FJOMP_EVENT(region_end(team->observed));
    if (FJ_UNLIKELY(team->primary.unbinds))
        unbind_initial_thread(team);
    _Atomic unsigned *extra_busy = team->region.extra_busy;
    unsigned reserved = team->primary.reserved;
    fjomp_pool_put_back(team);
    /* Whoever reserves these threads next (acquire) finds them idle. */
    if (FJ_UNLIKELY(reserved))
        fj_sub(extra_busy, reserved, release);
}

void fjomp_parallel(void (*fn)(void *), void *data, unsigned threads, unsigned bind)
{
    fjomp_parallel_start(fjomp_parallel_form(threads, 0), fn, data, bind, NULL);
    FJOMP_BODY();
    fn(data);
    fjomp_parallel_end();
}
