/* Submissions to a private pool, from a thread that has the last core to itself. */
#include "bench/scaling/kernels/shapes.h"

#include <err.h>
#include <fj.h>

static fj_pool *pool;

static void run_element(void *number)
{
    work_on_element((uintptr_t)number);
}

static void work_2us(__attribute__((unused)) void *unused)
{
    work(2000);
}

/* Nothing throttles a submitter, so it waits now and then. */
static void submit_for_ever(void (*action)(void *), double gap_ns)
{
    for (uintptr_t i = 1;; i++) {
        work(gap_ns);
        fj_execute(pool, action, (void *)i);
        if (i % (1000 * (uintptr_t)cores) == 0)
            fj_pool_await_quiescence(pool, FJ_UNTIMED);
    }
}

static void list_walk(void)
{
    submit_for_ever(run_element, 30);
}

static void producer_2us(void)
{
    submit_for_ever(work_2us, 0);
}

void warm_up(void)
{
    if (fj_pool_create(&pool, &(struct fj_pool_options){.threads = cores - (cores > 1)}) != 0)
        errx(1, "cannot create a pool");
    for (int i = 0; i < 16 * cores; i++)
        fj_execute(pool, run_element, NULL);
    fj_pool_await_quiescence(pool, FJ_UNTIMED);
}

const struct kernel kernels[] = {
    {"list-walk-15us", list_walk, 1000, ENDLESS},
    {"producer-2us", producer_2us, 1000, ENDLESS},
    {0},
};
