/* What the tests of the native API share. */
#ifndef TESTS_NATIVE_H
#define TESTS_NATIVE_H

#include "tests/harness/helpers.h"

#include <errno.h>
#include <fj.h>
#include <pthread.h>

/* The harness's team sizes serve as pool sizes. Its body runs as a task of a pool of that size. */
#define TEST_IN_POOLS(name)                    \
    static void name##_body(void *unused);     \
    TEST_TEAMS(name)                           \
    {                                          \
        run_in_pool(tap_threads, name##_body); \
    }                                          \
    static void name##_body(__attribute__((unused)) void *unused)

enum { SOME_ERROR = 1001, OTHER_ERROR = 1002 };

static inline fj_pool *pool_with(struct fj_pool_options options)
{
    fj_pool *pool;
    CHECK_EQ(fj_pool_create(&pool, &options), 0);
    return pool;
}

static inline fj_pool *pool_of(int threads)
{
    return pool_with((struct fj_pool_options){.threads = threads});
}

static inline struct fj_pool_stats stats_of(fj_pool *pool)
{
    struct fj_pool_stats stats;
    CHECK_EQ(fj_pool_get_stats(pool, &stats), 0);
    return stats;
}

/* What a pool's handler has been told. */
struct heard {
    int count, error;
    void *argument;
};

static inline void hear(int error, void *argument, void *context)
{
    struct heard *heard = context;
    __atomic_store_n(&heard->error, error, __ATOMIC_RELAXED);
    __atomic_store_n(&heard->argument, argument, __ATOMIC_RELAXED);
    RAISE(heard->count);
}

static inline void run_in_pool(int threads, void (*body)(void *))
{
    struct heard heard = {0};
    fj_pool *pool = pool_of(threads);
    fj_pool_on_error(pool, hear, &heard);
    CHECK_EQ(fj_execute(pool, body, NULL), 0);
    CHECK_EQ(fj_pool_destroy(pool), 0);
    CHECK_EQ(heard.error, 0);
}

static inline void raise_flag(void *flag)
{
    RAISE(*(int *)flag);
}

/* Keeps one thread of a pool busy, without telling it, from hold() until let_go(). */
struct holder {
    int started, released;
};

static inline void keep_busy(void *argument)
{
    struct holder *holder = argument;
    RAISE(holder->started);
    AWAIT(PEEK(holder->released));
}

static inline void hold(fj_pool *pool, struct holder *holder)
{
    CHECK_EQ(fj_execute(pool, keep_busy, holder), 0);
    AWAIT(PEEK(holder->started));
}

static inline void let_go(struct holder *holder)
{
    RAISE(holder->released);
}

FJ_TASK(long, fib, int, n)
{
    if (n < 2)
        return n;
    fj_handle(fib) left = fj_fork(fib, n - 1);
    long right = fib(n - 2);
    return fj_join(fib, left) + right;
}

FJ_ACTION(fail_with, int, error)
{
    fj_fail(error);
}

FJ_ACTION(tick, int *, counter)
{
    RAISE(*counter);
}

/* Ends only once WANTED tasks are in it at the same time. */
FJ_ACTION(meet, int *, arrived, int, wanted)
{
    RAISE(*arrived);
    AWAIT(PEEK(*arrived) >= wanted);
}

#endif
