/* Initial teams: how a thread gets one, and what becomes of its teams at its exit, at a pause, and
 * in a child process. */
#include "gomp_shim/initial.h"

#include "gomp_shim/abi.h"
#include "gomp_shim/device/numbers.h"
#include "gomp_shim/parallel.h"
#include "gomp_shim/settings/settings.h"
#include "libfj/backoff.h"

static void release_teams(void)
{
    struct shim_member *member = shim_member_if_any();
    /* A thread that exits inside a region leaves its team running, so that must stay. */
    if (!member || member->team->region.outer || member->worker.running != (uintptr_t)&member->root)
        return;
    struct shim_team *team = member->team;
    shim_member_end(member);
    fj_self->worker[FJ_TEAMS] = NULL;
    shim_team_destroy(&team);
}

/* Only the forking thread exists in the child, so it abandons its teams' workers, and the regions
 * that it is in end without them. Their memory stays, as other threads may have been changing it.
 */
static void abandon_workers(void)
{
    for (struct shim_member *member = shim_member_if_any(); member;
         member = member->team->region.outer) {
        member->hot = NULL;
        if (shim_team_size(member->team) > 1) {
            fj_store(&member->team->barrier.broken, true, relaxed);
            fj_store(&member->team->gather.broken, true, relaxed);
        }
    }
}

static void set_up_process(void)
{
    fj_backoff_set_patience(shim_settings()->wait_ns);
    pthread_atfork(NULL, NULL, abandon_workers);
    shim_observe_process();
}

static void start_initial_task(struct shim_team *team, struct shim_member *outer,
                               const struct shim_icvs *icvs, unsigned cpus)
{
    team->region = (struct shim_region){*icvs, outer, &team->extra_busy, .cpus = cpus};
    shim_region_start(team, NULL, NULL);
}

struct shim_member *shim_member_create_initial(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_up_process);
    struct fj_thread *thread = fj_thread_attach();
    struct shim_team *team = shim_team_new();
    struct shim_icvs icvs = team->settings->icvs;
    unsigned cpus = team->settings->cpus;
    /* Every thread of a pool may open a region, so together they would square the threads. */
    if (thread->cpu_share) {
        cpus = FJ_MIN(cpus, thread->cpu_share);
        icvs.threads = FJ_MIN(icvs.threads, cpus);
    }
    thread->at_exit[FJ_TEAMS] = release_teams;
    start_initial_task(team, NULL, &icvs, cpus);
    return shim_team_member(team, 0);
}

void shim_run_initial_task(void (*fn)(void *), void *data, const struct shim_icvs *icvs)
{
    struct shim_member *outer = shim_member();
    unsigned cpus = outer->team->region.cpus / shim_team_size(outer->team);
    start_initial_task(shim_solo_team(outer), outer, icvs, FJ_MAX(cpus, 1));
    fn(data);
    GOMP_parallel_end();
}

int omp_pause_resource_all(FJ_UNUSED omp_pause_resource_t kind)
{
    struct shim_member *member = shim_member();
    if (member->team->region.level > 0)
        return -1;
    shim_team_destroy(member->hot_slot);
    shim_team_destroy(&member->solo);
    return 0;
}

int omp_pause_resource(omp_pause_resource_t kind, int device)
{
    return shim_is_host(device) ? omp_pause_resource_all(kind) : -1;
}
