/* The mark, past which a task may run inside its construct, and the cap on what is deferred. */
#include "tests/tasks/spawn.h"

#include <ucontext.h>

static void await_flag(void *flag)
{
    CHECK(!running_at_once);
    if (!running_at_once)
        AWAIT(PEEK(*(int *)flag));
}

/* The makers change from round to round, so that no thread's own account of the team is right. */
TEST_TEAMS(the_whole_mark_is_deferred_whoever_makes_and_ends_the_tasks)
{
    enum { ROUNDS = 4 };
    int made[ROUNDS] = {0}, go[ROUNDS] = {0};
#pragma omp parallel
    for (int round = 0; round < ROUNDS; round++) {
        int makers = round % 2 ? tap_threads : (tap_threads + 2) / 3;
        if ((omp_get_thread_num() + round) % tap_threads < makers) {
            for (int i = 0; i < MARK * tap_threads / makers; i++)
                spawn(await_flag, &go[round]);
            if (RAISE(made[round]) == makers)
                RAISE(go[round]);
        }
#pragma omp barrier
    }
}

/* They take turns, since threads that come to the mark together may each defer one more batch. */
TEST_TEAMS(the_mark_is_the_teams_and_not_each_threads)
{
    int ran = 0, done = 0, each = 4 * MARK * tap_threads;
#pragma omp parallel
    {
        AWAIT(PEEK(done) == omp_get_thread_num());
        for (int i = 0; i < each; i++)
            spawn(set_flag, &ran);
        if (RAISE(done) == tap_threads) {
            CHECK(each * tap_threads - PEEK(ran) <= 2 * MARK * tap_threads);
            RAISE(done);
        }
        AWAIT(PEEK(done) > tap_threads);
    }
    CHECK_EQ(ran, each * tap_threads);
}

static void make_a_detached_task(void)
{
    omp_event_handle_t event = 0;
    int made = 0, maker = omp_get_thread_num();
#pragma omp task detach(event) shared(made)
    CHECK(omp_get_thread_num() != maker || PEEK(made));
    RAISE(made);
    omp_fulfill_event(event);
#pragma omp taskwait
}

TEST_TEAMS(a_detached_task_is_deferred_past_the_mark)
{
    past_the_mark(make_a_detached_task);
}

static void follow_an_event(void)
{
    omp_event_handle_t event = 0;
    int fulfilled = 0;
#pragma omp task detach(event) depend(out : fulfilled)
    do_nothing(NULL);
#pragma omp task depend(in : fulfilled) shared(fulfilled)
    CHECK(PEEK(fulfilled));
    RAISE(fulfilled);
    omp_fulfill_event(event);
#pragma omp taskwait
}

TEST_TEAMS(a_task_with_unmet_dependences_is_deferred_past_the_mark)
{
    past_the_mark(follow_an_event);
}

static void insert_into_a_table(void)
{
    static int entries;
    omp_lock_t lock;
    omp_init_lock(&lock);
    omp_set_lock(&lock);
    int before = entries;
    for (int i = 0; i < 100; i++) {
#pragma omp task shared(lock)
        {
            omp_set_lock(&lock);
            entries++;
            omp_unset_lock(&lock);
        }
    }
    omp_unset_lock(&lock);
#pragma omp taskwait
    CHECK_EQ(entries - before, 100);
    omp_destroy_lock(&lock);
}

TEST_TEAMS(a_task_made_under_a_lock_is_deferred_past_the_mark)
{
    past_the_mark(insert_into_a_table);
}

/* A parser in which each token's task starts the next one's, and has a frame of this size. */
static size_t frame_bytes, most_stack;
static int tokens_left;

static void parse(void *outermost)
{
    char frame[frame_bytes];
    __asm__ volatile("" : : "r"(frame) : "memory");
    char *here = __builtin_frame_address(0), *top = running_at_once && outermost ? outermost : here;
    if ((size_t)(top - here) > most_stack)
        most_stack = top - here;
    if (--tokens_left > 0)
        spawn(parse, top);
}

static void start_parsing(void)
{
    spawn(parse, NULL);
}

static size_t stack_for_parsing(size_t bytes)
{
    frame_bytes = bytes;
    most_stack = 0;
    tokens_left = 5000;
    past_the_mark(start_parsing);
    CHECK_EQ(tokens_left, 0);
    return most_stack;
}

TEST_TEAMS(tasks_past_the_mark_nest_in_little_stack_whatever_their_frames)
{
    size_t extra = tap_threads == 1 ? 4 << 20 : 0; /* where libgomp would nest for certain */
    CHECK(stack_for_parsing(16) < extra + (48 << 10));
    CHECK(stack_for_parsing(4000) < extra + (48 << 10));
    CHECK(stack_for_parsing(500 << 10) < extra + (1 << 20));
}

static void parse_on_a_fiber(void)
{
    CHECK(stack_for_parsing(200) < 48 << 10);
}

/* The fiber's stack is far from the thread's, and the tasks there still run at once. */
TEST_TEAMS(depth_is_judged_from_the_first_such_call)
{
    SKIP_IF(tap_sanitized(), "a sanitizer must be told of fibers");
    static char stack[256 << 10];
    ucontext_t caller, fiber;
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    fiber.uc_link = &caller;
    makecontext(&fiber, parse_on_a_fiber, 0);
    swapcontext(&caller, &fiber);
}

/* Tasks that capture one of these reach the cap within some thousands. */
struct page {
    int bytes[1024];
};
enum { PAGES_IN_100_MB = 25000 };

static void produce_under_a_lock(void)
{
    struct page page = {{1}};
    int ran = 0;
#pragma omp critical
    for (int i = 0; i < 2 * PAGES_IN_100_MB; i++) {
#pragma omp task shared(ran)
        __atomic_fetch_add(&ran, page.bytes[0], __ATOMIC_RELAXED);
        if (!CHECK(i - PEEK(ran) < PAGES_IN_100_MB))
            break;
    }
#pragma omp taskwait
}

TEST_TEAMS(deferring_under_a_lock_ends_at_the_cap)
{
    with_teammates_away(produce_under_a_lock);
}

static void produce_pages(void *ran)
{
    char frame[100 << 10];
    struct page page = {{1}};
    __asm__ volatile("" : : "r"(frame) : "memory");
    for (int i = 0; i < 2 * PAGES_IN_100_MB; i++) {
#pragma omp task
        __atomic_fetch_add((int *)ran, page.bytes[0], __ATOMIC_RELAXED);
        if (!CHECK(i - PEEK(*(int *)ran) < PAGES_IN_100_MB))
            break;
    }
#pragma omp taskwait
}

static void produce_from_a_large_frame(void)
{
    int ran = 0;
    for (int i = 0; i < 300 * omp_get_num_threads(); i++)
        spawn(do_nothing, NULL);
    spawn(produce_pages, &ran); /* runs at once, and leaves its children no room to */
#pragma omp taskwait
}

TEST_TEAMS(deferring_what_would_nest_too_deep_ends_at_the_cap)
{
    with_teammates_away(produce_from_a_large_frame);
}

static void produce_detached_tasks(void)
{
    struct page page = {{1}};
    int ran = 0;
    for (int i = 0; i < 2 * PAGES_IN_100_MB; i++) {
        omp_event_handle_t event = 0;
#pragma omp task detach(event) shared(ran)
        __atomic_fetch_add(&ran, page.bytes[0], __ATOMIC_RELAXED);
        omp_fulfill_event(event);
        if (!CHECK(i - PEEK(ran) < PAGES_IN_100_MB))
            break;
    }
#pragma omp taskwait
}

TEST_TEAMS(deferring_detached_tasks_ends_at_the_cap)
{
    with_teammates_away(produce_detached_tasks);
}

/* Each stage's first task is ready, but wants something that the maker gives when all is built. */
static void build_stages(void)
{
    enum { STAGES = 30, FOLLOWERS = 1000 };
    char stages[STAGES] __attribute__((unused));
    int built = 0;
    for (int i = 0; i < STAGES * FOLLOWERS; i++) {
#pragma omp task depend(inout : stages[i / FOLLOWERS]) shared(built)
        CHECK(PEEK(built));
    }
    RAISE(built);
#pragma omp taskwait
}

TEST_TEAMS(a_maker_runs_no_child_while_none_is_finishing_elsewhere)
{
    with_teammates_away(build_stages);
}

TEST_TEAMS(a_maker_of_dependent_tasks_waits_at_the_cap)
{
    struct page page = {{1}};
    int ran = 0;
    ON_ONE_THREAD_OF_A_TEAM
    for (int i = 0; i < 2 * PAGES_IN_100_MB; i++) {
#pragma omp task depend(inout : ran) firstprivate(page)
        {
            if (i == 0)
                nap(200);
            __atomic_fetch_add(&ran, page.bytes[0], __ATOMIC_RELAXED);
        }
        if (!CHECK(i - PEEK(ran) < PAGES_IN_100_MB))
            break;
    }
}

/* On a teammate, the first task blocks until the maker has built more than the cap allows. */
TEST_ALONE(a_maker_at_the_cap_does_not_wait_for_itself, "OMP_NUM_THREADS=2")
{
    struct page page = {{1}};
    int started = 0, built = 0, ran = 0;
    ON_ONE_THREAD_OF_A_TEAM
    {
#pragma omp task depend(out : ran)
        {
            RAISE(started);
            AWAIT(PEEK(built));
        }
        AWAIT(PEEK(started));
        for (int i = 0; i < PAGES_IN_100_MB / 2; i++) {
#pragma omp task depend(inout : ran) firstprivate(page)
            ran += page.bytes[0];
        }
        RAISE(built);
    }
    CHECK_EQ(ran, PAGES_IN_100_MB / 2);
}
