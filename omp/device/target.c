#include "omp/device/target.h"

#include "omp/initial.h"
#include "omp/settings/settings.h"
#include "omp/team.h"

void fjomp_target_run(void (*fn)(void *), void *data, unsigned thread_limit)
{
    const struct fjomp_icvs *icvs = &fjomp_settings()->icvs;
    struct fjomp_icvs limited;
    if (thread_limit) {
        limited = *icvs;
        limited.thread_limit = thread_limit;
        icvs = &limited;
    }
    fjomp_run_initial_task(fn, data, icvs);
}

struct fjomp_member *fjomp_member_for_target_task(void)
{
    struct fjomp_member *member = fjomp_member();
    if (member->team->region.level == 0 && !(member->mode & FJOMP_FINAL))
        member->mode = (member->mode & ~FJOMP_UNDEFERRED) | FJOMP_ALONE;
    return member;
}
