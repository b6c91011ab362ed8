/* The teams construct, as each release of GCC calls it. */
#include "omp/device/teams.h"

#include "gomp_shim/abi.h"
#include "omp/events.h"

/* Outside any target region. */
void GOMP_teams_reg(void (*fn)(void *), void *data, unsigned teams, unsigned thread_limit,
                    FJ_UNUSED unsigned flags)
{
    FJOMP_ENTRY();
    fjomp_league_run(fn, data, teams, thread_limit);
}

/* Inside a target region. The body runs after each true result. */
bool GOMP_teams4(unsigned fewest_teams, FJ_UNUSED unsigned most_teams, unsigned thread_limit,
                 bool first)
{
    if (!first)
        return fjomp_league_next();
    fjomp_league_start(FJ_MAX(fewest_teams, 1), thread_limit);
    return true;
}

/* Before GCC 12, the body follows this call just once. */
void GOMP_teams(FJ_UNUSED unsigned teams, unsigned thread_limit)
{
    fjomp_league_start(1, thread_limit);
}
