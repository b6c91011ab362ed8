/* Where the calling code stands: its team, its ancestors, its task and its settings. */
#include "libfj/os/os.h"
#include "libfj/sched/frame.h"
#include "omp/foreign.h"
#include "omp/place.h"
#include "omp/routines.h"
#include "omp/team.h"

struct fjomp_icvs *fjomp_own_icvs(void)
{
    struct fjomp_member *member = fjomp_member();
    return fj_own_context(&member->worker, fjomp_member_icvs(member), sizeof(struct fjomp_icvs));
}

struct fjomp_placement fjomp_placement(void)
{
    struct fjomp_placement placement = fjomp_member()->placement;
    return placement.place < 0 ? fjomp_initial_placement() : placement;
}

/* CALLER is about to hear that it is alone, which is wrong if it is in another runtime's team. */
FJ_INLINE void check_if_outside(const struct fjomp_member *member, const void *caller)
{
    if (!member || FJ_UNLIKELY(member->team->region.level == 0))
        fjomp_check_code(caller);
}

int omp_get_thread_num(void)
{
    const struct fjomp_member *member = fjomp_member_if_any();
    if (member && member->worker.index > 0)
        return (int)member->worker.index;
    check_if_outside(member, __builtin_return_address(0));
    return 0;
}

int omp_get_num_threads(void)
{
    const struct fjomp_member *member = fjomp_member_if_any();
    int size = member ? (int)fj_load(&member->worker.arena->size, relaxed) : 1;
    if (!member)
        FJOMP_EVENT(inquiry());
    if (size == 1)
        check_if_outside(member, __builtin_return_address(0));
    return size;
}

int omp_get_level(void)
{
    const struct fjomp_member *member = fjomp_member_if_any();
    return member ? (int)member->team->region.level : 0;
}

int omp_get_active_level(void)
{
    const struct fjomp_member *member = fjomp_member_if_any();
    return member ? (int)member->team->region.active_level : 0;
}

int omp_in_parallel(void)
{
    const struct fjomp_member *member = fjomp_member_if_any();
    check_if_outside(member, __builtin_return_address(0));
    return member && member->team->region.active_level > 0;
}

/* NULL if there is no such level. */
static const struct fjomp_member *ancestor(int level)
{
    const struct fjomp_member *member = fjomp_member();
    if (level < 0 || (unsigned)level > member->team->region.level)
        return NULL;
    while (member->team->region.level > (unsigned)level)
        member = member->team->region.outer;
    return member;
}

int omp_get_ancestor_thread_num(int level)
{
    const struct fjomp_member *member = ancestor(level);
    return member ? (int)member->worker.index : -1;
}

int omp_get_team_size(int level)
{
    const struct fjomp_member *member = ancestor(level);
    return member ? (int)fjomp_team_size(member->team) : -1;
}

int omp_in_final(void)
{
    const struct fjomp_member *member = fjomp_member_if_any();
    return member && (member->mode & FJOMP_FINAL);
}

int omp_in_explicit_task(void)
{
    const struct fjomp_member *member = fjomp_member_if_any();
    return member && member->worker.frame->task_frame != &member->root.taskgroup.frame;
}

double omp_get_wtime(void)
{
    return (double)fj_os_now() * 1e-9;
}

double omp_get_wtick(void)
{
    return (double)fj_os_clock_resolution() * 1e-9;
}
