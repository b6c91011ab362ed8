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
