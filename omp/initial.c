/* Initial teams: how a thread gets one, and what becomes of its teams at its exit, at a pause, and
 * in a child process. */
#include "omp/initial.h"

#include "libfj/base/atfork.h"
#include "libfj/sync/backoff.h"
#include "omp/device/numbers.h"
#include "omp/ompt/tool.h"
#include "omp/parallel.h"
#include "omp/routines.h"
#include "omp/settings/homes.h"
#include "omp/settings/settings.h"
#include "omp/team_pool.h"

#include <errno.h>
#include <pthread.h>

static void release_teams(void)
{
    struct fjomp_member *member = fjomp_member_if_any();
    /* A thread that exits inside a region leaves its team running, so that must stay. */
    if (!member || member->team->region.outer ||
        member->worker.frame != &member->root.taskgroup.frame)
        return;
    struct fjomp_team *team = member->team;
    fjomp_member_end(member);
    fj_self->worker[FJ_TEAMS] = NULL;
    fjomp_pool_release(member, false);
    fjomp_team_free(team);
    fjomp_release_home(fj_self->openmp.home_plus_one - 1);
    fj_self->openmp.home_plus_one = 0;
}

/* Only the forking thread exists in the child, so it abandons its teams' workers, and the regions
 * that it is in end without them. Their memory stays, as other threads may have been changing it.
 */
static void abandon_workers(void)
{
    fjomp_pool_forget();
    fjomp_forget_other_homes();
    for (struct fjomp_member *member = fjomp_member_if_any(); member;
         member = member->team->region.outer) {
        fj_store(&member->nested.own_slot.team, NULL, relaxed);
        if (fjomp_team_size(member->team) > 1) {
            fj_store(&member->team->barrier.broken, true, relaxed);
            fj_store(&member->team->gather.broken, true, relaxed);
        }
    }
}

static void set_up_process(void)
{
    fj_backoff_set_patience(fjomp_settings()->wait_ns);
    static struct fj_fork_handler handler = {.child = abandon_workers};
    fj_on_fork(&handler);
}

static void start_initial_task(struct fjomp_team *team, struct fjomp_member *outer,
                               const struct fjomp_icvs *icvs, unsigned cpus)
{
    team->region = (struct fjomp_region){*icvs, outer, &team->primary.extra_busy, .cpus = cpus};
    fjomp_region_start(team, NULL, NULL);
}

struct fjomp_member *fjomp_member_create_initial(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int saved = errno;
    pthread_once(&once, set_up_process);
    fjomp_listeners_start();
    if (fjomp_member_if_any()) /* a tool called an OpenMP routine as it started */
        return fjomp_member_if_any();
    struct fj_thread *thread = fj_thread_attach();
    struct fjomp_team *team = fjomp_team_new();
    struct fjomp_icvs icvs = team->settings->icvs;
    unsigned cpus = team->settings->cpus;
    /* Every thread of a pool may open a region, so together they would square the threads. */
    if (thread->cpu_share) {
        cpus = FJ_MIN(cpus, thread->cpu_share);
        icvs.threads = FJ_MIN(icvs.threads, cpus);
    }
    thread->at_exit[FJ_TEAMS] = release_teams;
    struct fjomp_member *member = fjomp_team_member(team, 0);
    member->nested.own_slot.is_outermost = true;
    start_initial_task(team, NULL, &icvs, cpus);
    errno = saved;
    return member;
}

void fjomp_run_initial_task(void (*fn)(void *), void *data, const struct fjomp_icvs *icvs)
{
    struct fjomp_member *outer = fjomp_member();
    unsigned cpus = outer->team->region.cpus / fjomp_team_size(outer->team);
    start_initial_task(fjomp_solo_team(outer), outer, icvs, FJ_MAX(cpus, 1));
    FJOMP_BODY();
    fn(data);
    fjomp_parallel_end();
}

int fjomp_release_threads(void)
{
    struct fjomp_member *member = fjomp_member();
    if (member->team->region.level > 0)
        return -1;
    fjomp_pool_release(member, true);
    return 0;
}

int omp_pause_resource_all(omp_pause_resource_t kind)
{
    if (kind == omp_pause_stop_tool && fjomp_member()->team->region.level == 0)
        fjomp_tool_finalize();
    return fjomp_release_threads();
}

int omp_pause_resource(FJ_UNUSED omp_pause_resource_t kind, int device)
{
    return fjomp_is_host(device) ? fjomp_release_threads() : -1;
}
