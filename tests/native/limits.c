/* Bounds on memory and on stack, and errno. */
// test-needs: native
#include "tests/native/native.h"

#include <fj.h>
#include <sys/mman.h>
#include <ucontext.h>

static long peak_megabytes(void)
{
    return status_number(getpid(), "VmHWM") >> 10;
}

/* No thief runs, so the queue holds all that was not run at once. */
FJ_ACTION(produce, int *, ticks, int, nested, bool, in_group)
{
    volatile char frame[600 << 10];
    frame[0] = 0;
    if (in_group)
        fj_group_begin(FJ_RUN_ALL);
    for (int i = 0; i < (nested ? 1000 : 2000000); i++)
        fj_spawn(tick, ticks);
    if (nested)
        fj_spawn(produce, ticks, nested - 1, in_group);
    if (in_group)
        fj_group_end();
    CHECK_EQ(frame[0], 0);
}

TEST_ALONE(a_large_frame_does_not_switch_off_the_throttle, "")
{
    fj_pool *pool = pool_with((struct fj_pool_options){.threads = 1, .stack_size = 8 << 20});
    long before = peak_megabytes();
    for (int way = 0; way < 6; way++) {
        int ticks = 0;
        fj_invoke(pool, produce, &ticks, way / 2, way % 2);
        CHECK_EQ(ticks, 2000000 + way / 2 * 1000);
    }
    CHECK(peak_megabytes() < before + 16);
    fj_pool_destroy(pool);
}

struct producers {
    fj_pool *pool;
    int started, finished, ticks;
    uint64_t most_queued;
};

static void produce_beside_others(void *argument)
{
    struct producers *all = argument;
    int threads = stats_of(all->pool).parallelism;
    meet(&all->started, threads);
    for (int i = 0; i < 20000; i++)
        fj_spawn(tick, &all->ticks);
    if (RAISE(all->finished) == threads) {
        all->most_queued = stats_of(all->pool).queued_tasks;
        RAISE(all->finished);
    }
    AWAIT(PEEK(all->finished) > threads);
}

TEST(queued_tasks_grow_with_the_pool_and_not_its_square)
{
    enum { THREADS = 64 };
    struct producers all = {.pool = pool_of(THREADS)};
    for (int i = 0; i < THREADS; i++)
        fj_execute(all.pool, produce_beside_others, &all);
    fj_pool_destroy(all.pool);
    CHECK_EQ(all.ticks, THREADS * 20000);
    CHECK(all.most_queued > 0 && all.most_queued <= THREADS * 200);
}

FJ_ACTION(link_of_chain, int *, links, int, left, int, way)
{
    volatile char frame[400];
    frame[0] = 0;
    RAISE(*links);
    fj_handle(fib) own = fj_fork(fib, 3);
    if (left > 1 && way == 0) {
        fj_spawn(link_of_chain, links, left - 1, way);
    } else if (left > 1) {
        fj_handle(link_of_chain) unjoined = fj_fork(link_of_chain, links, left - 1, way);
        (void)unjoined;
    }
    CHECK_EQ(fj_join(fib, own) + frame[0], 2);
}

static void run_chains(void)
{
    for (int way = 0; way < 2; way++) {
        int links = 0, ticks = 0;
        fj_group_begin(FJ_RUN_ALL);
        for (int i = 0; i < 1000; i++) /* so that the links count as surplus */
            fj_spawn(tick, &ticks);
        fj_spawn(link_of_chain, &links, 50000, way);
        CHECK_EQ(fj_group_end(), 0);
        CHECK_EQ(links, 50000);
    }
}

static void run_chains_on_fiber(__attribute__((unused)) void *unused)
{
    enum { FENCE = 1 << 20, STACK = 64 << 10 };
    ucontext_t thread, fiber;
    char *memory = mmap(NULL, FENCE + STACK, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK_EQ(mprotect(memory + FENCE, STACK, PROT_READ | PROT_WRITE), 0);
    CHECK_EQ(fib(20), 6765);
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = memory + FENCE, .ss_size = STACK};
    fiber.uc_link = &thread;
    makecontext(&fiber, run_chains, 0);
    swapcontext(&thread, &fiber);
    munmap(memory, FENCE + STACK);
}

TEST_TEAMS(chains_fit_a_small_fiber)
{
    run_chains_on_fiber(NULL);
    run_in_pool(tap_threads, run_chains_on_fiber);
}

FJ_ACTION(set_errno, int, milliseconds)
{
    nap(milliseconds);
    errno = EIO;
}

static void set_errno_in_piece(__attribute__((unused)) size_t first,
                               __attribute__((unused)) size_t end,
                               __attribute__((unused)) void *unused)
{
    set_errno(0);
}

static void *set_errno_later(__attribute__((unused)) void *unused)
{
    set_errno(5);
    return NULL;
}

#define CHECK_KEEPS_ERRNO(call) (errno = EDOM, (void)(call), CHECK_EQ(errno, EDOM))

static void use_everything(__attribute__((unused)) void *unused)
{
    fj_pool *pool;
    fj_future *future;
    fj_handle(set_errno) handles[2];
    CHECK_KEEPS_ERRNO(fj_group_begin(FJ_RUN_ALL));
    for (int i = 0; i < COUNT_OF(handles); i++)
        CHECK_KEEPS_ERRNO(handles[i] = fj_fork(set_errno, 3));
    for (int i = 0; i < COUNT_OF(handles); i++)
        CHECK_KEEPS_ERRNO(fj_join(set_errno, handles[i]));
    for (int i = 0; i < 300; i++)
        CHECK_KEEPS_ERRNO(fj_spawn(set_errno, 0));
    CHECK_KEEPS_ERRNO(fj_group_end());
    CHECK_KEEPS_ERRNO(fj_for(0, 100, set_errno_in_piece, NULL));
    CHECK_KEEPS_ERRNO(fj_pool_create(&pool, NULL));
    CHECK_KEEPS_ERRNO(fj_pool_destroy(pool));
    CHECK_KEEPS_ERRNO(fj_submit(fj_current_pool(), set_errno_later, NULL, &future));
    CHECK_KEEPS_ERRNO(fj_future_wait(future, 1e-3));
    CHECK_KEEPS_ERRNO(fj_future_get(future, NULL));
    CHECK_KEEPS_ERRNO(fj_invoke(fj_current_pool(), set_errno, 0));
    fj_future_release(future);
}

TEST_TEAMS_ALONE(errno_is_kept, "OMP_WAIT_POLICY=passive")
{
    use_everything(NULL);
    run_in_pool(tap_threads, use_everything);
}
