/* Small submissions beside long jobs, and OpenMP's teams beside pools. */
#include "tests/native/native.h"

#include <fj.h>

/* Each job ends only after the small submission has run, so that one cannot be waiting for it. */
static void wait_in_piece(__attribute__((unused)) size_t first, __attribute__((unused)) size_t end,
                          void *holder)
{
    keep_busy(holder);
}

static void loop_until_let_go(void *holder)
{
    fj_for(0, 10000, wait_in_piece, holder);
}

FJ_ACTION(halve_until_let_go, struct holder *, holder, int, depth)
{
    if (depth == 0) {
        keep_busy(holder);
        return;
    }
    fj_handle(halve_until_let_go) left = fj_fork(halve_until_let_go, holder, depth - 1);
    halve_until_let_go(holder, depth - 1);
    fj_join(halve_until_let_go, left);
}

static void recurse_until_let_go(void *holder)
{
    halve_until_let_go(holder, 8);
}

static void release(void *holder)
{
    let_go(holder);
}

TEST_TEAMS(a_submission_starts_beside_a_job_that_fills_the_pool)
{
    int threads = tap_threads + (tap_threads == 1);
    for (int round = 0; round < 8; round++) {
        struct holder holder = {0};
        int ticks = 0;
        fj_pool *pool = pool_of(threads);
        fj_execute(pool, round % 2 ? loop_until_let_go : recurse_until_let_go, &holder);
        AWAIT(round & 2 || PEEK(holder.started) == threads);
        if (round & 4) /* another long one */
            fj_execute(pool, loop_until_let_go, &holder);
        for (int i = 0; i < 20; i++) {
            fj_invoke(pool, tick, &ticks);
            nap(i % 2);
        }
        fj_execute(pool, release, &holder);
        fj_pool_destroy(pool);
        CHECK_EQ(ticks, 20);
    }
}

static void *submit_when_full(void *argument)
{
    struct holder *holder = argument;
    int ticks = 0, threads = stats_of(fj_common_pool()).parallelism;
    AWAIT(PEEK(holder->started) >= threads);
    for (int i = 0; i < 20; i++) {
        fj_invoke(fj_common_pool(), tick, &ticks);
        nap(1);
    }
    let_go(holder);
    return NULL;
}

static void submit_beside_external_job(void)
{
    struct holder holder = {0};
    pthread_t submitter;
    pthread_create(&submitter, NULL, submit_when_full, &holder);
    loop_until_let_go(&holder);
    pthread_join(submitter, NULL);
}

TEST(a_submission_starts_beside_an_external_threads_job)
{
    CHECK_EQ(tap_run_child(submit_beside_external_job, "FJ_THREADS=1").status, 0);
    CHECK_EQ(tap_run_child(submit_beside_external_job, "FJ_THREADS=3").status, 0);
}

TEST(a_pool_that_asks_for_one_thread_or_no_spares_gets_no_more)
{
    const struct fj_pool_options strict[] = {{.threads = 1}, {.threads = 2, .spare_threads = -1}};
    for (int i = 0; i < COUNT_OF(strict); i++) {
        struct holder holder = {0};
        int ticks = 0;
        fj_pool *pool = pool_with(strict[i]);
        fj_execute(pool, loop_until_let_go, &holder);
        AWAIT(PEEK(holder.started) == strict[i].threads);
        fj_execute(pool, raise_flag, &ticks);
        nap(20);
        CHECK_EQ(PEEK(ticks), 0);
        let_go(&holder);
        fj_pool_destroy(pool);
    }
}

static struct {
    int now, most;
} busy;

/* Notes how many threads are in it at once. */
FJ_ACTION(occupy)
{
    int count = RAISE(busy.now), most = PEEK(busy.most);
    while (count > most && !__atomic_compare_exchange_n(&busy.most, &most, count, false,
                                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
    nap(1);
    __atomic_sub_fetch(&busy.now, 1, __ATOMIC_RELAXED);
}

static void fork_a_few(__attribute__((unused)) void *unused)
{
    fj_group_begin(FJ_RUN_ALL);
    for (int i = 0; i < 8; i++)
        fj_spawn(occupy);
    CHECK_EQ(fj_group_end(), 0);
}

TEST(a_backlog_of_jobs_that_fork_gets_few_more_threads)
{
    fj_pool *pool = pool_of(8);
    for (int i = 0; i < 100; i++)
        fj_execute(pool, fork_a_few, NULL);
    fj_pool_destroy(pool);
    CHECK(busy.most <= 8 + 4);
}

static void open_region(size_t first, size_t end, __attribute__((unused)) void *unused)
{
    for (; first < end; first++) {
#pragma omp parallel
        occupy();
    }
}

TEST_ALONE(regions_and_forks_do_not_multiply, "FJ_THREADS=12;OMP_NUM_THREADS=12")
{
    int cpus = omp_get_num_procs(), most = 2 * (cpus > 12 ? cpus : 12);
    CHECK_EQ(fj_for(0, 100, open_region, NULL), 0);
#pragma omp parallel
    {
        fork_a_few(NULL);
        CHECK_EQ(fj_for(0, 12, open_region, NULL), 0);
    }
    CHECK(busy.most > 1 && busy.most <= most);
}

/* Thread 0 holds one of the pool's threads at the barrier, until the others' calls have run. */
static void invoke_from_region(void *arrived)
{
    fj_pool *pool = fj_current_pool();
    meet(arrived, stats_of(pool).parallelism);
#pragma omp parallel num_threads(3)
    CHECK_EQ(fj_invoke(pool, fib, 10), 55);
}

TEST_TEAMS(a_member_may_wait_for_the_pool_whose_task_opened_its_region)
{
    int arrived = 0;
    fj_pool *pool = pool_of(tap_threads);
    for (int i = 0; i < 2 * tap_threads; i++)
        fj_execute(pool, invoke_from_region, &arrived);
    CHECK_EQ(fj_pool_await_quiescence(pool, 30), 0);
    fj_pool_destroy(pool);
}
