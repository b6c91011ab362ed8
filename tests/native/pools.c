/* Pools: their threads, shutdown, blockers and statistics. */
#include "tests/native/native.h"

#include <fj.h>

struct roll {
    int started[MAX_TEAM], exited[MAX_TEAM], spawned;
};

enum { ODD_STACK = 3 << 20 };

static void on_start(int thread, void *context)
{
    char name[16], expected[32];
    pthread_attr_t attributes;
    size_t stack;
    pthread_getname_np(pthread_self(), name, sizeof name);
    snprintf(expected, sizeof expected, "%.*s-%d", thread < 10 ? 13 : 12, "a-rather-long-name",
             thread);
    CHECK_HAS(name, expected);
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstacksize(&attributes, &stack);
    pthread_attr_destroy(&attributes);
    CHECK(stack >= ODD_STACK);
    ((struct roll *)context)->started[thread]++;
    fj_spawn(tick, &((struct roll *)context)->spawned);
}

static void on_end(int thread, void *context)
{
    CHECK_EQ(((struct roll *)context)->started[thread], 1);
    ((struct roll *)context)->exited[thread]++;
}

TEST_TEAMS(threads_have_names_stacks_and_hooks)
{
    struct roll roll = {0};
    fj_pool *pool = pool_with((struct fj_pool_options){.threads = tap_threads,
                                                       .name = "a-rather-long-name",
                                                       .stack_size = ODD_STACK,
                                                       .on_start = on_start,
                                                       .on_exit = on_end,
                                                       .context = &roll});
    fj_pool_shutdown(pool);
    CHECK_EQ(fj_pool_await_termination(pool, FJ_UNTIMED), 0);
    for (int i = 0; i < MAX_TEAM; i++)
        CHECK_EQ(roll.exited[i], i < tap_threads);
    CHECK_EQ(roll.spawned, tap_threads);
    struct fj_pool_stats stats = stats_of(pool);
    CHECK(stats.shut_down && stats.terminated && stats.threads == 0);
    fj_pool_destroy(pool);
}

TEST(bad_options_are_refused)
{
    const struct fj_pool_options bad[] = {
        {.threads = -1}, {.threads = 1 << 30}, {.spare_threads = 1 << 30}, {.stack_size = 1}};
    fj_pool *pool;
    for (int i = 0; i < COUNT_OF(bad) - tap_sanitized(); i++) {
        CHECK_EQ(fj_pool_create(&pool, &bad[i]), EINVAL);
        CHECK(pool == NULL);
    }
    CHECK_EQ(fj_pool_create(NULL, NULL), EINVAL);
    CHECK_EQ(fj_pool_destroy(NULL), EINVAL);
    CHECK_EQ(fj_pool_get_stats(fj_common_pool(), NULL), EINVAL);
    CHECK_EQ(fj_pool_shutdown(fj_common_pool()), EPERM);
    CHECK_EQ(fj_pool_shutdown_now(fj_common_pool()), EPERM);
    CHECK_EQ(fj_pool_await_termination(fj_common_pool(), 0), EPERM);
    CHECK_EQ(fj_pool_destroy(fj_common_pool()), EPERM);
    CHECK_EQ(fj_pool_create(&pool, NULL), 0);
    CHECK_EQ(stats_of(pool).parallelism, stats_of(fj_common_pool()).parallelism);
    fj_pool_destroy(pool);
}

TEST_IN_POOLS(a_task_cannot_wait_for_its_own_pool)
{
    CHECK_EQ(fj_pool_await_quiescence(fj_current_pool(), 1), EDEADLK);
    CHECK_EQ(fj_pool_await_termination(fj_current_pool(), 1), EDEADLK);
    CHECK_EQ(fj_pool_destroy(fj_current_pool()), EDEADLK);
}

TEST(shutdown_runs_what_was_accepted_and_shutdown_now_reports_it)
{
    for (int now = 0; now < 2; now++) {
        struct holder holder = {0};
        struct heard heard = {0};
        int runs = 0;
        fj_pool *pool = pool_of(1);
        fj_pool_on_error(pool, hear, &heard);
        hold(pool, &holder);
        for (int i = 0; i < 1000; i++)
            fj_execute(pool, raise_flag, &runs);
        struct fj_pool_stats stats = stats_of(pool);
        CHECK(stats.queued_submissions == 1000 && stats.queued_tasks == 0);
        CHECK(stats.active == 1 && stats.running == 1 && !stats.shut_down);
        CHECK_EQ((now ? fj_pool_shutdown_now : fj_pool_shutdown)(pool), 0);
        CHECK_EQ(fj_execute(pool, raise_flag, &runs), ESHUTDOWN);
        CHECK_EQ(fj_pool_await_quiescence(pool, 0.01), ETIMEDOUT);
        CHECK_EQ(fj_pool_await_termination(pool, 0), ETIMEDOUT);
        let_go(&holder);
        CHECK_EQ(fj_pool_await_termination(pool, FJ_UNTIMED), 0);
        CHECK_EQ(runs, now ? 0 : 1000);
        CHECK_EQ(heard.count, 1000 - runs);
        CHECK(!now || (heard.error == ECANCELED && heard.argument == &runs));
        fj_pool_destroy(pool);
    }
}

static void compute_for_ever(void *started)
{
    raise_flag(started);
    fib(90);
}

static void stop_with_no_handler(void)
{
    int started = 0;
    fj_pool *pool = pool_of(3);
    fj_execute(pool, compute_for_ever, &started);
    AWAIT(PEEK(started));
    fj_pool_shutdown_now(pool);
    fj_pool_destroy(pool);
}

TEST(shutdown_now_stops_running_forks_and_says_so)
{
    struct tap_child child = tap_run_child(stop_with_no_handler, "");
    CHECK_EQ(child.status, 0);
    CHECK_HAS(child.err, "1 of its tasks did not finish");
}

static void block(void *holder)
{
    fj_blocking_begin();
    fj_blocking_begin();
    keep_busy(holder);
    CHECK_EQ(fj_blocking_end(), 0);
    CHECK_EQ(fj_blocking_end(), 0);
}

TEST_TEAMS(spare_threads_stand_in_up_to_their_limit)
{
    enum { SPARES = 5 };
    struct holder holder = {0};
    fj_pool *pool =
        pool_with((struct fj_pool_options){.threads = tap_threads, .spare_threads = SPARES});
    for (int i = 0; i < tap_threads + SPARES + 3; i++)
        fj_execute(pool, block, &holder);
    AWAIT(PEEK(holder.started) == tap_threads + SPARES);
    nap(10);
    struct fj_pool_stats stats = stats_of(pool);
    CHECK_EQ(stats.threads, tap_threads + SPARES);
    CHECK_EQ(stats.active, tap_threads + SPARES);
    CHECK_EQ(stats.running, 0);
    CHECK_EQ(stats.queued_submissions, 3);
    let_go(&holder);
    fj_pool_await_quiescence(pool, FJ_UNTIMED);
    CHECK_EQ(stats_of(pool).active, 0);

    /* With nobody blocked, the spare threads take no more work. */
    holder = (struct holder){0};
    for (int i = 0; i < tap_threads + SPARES; i++)
        fj_execute(pool, keep_busy, &holder);
    AWAIT(PEEK(holder.started) == tap_threads);
    nap(20);
    CHECK_EQ(PEEK(holder.started), tap_threads);
    let_go(&holder);
    fj_pool_destroy(pool);
}

FJ_ACTION(blocked_child, struct holder *, holder)
{
    block(holder);
}

static void release_holder(void *holder)
{
    let_go(holder);
}

FJ_ACTION(join_blocked_child, struct holder *, holder)
{
    fj_handle(blocked_child) child = fj_fork(blocked_child, holder);
    fj_blocking_begin();
    AWAIT(PEEK(holder->started));
    fj_blocking_end();
    nap(20); /* for the second spare thread to stand down */
    fj_execute(fj_current_pool(), release_holder, holder);
    fj_join(blocked_child, child);
}

TEST(the_joiner_of_a_blocked_task_is_replaced_too)
{
    struct holder holder = {0};
    fj_pool *pool = pool_of(1);
    fj_invoke(pool, join_blocked_child, &holder);
    CHECK(stats_of(pool).steals >= 1);
    fj_pool_destroy(pool);
}

FJ_ACTION(count_own_queue)
{
    int ticks = 0;
    fj_group_begin(FJ_RUN_ALL);
    for (int i = 0; i < 20; i++)
        fj_spawn(tick, &ticks);
    struct fj_pool_stats stats = stats_of(fj_current_pool());
    CHECK(stats.queued_tasks == 20 && stats.queued_submissions == 0 && stats.steals == 0);
    fj_group_end();
}

TEST(queued_tasks_are_counted)
{
    fj_pool *pool = pool_of(1);
    fj_invoke(pool, count_own_queue);
    fj_pool_destroy(pool);
}

static void print_common_size(void)
{
    struct fj_pool_stats stats = stats_of(fj_common_pool());
    CHECK_EQ(stats.threads, 0);
    printf("%d", stats.parallelism);
}

TEST(fj_threads_sizes_the_common_pool)
{
    static const struct {
        const char *setting;
        int threads; /* 0 for the default */
        bool warns;
    } cases[] = {{"FJ_THREADS=5", 5, false},  {"FJ_THREADS= +12 ", 12, false},
                 {"FJ_THREADS=", 0, false},   {"FJ_THREADS=0", 0, true},
                 {"FJ_THREADS=-3", 0, true},  {"FJ_THREADS=many", 0, true},
                 {"FJ_THREADS=3.5", 0, true}, {"FJ_THREADS=99999999999999999999", 0, true}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        struct tap_child child = tap_run_child(print_common_size, cases[i].setting);
        CHECK_EQ(child.status, 0);
        CHECK_EQ(strtol(child.out, NULL, 10),
                 cases[i].threads ? cases[i].threads : stats_of(fj_common_pool()).parallelism);
        CHECK_EQ(strstr(child.err, "FJ_THREADS") != NULL, cases[i].warns);
    }
}

static void *destroy_when_terminated(void *pool)
{
    CHECK_EQ(fj_pool_await_termination(pool, FJ_UNTIMED), 0);
    CHECK_EQ(fj_pool_destroy(pool), 0);
    return NULL;
}

TEST_ALONE(a_pool_may_be_destroyed_before_its_shutdown_returns, "MALLOC_PERTURB_=165")
{
    for (int round = 0; round < 500; round++) {
        pthread_t destroyer;
        fj_pool *pool = pool_of(1);
        CHECK_EQ(pthread_create(&destroyer, NULL, destroy_when_terminated, pool), 0);
        CHECK_EQ((round % 2 ? fj_pool_shutdown_now : fj_pool_shutdown)(pool), 0);
        pthread_join(destroyer, NULL);
    }
}

struct turnover {
    int present[MAX_TEAM + 100], exits;
};

static void arrive(int thread, void *context)
{
    CHECK_EQ(((struct turnover *)context)->present[thread]++, 0);
}

static void depart(int thread, void *context)
{
    struct turnover *turnover = context;
    CHECK_EQ(turnover->present[thread]--, 1);
    RAISE(turnover->exits);
}

static void meet_three(void *arrived)
{
    meet(arrived, 3);
}

TEST(spare_threads_retire_and_come_back)
{
    enum { BLOCKERS = 100, THREADS = 3 };
    struct turnover turnover = {0};
    fj_pool *pool = pool_with((struct fj_pool_options){
        .threads = THREADS, .on_start = arrive, .on_exit = depart, .context = &turnover});
    long before = live_threads();
    for (int round = 1; round <= 2; round++) {
        struct holder holder = {0};
        for (int i = 0; i < BLOCKERS; i++)
            fj_execute(pool, block, &holder);
        AWAIT(PEEK(holder.started) == BLOCKERS);
        let_go(&holder);
        while (stats_of(pool).threads > THREADS || live_threads() > before)
            nap(20);
        CHECK_EQ(stats_of(pool).threads, THREADS);
        CHECK(PEEK(turnover.exits) >= round * (BLOCKERS - THREADS));
    }
    int arrived = 0;
    for (int i = 0; i < THREADS; i++)
        fj_execute(pool, meet_three, &arrived);
    fj_pool_destroy(pool);
    CHECK_EQ(arrived, THREADS);
}
