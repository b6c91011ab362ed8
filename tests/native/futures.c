/* Submissions, futures and continuations. */
#include "tests/native/native.h"

#include <fj.h>
#include <math.h>

static void *fib_of(void *n)
{
    return (void *)fib((int)(intptr_t)n);
}

static void *fail(void *result)
{
    fj_fail(SOME_ERROR);
    return result;
}

static void *count_run(void *runs)
{
    raise_flag(runs);
    return NULL;
}

static intptr_t take_result(fj_future *future, int error)
{
    void *result;
    CHECK_EQ(fj_future_get(future, &result), error);
    fj_future_release(future);
    return (intptr_t)result;
}

TEST_TEAMS(futures_give_results_and_errors_after_their_pool_is_gone)
{
    fj_future *good, *bad;
    fj_pool *pool = pool_of(tap_threads);
    CHECK_EQ(fj_submit(pool, fib_of, (void *)20, &good), 0);
    CHECK_EQ(fj_submit(pool, fail, (void *)7, &bad), 0);
    fj_pool_destroy(pool);
    CHECK_EQ(fj_future_cancel(good), EALREADY);
    CHECK_EQ(take_result(good, 0), 6765);
    CHECK_EQ(take_result(bad, SOME_ERROR), 7);
}

TEST(a_wait_can_poll_or_time_out)
{
    struct holder holder = {0};
    fj_future *future;
    fj_pool *pool = pool_of(1);
    hold(pool, &holder);
    fj_submit(pool, fib_of, (void *)10, &future);
    CHECK_EQ(fj_future_wait(future, 0), ETIMEDOUT);
    CHECK_EQ(fj_future_wait(future, -1), ETIMEDOUT);
    CHECK_EQ(fj_future_wait(future, 0.02), ETIMEDOUT);
    CHECK_EQ(fj_future_wait(future, NAN), EINVAL);
    let_go(&holder);
    CHECK_EQ(fj_future_wait(future, INFINITY), 0);
    CHECK_EQ(fj_future_wait(future, 0), 0);
    CHECK_EQ(take_result(future, 0), 55);
    fj_pool_destroy(pool);
}

static void *pass_error(__attribute__((unused)) void *result, int error, void *offset)
{
    return (char *)offset + error;
}

TEST(a_cancelled_task_never_starts)
{
    struct holder holder = {0};
    fj_future *queued, *after, *held;
    int runs = 0;
    fj_pool *pool = pool_of(1);
    hold(pool, &holder);
    fj_submit(pool, count_run, &runs, &queued);
    fj_submit_after(pool, queued, pass_error, (void *)1, &after);
    fj_submit_after(pool, after, pass_error, (void *)1, &held);
    CHECK_EQ(fj_future_cancel(held), 0);
    CHECK_EQ(fj_future_cancel(queued), 0);
    CHECK_EQ(fj_future_cancel(queued), EALREADY);
    CHECK_EQ(take_result(queued, ECANCELED), 0);
    CHECK_EQ(take_result(held, ECANCELED), 0);
    let_go(&holder);
    CHECK_EQ(take_result(after, 0), 1 + ECANCELED);
    fj_pool_destroy(pool);
    CHECK_EQ(runs, 0);
}

static void *compute_for_ever(void *started)
{
    raise_flag(started);
    return (void *)fib(90);
}

TEST_TEAMS(cancelling_a_running_task_stops_its_forks)
{
    int started = 0;
    fj_future *future;
    fj_pool *pool = pool_of(tap_threads);
    fj_submit(pool, compute_for_ever, &started, &future);
    AWAIT(PEEK(started));
    nap(5);
    CHECK_EQ(fj_future_cancel(future), EINPROGRESS);
    take_result(future, ECANCELED);
    fj_pool_destroy(pool);
}

static void *add_one(void *result, int error, __attribute__((unused)) void *argument)
{
    fj_fail(error);
    return (void *)((intptr_t)result + 1);
}

TEST_TEAMS(continuations_chain_across_pools_and_outlast_shutdown)
{
    enum { LINKS = 5000 };
    struct holder holder = {0};
    fj_pool *pools[] = {pool_of(1), pool_of(tap_threads)};
    fj_future *future, *next;
    hold(pools[0], &holder);
    fj_submit(pools[0], fib_of, (void *)10, &future);
    for (int i = 0; i < LINKS; i++, future = next) {
        CHECK_EQ(fj_submit_after(pools[i / 100 % 2], future, add_one, NULL, &next), 0);
        fj_future_release(future);
    }
    fj_pool_shutdown(pools[1]);
    CHECK_EQ(fj_pool_await_termination(pools[1], 0.01), ETIMEDOUT);
    let_go(&holder);
    fj_pool_destroy(pools[1]);
    fj_submit_after(pools[0], future, add_one, NULL, &next);
    CHECK_EQ(take_result(future, 0), 55 + LINKS);
    CHECK_EQ(take_result(next, 0), 56 + LINKS);
    fj_pool_destroy(pools[0]);
}

TEST(an_error_that_nobody_fetched_reaches_the_handler)
{
    struct heard heard = {0};
    fj_future *future;
    fj_pool *pool = pool_of(2);
    fj_pool_on_error(pool, hear, &heard);
    fj_submit(pool, fail, NULL, NULL);
    fj_submit(pool, fail, NULL, &future);
    take_result(future, SOME_ERROR);
    fj_submit(pool, fail, &heard, &future);
    fj_pool_destroy(pool);
    CHECK_EQ(heard.count, 1);
    fj_future_release(future);
    CHECK(heard.count == 2 && heard.error == SOME_ERROR && heard.argument == &heard);
}

static void *count_down(void *n)
{
    fj_future *future;
    if (!n)
        return NULL;
    fj_submit(fj_current_pool(), count_down, (void *)((intptr_t)n - 1), &future);
    return (void *)(take_result(future, 0) + 1);
}

TEST_TEAMS(tasks_wait_for_their_own_submissions_with_no_spare_threads)
{
    fj_future *future;
    fj_pool *pool =
        pool_with((struct fj_pool_options){.threads = tap_threads, .spare_threads = -1});
    fj_submit(pool, count_down, (void *)500, &future);
    CHECK_EQ(take_result(future, 0), 500);
    fj_pool_destroy(pool);
}

static void *await_future(void *slot)
{
    fj_future *future;
    AWAIT(future = PEEK(*(fj_future **)slot));
    return (void *)(intptr_t)fj_future_get(future, NULL);
}

static fj_future *published;

static void *submit_own_waiter(void *waiter)
{
    fj_handle(fib) child = fj_fork(fib, 10);
    fj_submit(fj_current_pool(), await_future, &published, waiter);
    CHECK_EQ(await_future(&published), EDEADLK);
    return (void *)fj_join(fib, child);
}

TEST_TEAMS(a_joiner_starts_no_submission)
{
    fj_future *future, *waiter;
    fj_pool *pool = pool_of(tap_threads);
    published = NULL;
    fj_submit(pool, submit_own_waiter, &waiter, &future);
    __atomic_store_n(&published, future, __ATOMIC_RELEASE);
    fj_future_wait(future, FJ_UNTIMED);
    CHECK_EQ(take_result(waiter, 0), 0);
    CHECK_EQ(take_result(future, 0), 55);
    fj_pool_destroy(pool);
}

static intptr_t in_order;

static void check_turn(void *number)
{
    CHECK_EQ(in_order++, (intptr_t)number);
}

TEST(one_thread_runs_a_submitters_tasks_in_order)
{
    fj_pool *pool = pool_of(1);
    for (intptr_t i = 0; i < 50000; i++)
        fj_execute(pool, check_turn, (void *)i);
    fj_pool_destroy(pool);
    CHECK_EQ(in_order, 50000);
}

static void submit_again(void *stop)
{
    if (!PEEK(*(int *)stop))
        fj_execute(fj_current_pool(), submit_again, stop);
}

TEST(a_task_that_resubmits_itself_starves_nobody)
{
    int stop = 0;
    fj_pool *pool = pool_of(1);
    fj_execute(pool, submit_again, &stop);
    nap(5);
    fj_execute(pool, raise_flag, &stop);
    CHECK_EQ(fj_pool_await_quiescence(pool, FJ_UNTIMED), 0);
    fj_pool_destroy(pool);
}

TEST(null_arguments_are_errors)
{
    fj_pool *pool = fj_common_pool();
    fj_future *future = (fj_future *)pool;
    CHECK_EQ(fj_execute(NULL, raise_flag, NULL), EINVAL);
    CHECK_EQ(fj_execute(pool, NULL, NULL), EINVAL);
    CHECK_EQ(fj_submit(pool, NULL, NULL, &future), EINVAL);
    CHECK(future == NULL);
    CHECK_EQ(fj_submit_after(pool, NULL, add_one, NULL, &future), EINVAL);
    CHECK_EQ(fj_future_wait(NULL, 1), EINVAL);
    CHECK_EQ(fj_future_get(NULL, NULL), EINVAL);
    CHECK_EQ(fj_future_cancel(NULL), EINVAL);
    fj_future_release(NULL);
}

TEST_TEAMS(a_cancelled_continuation_does_not_keep_its_pool)
{
    struct holder holder = {0};
    fj_future *earlier, *later[3];
    fj_pool *other = pool_of(1);
    hold(other, &holder);
    fj_submit(other, fib_of, (void *)10, &earlier);
    for (int now = 0; now < 2; now++) {
        fj_pool *pool = pool_of(tap_threads);
        for (int i = 0; i < COUNT_OF(later); i++)
            CHECK_EQ(fj_submit_after(pool, earlier, add_one, NULL, &later[i]), 0);
        for (int i = now; i < COUNT_OF(later); i += 1 + now)
            CHECK_EQ(fj_future_cancel(later[i]), 0);
        if (now)
            fj_pool_shutdown_now(pool);
        CHECK_EQ(fj_pool_destroy(pool), 0);
        for (int i = 0; i < COUNT_OF(later); i++)
            CHECK_EQ(take_result(later[i], ECANCELED), 0);
    }
    let_go(&holder);
    CHECK_EQ(take_result(earlier, 0), 55);
    fj_pool_destroy(other);
}
