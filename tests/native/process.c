/* The native API beside OpenMP, short-lived threads, fork() and limits on memory. */
#include "tests/native/native.h"

#include <fj.h>
#include <malloc.h>
#include <sys/resource.h>
#include <sys/wait.h>

TEST_TEAMS_ALONE(team_members_and_their_tasks_can_fork, "FJ_THREADS=3")
{
    long before = live_threads();
#pragma omp parallel
    {
        fj_handle(fib) early = fj_fork(fib, 18);
#pragma omp task
        CHECK_EQ(fib(15), 610);
#pragma omp barrier
        CHECK_EQ(fj_join(fib, early), 2584);
    }
    CHECK(live_threads() <= before + tap_threads + 3);
}

FJ_ACTION(open_regions, int, depth)
{
    if (depth > 0) {
        fj_handle(open_regions) left = fj_fork(open_regions, depth - 1);
        open_regions(depth - 1);
        fj_join(open_regions, left);
        return;
    }
    long sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < 16; i++)
        sum += fib(10) + fibonacci(5);
    CHECK_EQ(sum, 16 * 60);
}

TEST_ALONE(regions_in_tasks_do_not_square_the_threads, "FJ_THREADS=16;OMP_NUM_THREADS=16")
{
    long before = live_threads(), cpus = omp_get_num_procs();
    open_regions(8);
    CHECK(live_threads() <= before + 16 + (cpus > 16 ? cpus : 16));
}

TEST_IN_POOLS(a_task_gets_the_team_that_it_asks_for)
{
    check_runtime_works(3);
    open_regions(4);
}

FJ_TASK(int, cpus_after_region)
{
    CHECK_EQ(count_team(2), 2);
    return own_cpus();
}

TEST_ALONE(binding_does_not_confine_a_pool, "OMP_PROC_BIND=true;OMP_PLACES=threads")
{
    int cpus = own_cpus();
    fj_pool *earlier = pool_of(0);
    CHECK_EQ(cpus_after_region(), 1);
    CHECK_EQ(fj_invoke(fj_common_pool(), cpus_after_region), cpus);
    CHECK_EQ(stats_of(fj_common_pool()).parallelism, stats_of(earlier).parallelism);
    fj_pool_destroy(earlier);
}

static void *visit(void *ticks)
{
    CHECK_EQ(fib(8), 21);
    fj_handle(tick) forgotten = fj_fork(tick, ticks);
    (void)forgotten;
    fj_execute(fj_common_pool(), raise_flag, ticks);
    fj_pool *pool = pool_of(1);
    fj_execute(pool, raise_flag, ticks);
    fj_pool_destroy(pool);
    return NULL;
}

TEST_ALONE(short_lived_threads_and_pools_leave_nothing, "FJ_THREADS=2")
{
    enum { VISITORS = 1000 };
    int ticks = 0;
    size_t used = 0;
    for (int i = 0; i < VISITORS; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, visit, &ticks);
        pthread_join(thread, NULL);
        fj_pool_await_quiescence(fj_common_pool(), FJ_UNTIMED);
        used = i == VISITORS / 4 ? mallinfo2().uordblks : used;
    }
    CHECK_EQ(ticks, 3 * VISITORS);
    CHECK(mallinfo2().uordblks < used + (1 << 20));
}

static void *stay_busy(void *stop)
{
    while (!PEEK(*(int *)stop))
        fj_invoke(fj_common_pool(), fib, 15);
    return NULL;
}

FJ_ACTION(check_child, fj_pool *, pool, fj_future *, future)
{
    int status, arrived = 0;
    fj_handle(fib) parents = fj_fork(fib, 15);
    pid_t child = fork();
    if (child == 0) {
        alarm(30);
        CHECK_EQ(fj_execute(pool, raise_flag, &arrived), ESRCH);
        CHECK_EQ(fj_future_get(future, NULL), ESRCH);
        CHECK_EQ(fj_pool_destroy(pool), ESRCH);
        fj_join(fib, parents);
        CHECK_EQ(fj_catch(), EPERM);
        fj_spawn(meet, &arrived, 3);
        fj_spawn(meet, &arrived, 3);
        meet(&arrived, 3);
        CHECK_EQ(fib(20) + fj_invoke(fj_common_pool(), fib, 20), 2 * 6765);
        _exit(tap_failed());
    }
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    CHECK_EQ(fj_join(fib, parents), 610);
}

TEST_ALONE(a_child_process_gets_a_new_common_pool, "FJ_THREADS=3")
{
    SKIP_IF(tap_sanitized() || tap_emulated(), "no threads after fork() here");
    int stop = 0;
    fj_future *future;
    fj_pool *pool = pool_of(2);
    fj_submit(pool, stay_busy, &stop, &future);
    for (int i = 0; i < 10; i++) {
        check_child(pool, future);
        fj_invoke(pool, check_child, pool, future);
    }
    RAISE(stop);
    fj_future_release(future);
    fj_pool_destroy(pool);
}

static void run_short_of_memory(void)
{
    fj_pool *pool;
    rlim_t bytes = (status_number(getpid(), "VmSize") << 10) + (256 << 20);
    setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes});
    CHECK_EQ(
        fj_pool_create(&pool, &(struct fj_pool_options){.threads = 3, .stack_size = 100 << 20}),
        EAGAIN);
    CHECK_EQ(fib(20), 6765);
    CHECK_EQ(fj_invoke(fj_common_pool(), fib, 20), 6765);
}

TEST(threads_that_cannot_start_are_an_error_or_a_warning)
{
    SKIP_IF(tap_sanitized() || tap_emulated(), "no limit on memory here");
    struct tap_child child = tap_run_child(run_short_of_memory, "FJ_THREADS=5000");
    CHECK_EQ(child.status, 0);
    CHECK_HAS(child.err, "cannot create another");
}
