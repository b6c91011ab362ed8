/* Errors, groups and cancellation, in forks that were queued and in those that ran at once. */
#include "tests/native/native.h"

#include <fj.h>

/* Leaves whose number is a multiple of 7 fail. Returns how many did, if CATCHES. */
FJ_TASK(int, flaky, int, first, int, end, bool, catches)
{
    if (end - first == 1) {
        fj_fail(first % 7 ? 0 : SOME_ERROR);
        return 0;
    }
    int middle = (first + end) / 2, caught = 0;
    fj_handle(flaky) left = fj_fork(flaky, first, middle, catches);
    fj_handle(flaky) right = fj_fork(flaky, middle, end, catches);
    CHECK_EQ(fj_error(), 0);
    caught += fj_join(flaky, right);
    caught += catches && fj_catch() == SOME_ERROR;
    caught += fj_join(flaky, left);
    caught += catches && fj_catch() == SOME_ERROR;
    return caught;
}

TEST_IN_POOLS(each_error_reaches_its_joiner_alone)
{
    CHECK_EQ(flaky(0, 70000, true), 10000);
    CHECK_EQ(fj_catch(), 0);
    flaky(0, 70000, false);
    CHECK_EQ(fj_error(), SOME_ERROR);
    CHECK_EQ(fj_catch(), SOME_ERROR);
    CHECK_EQ(fj_catch(), 0);
}

FJ_ACTION(fail_then_fork, int, depth)
{
    CHECK_EQ(fj_error(), 0);
    if (depth == 0)
        return;
    fj_fail(OTHER_ERROR);
    fj_handle(fail_then_fork) first = fj_fork(fail_then_fork, depth - 1);
    CHECK_EQ(fj_catch(), OTHER_ERROR);
    fj_handle(fail_then_fork) second = fj_fork(fail_then_fork, depth - 1);
    fj_join(fail_then_fork, second);
    fj_join(fail_then_fork, first);
}

TEST_IN_POOLS(a_fork_does_not_inherit_an_error)
{
    fail_then_fork(14);
}

TEST(the_first_real_error_stays)
{
    fj_fail(ECANCELED);
    fj_fail(SOME_ERROR);
    fj_fail(OTHER_ERROR);
    fj_fail(0);
    CHECK_EQ(fj_catch(), SOME_ERROR);
}

FJ_ACTION(spread, int *, leaves, int, depth)
{
    if (depth == 0)
        RAISE(*leaves);
    for (int i = 0; i < 2 && depth > 0; i++)
        fj_spawn(spread, leaves, depth - 1);
}

TEST_IN_POOLS(a_group_waits_for_all_and_keeps_its_errors)
{
    int leaves = 0;
    fj_fail(OTHER_ERROR);
    fj_group_begin(FJ_RUN_ALL);
    fj_spawn(fail_with, SOME_ERROR);
    fj_spawn(spread, &leaves, 13);
    CHECK_EQ(fj_group_end(), SOME_ERROR);
    CHECK_EQ(leaves, 1 << 13);
    CHECK_EQ(fj_catch(), OTHER_ERROR);
}

/* Has 2^60 leaves, so it ends only if it is cancelled. The leaf that is reached 100,000th does so.
 */
FJ_ACTION(endless, int *, leaves, int, depth, int, error)
{
    if (depth > 0) {
        fj_handle(endless) left = fj_fork(endless, leaves, depth - 1, error);
        fj_handle(endless) right = fj_fork(endless, leaves, depth - 1, error);
        fj_join(endless, right);
        fj_join(endless, left);
    } else if (RAISE(*leaves) != 100000) {
        return;
    } else if (error) {
        fj_fail(error);
    } else {
        int ticks = 0;
        CHECK_EQ(fj_cancel(), 0);
        CHECK(fj_cancelled());
        fj_handle(tick) skipped = fj_fork(tick, &ticks);
        fj_spawn(tick, &ticks);
        fj_join(tick, skipped);
        CHECK_EQ(fj_error(), ECANCELED);
        CHECK_EQ(ticks, 0);
    }
}

TEST_IN_POOLS(a_failure_or_a_call_cancels_a_group)
{
    for (int error = 0; error <= SOME_ERROR; error += SOME_ERROR) {
        int leaves = 0;
        fj_group_begin(error ? FJ_CANCEL_ON_ERROR : FJ_RUN_ALL);
        endless(&leaves, 60, error);
        CHECK_EQ(fj_group_end(), error ? error : ECANCELED);
        CHECK(!fj_cancelled());
        CHECK_EQ(fib(15), 610);
    }
}

FJ_ACTION(poll_in_inner_group, int *, started)
{
    fj_group_begin(FJ_RUN_ALL);
    RAISE(*started);
    AWAIT(fj_cancelled());
    CHECK_EQ(fib(2), 0);
    CHECK_EQ(fj_group_end(), ECANCELED);
}

TEST_IN_POOLS(cancellation_goes_inwards_only)
{
    int started = 0;
    fj_group_begin(FJ_RUN_ALL);
    fj_group_begin(FJ_RUN_ALL);
    fj_spawn(poll_in_inner_group, &started);
    AWAIT(tap_threads == 1 || PEEK(started));
    fj_cancel();
    CHECK_EQ(fj_group_end(), ECANCELED);
    CHECK(!fj_cancelled());
    CHECK_EQ(fj_group_end(), 0);
}

FJ_ACTION(leave_things_open, int *, ticks)
{
    CHECK_EQ(fj_group_end(), EINVAL);
    CHECK_EQ(fj_blocking_end(), EINVAL);
    fj_group_begin(FJ_RUN_ALL);
    fj_blocking_begin();
    fj_spawn(tick, ticks);
    fj_spawn(fail_with, SOME_ERROR);
}

TEST_IN_POOLS(misuse_is_an_error)
{
    int ticks = 0;
    CHECK_EQ(fj_cancel(), EINVAL);
    CHECK_EQ(fj_group_end(), EINVAL);
    fj_invoke(fj_current_pool(), leave_things_open, &ticks);
    CHECK_EQ(fj_catch(), SOME_ERROR);
    CHECK_EQ(ticks, 1);
}

static void fail_unjoined(void *count)
{
    for (int i = 0; i < *(int *)count; i++) {
        fj_spawn(fail_with, SOME_ERROR);
        fj_handle(fail_with) forgotten = fj_fork(fail_with, SOME_ERROR);
        (void)forgotten;
    }
    fj_fail(SOME_ERROR);
}

TEST_TEAMS(unjoined_errors_reach_the_handler)
{
    struct heard heard = {0};
    int count = 0;
    fj_pool *pool = pool_of(tap_threads);
    fj_pool_on_error(pool, hear, &heard);
    fj_execute(pool, fail_unjoined, &count);
    fj_pool_await_quiescence(pool, FJ_UNTIMED);
    CHECK(heard.count == 1 && heard.error == SOME_ERROR && heard.argument == &count);
    count = 5000;
    fj_execute(pool, fail_unjoined, &count);
    fj_pool_await_quiescence(pool, FJ_UNTIMED);
    CHECK_EQ(heard.count, 2 + 2 * count);
    fj_pool_destroy(pool);
}

static void fail_with_no_handler(void)
{
    fj_spawn(fail_with, SOME_ERROR);
    fj_pool_await_quiescence(fj_common_pool(), FJ_UNTIMED);
}

TEST(with_no_handler_an_error_is_printed)
{
    struct tap_child child = tap_run_child(fail_with_no_handler, "");
    CHECK_EQ(child.status, 0);
    CHECK_HAS(child.err, "failed with error 1001");
}

TEST_IN_POOLS(forks_can_be_joined_after_their_group)
{
    for (int round = 0; round < 20; round++) {
        fj_handle(fib) handles[300];
        fj_group_begin(FJ_RUN_ALL);
        fj_group_begin(FJ_RUN_ALL);
        fj_handle(fail_with) failed = fj_fork(fail_with, SOME_ERROR);
        fj_handle(fail_with) forgotten = fj_fork(fail_with, SOME_ERROR);
        (void)forgotten;
        for (int i = 0; i < COUNT_OF(handles); i++)
            handles[i] = fj_fork(fib, 5 + i % 2);
        CHECK_EQ(fj_group_end(), SOME_ERROR);
        CHECK_EQ(fj_group_end(), 0);
        CHECK_EQ(fib(10), 55);
        for (int i = 0; i < COUNT_OF(handles); i++)
            CHECK_EQ(fj_join(fib, handles[i]), i % 2 ? 8 : 5);
        CHECK_EQ(fj_catch(), 0);
        fj_join(fail_with, failed);
        CHECK_EQ(fj_catch(), SOME_ERROR);
    }
}

FJ_ACTION(run_until_cancelled, int *, started)
{
    RAISE(*started);
    AWAIT(fj_cancelled());
    CHECK_EQ(fib(2), 0);
}

FJ_ACTION(invoke_in, fj_pool *, pool, int *, started)
{
    fj_invoke(pool, run_until_cancelled, started);
    CHECK_EQ(fj_error(), ECANCELED);
}

TEST_ALONE(cancellation_reaches_an_invocation_in_any_pool, "FJ_THREADS=2")
{
    fj_pool *pools[] = {pool_of(1), fj_common_pool()};
    for (int i = 0; i < COUNT_OF(pools); i++) {
        int started = 0;
        fj_group_begin(FJ_RUN_ALL);
        fj_spawn(invoke_in, pools[i], &started);
        AWAIT(PEEK(started));
        fj_cancel();
        CHECK_EQ(fj_invoke(pools[i], fib, 1), 0);
        CHECK_EQ(fj_catch(), ECANCELED);
        CHECK_EQ(fj_group_end(), ECANCELED);
    }
    fj_pool_destroy(pools[0]);
}

FJ_TASK(int, leave_cancelled_group_open)
{
    fj_blocking_begin();
    fj_group_begin(FJ_RUN_ALL);
    fj_blocking_begin();
    fj_cancel();
    return 1;
}

static void fork_and_leave_open(void)
{
    static fj_handle(leave_cancelled_group_open) handles[5000];
    for (int i = 0; i < COUNT_OF(handles); i++) {
        handles[i] = fj_fork(leave_cancelled_group_open);
        CHECK(!fj_cancelled());
        CHECK_EQ(fj_blocking_end(), EINVAL);
    }
    for (int i = 0; i < COUNT_OF(handles); i++) {
        CHECK_EQ(fj_join(leave_cancelled_group_open, handles[i]), 1);
        CHECK_EQ(fj_catch(), ECANCELED);
    }
}

TEST_IN_POOLS(a_fork_that_runs_at_once_ends_what_it_left_open)
{
    fork_and_leave_open();
    fj_group_begin(FJ_RUN_ALL);
    fork_and_leave_open();
    CHECK_EQ(fj_group_end(), 0);
    CHECK_EQ(fj_group_end(), EINVAL);
}

TEST_IN_POOLS(joining_a_copy_of_a_joined_handle_harms_nothing)
{
    for (int round = 0; round < 100; round++) {
        fj_group_begin(FJ_RUN_ALL); /* in whose body no fork is a plain call */
        fj_handle(fib) first = fj_fork(fib, 10), copy = first;
        CHECK_EQ(fj_join(fib, first), 55);
        fj_handle(fib) later = fj_fork(fib, 11);
        CHECK_EQ(fj_join(fib, copy), 0);
        CHECK_EQ(fj_catch(), EINVAL);
        CHECK_EQ(fj_join(fib, later), 89);
        CHECK_EQ(fj_group_end(), 0);
    }
}

FJ_TASK(fj_handle(fib), give_away_handle)
{
    return fj_fork(fib, 10);
}

static void misuse_everything(void)
{
    fj_handle(give_away_handle) giver = fj_fork(give_away_handle);
    fj_handle(fib) orphan = fj_join(give_away_handle, giver), garbage;
    fj_join(fib, orphan);
    printf("%d ", fj_catch() == EINVAL);
    memset(&garbage, 0xff, sizeof garbage);
    fj_join(fib, garbage);
    printf("%d ", fj_catch() == EPERM);
    fj_group_begin((enum fj_group_policy)7);
    printf("%d", fj_group_end() == EINVAL);
}

TEST(misuse_that_has_no_result_is_printed)
{
    struct tap_child child = tap_run_child(misuse_everything, "FJ_THREADS=1");
    CHECK_HAS(child.out, "1 1 1");
    CHECK_HAS(child.err, "its task has ended");
    CHECK_HAS(child.err, "the policy is neither");
}
