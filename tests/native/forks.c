/* Typed tasks: forks, joins, spawns, and how they spread. */
// test-flags: -Wno-psabi
#include "tests/native/native.h"

#include <fj.h>

TEST_IN_POOLS(recursion_gives_its_result)
{
    CHECK_EQ(fib(0), 0);
    CHECK_EQ(fib(25), 75025);
}

FJ_TASK(bool, is_odd, unsigned, n);

FJ_TASK(bool, is_even, unsigned, n)
{
    if (n == 0)
        return true;
    fj_handle(is_odd) before = fj_fork(is_odd, n - 1);
    return fj_join(is_odd, before);
}

static bool is_odd(unsigned n)
{
    if (n == 0)
        return false;
    fj_handle(is_even) before = fj_fork(is_even, n - 1);
    return fj_join(is_even, before);
}

TEST_IN_POOLS(tasks_can_fork_each_other)
{
    CHECK(is_even(1000) && is_odd(999) && !is_odd(10));
}

TEST_TEAMS(invoke_runs_in_its_pool)
{
    fj_pool *pool = pool_of(tap_threads);
    CHECK_EQ(fj_invoke(pool, fib, 20), 6765);
    CHECK_EQ(fj_catch(), 0);
    fj_pool_shutdown(pool);
    CHECK_EQ(fj_invoke(pool, fib, 20), 0);
    CHECK_EQ(fj_catch(), ESHUTDOWN);
    fj_pool_destroy(pool);
}

TEST_IN_POOLS(children_join_in_any_order)
{
    enum { CHILDREN = 5000 };
    static const long small[] = {0, 1, 1, 2, 3, 5, 8, 13};
    static fj_handle(fib) handles[CHILDREN];
    const int strides[] = {1, CHILDREN - 1, 1237};
    for (int s = 0; s < COUNT_OF(strides); s++) {
        for (int i = 0; i < CHILDREN; i++)
            handles[i] = fj_fork(fib, i % 8);
        for (int i = 0, at = 0; i < CHILDREN; i++) {
            at = (at + strides[s]) % CHILDREN;
            CHECK_EQ(fj_join(fib, handles[at]), small[at % 8]);
        }
        CHECK_EQ(fj_join(fib, handles[7]), 13);
    }
}

struct bulky {
    _Alignas(32) char bytes[5003];
};

FJ_TASK(struct bulky, add_to_ends, struct bulky, value, char, amount)
{
    value.bytes[0] += amount;
    value.bytes[sizeof value.bytes - 1] += amount;
    return value;
}

FJ_TASK(double, eight, char, a, short, b, int, c, long, d, float, e, double, f, const char *, g,
        long double, h)
{
    return (double)(a + b + c + d) + e + f + g[0] + (double)h;
}

FJ_TASK(int, none)
{
    return 42;
}

TEST_IN_POOLS(values_of_any_shape_are_copied)
{
    struct bulky value = {{1}};
    fj_handle(add_to_ends) big = fj_fork(add_to_ends, value, 5);
    value.bytes[0] = 100;
    fj_handle(eight) many = fj_fork(eight, 1, 2, 3, 4, 5, 6, "\7", 8);
    fj_handle(none) few = fj_fork(none);
    fj_spawn(add_to_ends, value, 1);
    CHECK(fj_join(eight, many) == 36);
    CHECK_EQ(fj_join(none, few), 42);
    value = fj_join(add_to_ends, big);
    CHECK_EQ(value.bytes[0], 6);
    CHECK_EQ(value.bytes[sizeof value.bytes - 1], 5);
}

static void fork_siblings(int count)
{
    fj_handle(meet) handles[256];
    int arrived = 0;
    for (int i = 0; i < count; i++)
        handles[i] = fj_fork(meet, &arrived, count);
    for (int i = 0; i < count; i++)
        fj_join(meet, handles[i]);
}

FJ_ACTION(halve, int *, arrived, int, leaves, int, wanted)
{
    if (leaves == 1) {
        meet(arrived, wanted);
        return;
    }
    fj_handle(halve) left = fj_fork(halve, arrived, leaves / 2, wanted);
    halve(arrived, leaves - leaves / 2, wanted);
    fj_join(halve, left);
}

FJ_ACTION(fill_pool, int, threads)
{
    int arrived = 0;
    CHECK_EQ(fib(22), 17711); /* tiny tasks must not make the coarse ones look surplus */
    fork_siblings(threads);
    CHECK_EQ(fib(22), 17711);
    halve(&arrived, threads, threads);
}

TEST_IN_POOLS(coarse_forks_reach_every_thread)
{
    fill_pool(tap_threads);
}

TEST(coarse_forks_reach_256_threads)
{
    fj_pool *pool = pool_of(256);
    fj_invoke(pool, fill_pool, 256);
    fj_pool_destroy(pool);
}

TEST_ALONE(an_external_thread_is_one_of_the_common_pools_threads, "FJ_THREADS=8")
{
    long before = live_threads();
    fill_pool(8);
    CHECK_EQ(stats_of(fj_common_pool()).threads, 7);
    CHECK(tap_sanitized() || live_threads() == before + 7);
    fj_invoke(fj_common_pool(), fill_pool, 8);
    CHECK_EQ(stats_of(fj_common_pool()).threads, 8);
}

/* Each link leaves enough other tasks queued for the next one to count as surplus. */
FJ_ACTION(chain, int *, links, int, left, bool, forks)
{
    RAISE(*links);
    if (left % 1000 == 0)
        for (int i = 0; i < 100; i++)
            fj_spawn(none);
    if (left > 1 && forks) {
        fj_handle(chain) unjoined = fj_fork(chain, links, left - 1, forks);
        (void)unjoined;
    } else if (left > 1) {
        fj_spawn(chain, links, left - 1, forks);
    }
}

TEST_TEAMS(unjoined_chains_fit_a_small_stack)
{
    int length = tap_sanitized() ? 20000 : 300000;
    fj_pool *pool =
        pool_with((struct fj_pool_options){.threads = tap_threads, .stack_size = 1 << 20});
    for (int forks = 0; forks < 2; forks++) {
        int links = 0;
        fj_invoke(pool, chain, &links, length, forks);
        CHECK_EQ(links, length);
    }
    fj_pool_destroy(pool);
}

struct log {
    int count, order[1000];
};

FJ_ACTION(note, struct log *, log, int, number)
{
    log->order[log->count++] = number;
}

FJ_ACTION(spawn_notes, struct log *, log, int, count)
{
    for (int i = 0; i < count; i++)
        fj_spawn(note, log, i);
    CHECK_EQ(log->count, 0);
}

static void spawn_ten(void *log)
{
    spawn_notes(log, 10);
}

TEST(spawned_tasks_follow_the_pools_mode)
{
    for (int fifo = 0; fifo < 2; fifo++) {
        struct log alone = {0}, grouped = {0};
        int many = fifo ? 1000 : 10;
        fj_pool *pool = pool_with((struct fj_pool_options){.threads = 1, .fifo = fifo});
        CHECK_EQ(stats_of(pool).fifo, fifo);
        fj_execute(pool, spawn_ten, &alone);
        fj_invoke(pool, spawn_notes, &grouped, many);
        CHECK_EQ(fj_invoke(pool, fib, 20), 6765);
        fj_pool_destroy(pool);
        for (int i = 0; i < 10; i++)
            CHECK_EQ(alone.order[i], fifo ? i : 9 - i);
        for (int i = 0; i < many; i++)
            CHECK_EQ(grouped.order[i], fifo ? i : many - 1 - i);
    }
}

FJ_ACTION(join_anothers, fj_handle(fib), handle)
{
    fj_join(fib, handle);
}

TEST_IN_POOLS(only_the_forker_may_join)
{
    fj_handle(fib) own = fj_fork(fib, 10);
    fj_handle(join_anothers) other = fj_fork(join_anothers, own);
    fj_join(join_anothers, other);
    CHECK_EQ(fj_catch(), EPERM);
    CHECK_EQ(fj_join(fib, own), 55);
}

TEST_ALONE(a_lone_spawn_runs_in_a_common_pool_of_one, "FJ_THREADS=1")
{
    int ticks = 0;
    for (int round = 1; round <= 100; round++) {
        CHECK_EQ(fib(10), 55);
        fj_spawn(tick, &ticks);
        CHECK_EQ(fj_pool_await_quiescence(fj_common_pool(), FJ_UNTIMED), 0);
        CHECK_EQ(ticks, round);
    }
}

static void ignore_piece(__attribute__((unused)) size_t first, __attribute__((unused)) size_t end,
                         __attribute__((unused)) void *argument)
{
}

static _Thread_local int nesting;

/* Queues the next event, and then waits for something else. */
FJ_ACTION(event, int *, events, int, left, bool, joins, bool, alone)
{
    RAISE(*events);
    CHECK(++nesting == 1 || (joins && !alone));
    fj_handle(none) own = fj_fork(none);
    if (!joins)
        fj_join(none, own);
    if (left > 1)
        fj_spawn(event, events, left - 1, joins, alone);
    if (!joins)
        CHECK_EQ(fj_for(0, 4, ignore_piece, NULL), 0);
    CHECK_EQ(fj_join(none, own), 42);
    nesting--;
}

TEST_TEAMS(a_wait_does_not_nest_a_chain_of_events)
{
    for (int way = 0; way < 4; way++) {
        int events = 0, length = 20000;
        fj_pool *pool = pool_with((struct fj_pool_options){
            .threads = tap_threads, .fifo = way / 2, .stack_size = 1 << 20});
        fj_invoke(pool, event, &events, length, way % 2, tap_threads == 1);
        CHECK_EQ(events, length);
        fj_pool_destroy(pool);
    }
}

static void count_items(size_t first, size_t end, void *items)
{
    __atomic_add_fetch((int *)items, (int)(end - first), __ATOMIC_RELAXED);
}

FJ_ACTION(looping_event, int *, items)
{
    fj_for(0, 4, count_items, items);
}

FJ_ACTION(spawn_looping_events, int *, items, int, events)
{
    for (int i = 0; i < events; i++)
        fj_spawn(looping_event, items);
}

/* A search of the whole backlog for each loop would not meet the file's deadline. */
TEST(a_long_backlog_of_events_may_each_run_a_loop)
{
    enum { EVENTS = 200000 };
    int items = 0;
    fj_pool *pool = pool_with((struct fj_pool_options){.threads = 1, .fifo = true});
    fj_invoke(pool, spawn_looping_events, &items, EVENTS);
    fj_pool_destroy(pool);
    CHECK_EQ(items, 4 * EVENTS);
}

FJ_ACTION(linger, int *, started)
{
    RAISE(*started);
    nap(3);
}

/* A thief has its fork, so its join has time for the next one. */
FJ_ACTION(robbed_event, int *, events, int, left)
{
    volatile char ballast[32 << 10];
    int started = 0;
    ballast[0] = 1;
    fj_handle(linger) own = fj_fork(linger, &started);
    for (int naps = 0; naps < 20 && !PEEK(started); naps++)
        nap(1);
    if (left > 1)
        fj_spawn(robbed_event, events, left - 1);
    fj_join(linger, own);
    CHECK_EQ(ballast[0], 1);
    RAISE(*events);
}

TEST(joiners_of_stolen_forks_stop_nesting)
{
    int events = 0;
    fj_pool *pool = pool_with((struct fj_pool_options){.threads = 2, .stack_size = 1 << 20});
    fj_invoke(pool, robbed_event, &events, 200);
    CHECK_EQ(events, 200);
    fj_pool_destroy(pool);
}

TEST_IN_POOLS(a_fork_can_be_joined_inside_a_later_group)
{
    fj_handle(fib) handles[50];
    for (int i = 0; i < COUNT_OF(handles); i++)
        handles[i] = fj_fork(fib, 15);
    fj_group_begin(FJ_RUN_ALL);
    for (int i = 0; i < COUNT_OF(handles); i++)
        CHECK_EQ(fj_join(fib, handles[i * 7 % COUNT_OF(handles)]), 610);
    CHECK_EQ(fj_group_end(), 0);
}
