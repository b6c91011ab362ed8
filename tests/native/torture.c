/* Seeded random programs on the native API. Each makes a pool, and has several threads submit trees
 * of tasks to it while it is being shut down. Every tree must give the value of its serial twin, or
 * be refused, or be reported as cancelled. */
// test-env: FJ_THREADS=3
// test-env: FJ_THREADS=1;OMP_WAIT_POLICY=passive
#include "tests/native/torture.h"
#include "tests/native/native.h"

#include <fj.h>

#define UNUSED __attribute__((unused))

enum { CLIENTS = 3, JOBS = 24, CHILDREN = 6 };

/* How a node runs its children. */
enum way { FORKS, PAIR, SPAWNS, FORGOTTEN, LOOP, FUTURES, BLOCKS, REGION, DOOMED, WAYS };

struct node {
    uint64_t seed;
    int budget; /* about how many nodes lie below */
};

struct family {
    enum way way;
    int count;
    struct node child[CHILDREN];
    uint64_t value[CHILDREN];
};

static struct family family_of(struct node node)
{
    uint64_t dice = node.seed;
    struct family family = {.way = random_below(&dice, node.seed % 4 ? PAIR + 1 : WAYS)};
    family.count = node.budget < 2 ? 0 : family.way == PAIR ? 2 : 1 + random_below(&dice, CHILDREN);
    for (int i = 0; i < family.count; i++)
        family.child[i] = (struct node){mix(++dice), (node.budget - 1) / family.count};
    return family;
}

/* A fork of such a node ends with an error, which its joiner catches. */
static bool fails(struct node node)
{
    return mix(node.seed) % 16 == 0;
}

static uint64_t value_of(struct node node, const struct family *family)
{
    uint64_t value = node.seed;
    for (int i = 0; i < family->count && family->way != DOOMED; i++)
        value = mix(value) + family->value[i];
    return value;
}

static uint64_t serial_twin(struct node node)
{
    struct family family = family_of(node);
    for (int i = 0; i < family.count; i++)
        family.value[i] = serial_twin(family.child[i]);
    return value_of(node, &family);
}

static uint64_t evaluate(struct node node);

FJ_TASK(uint64_t, forked, struct node, node)
{
    uint64_t value = evaluate(node);
    if (fails(node) && !fj_error())
        fj_fail(SOME_ERROR);
    return value;
}

FJ_ACTION(fill, struct family *, family, int, i)
{
    family->value[i] = evaluate(family->child[i]);
}

static void fill_range(size_t first, size_t end, void *family)
{
    for (size_t i = first; i < end; i++)
        fill(family, (int)i);
}

static void *evaluate_at(void *node)
{
    return (void *)evaluate(*(struct node *)node);
}

static void fork_and_join(struct family *family, int start)
{
    fj_handle(forked) handles[CHILDREN];
    int cancelled = fj_catch();
    for (int i = 0; i < family->count; i++)
        handles[i] = fj_fork(forked, family->child[i]);
    for (int turn = 0; turn < family->count; turn++) {
        int i = (start + turn * (family->count - 1)) % family->count;
        family->value[i] = fj_join(forked, handles[i]);
        int error = fj_catch();
        if (error == ECANCELED)
            cancelled = error;
        else if (error != (fails(family->child[i]) ? SOME_ERROR : 0))
            CHECK_EQ(error, fails(family->child[i]) ? SOME_ERROR : 0);
    }
    fj_fail(cancelled);
}

static void submit_and_get(struct family *family)
{
    fj_future *futures[CHILDREN];
    for (int i = 0; i < family->count; i++)
        if (fj_submit(fj_current_pool(), evaluate_at, &family->child[i], &futures[i]) != 0)
            fill(family, i);
    for (int i = 0; i < family->count; i++) {
        void *result;
        if (!futures[i])
            continue;
        fj_fail(fj_future_get(futures[i], &result));
        family->value[i] = (uint64_t)result;
        fj_future_release(futures[i]);
    }
}

static void run_in_group(struct family *family)
{
    fj_group_begin(family->way == DOOMED ? FJ_CANCEL_ON_ERROR : FJ_RUN_ALL);
    for (int i = 0; i < family->count; i++) {
        if (family->way == DOOMED && i == family->count / 2)
            fj_spawn(fail_with, OTHER_ERROR);
        if (family->way == FORGOTTEN) {
            UNUSED fj_handle(fill) forgotten = fj_fork(fill, family, i);
        } else {
            fj_spawn(fill, family, i);
        }
    }
    int error = fj_group_end();
    if (family->way == DOOMED && !fj_cancelled())
        CHECK(error == OTHER_ERROR || error == SOME_ERROR);
    else
        fj_fail(error ? ECANCELED : 0);
}

/* The second member is external to the common pool, where nothing is cancelled from outside. */
static void run_in_region(struct family *family)
{
    int errors = 0;
#pragma omp parallel for num_threads(2) reduction(+ : errors)
    for (int i = 0; i < family->count; i++) {
        fj_group_begin(FJ_RUN_ALL);
        fill(family, i);
        errors += fj_group_end() != 0;
    }
    fj_fail(errors ? ECANCELED : 0);
}

/* Its value is right unless it fails, which it does only with ECANCELED. */
static uint64_t evaluate(struct node node)
{
    struct family family = family_of(node);
    if (family.count == 0)
        return node.seed;
    switch (family.way) {
    case BLOCKS:
        fj_blocking_begin();
        sched_yield();
        fj_blocking_end();
        /* fall through */
    case FORKS:
    case PAIR:
        fork_and_join(&family, (int)(node.seed % CHILDREN));
        break;
    case LOOP:
        fj_fail(fj_for(0, family.count, fill_range, &family));
        break;
    case FUTURES:
        submit_and_get(&family);
        break;
    case REGION:
        run_in_region(&family);
        break;
    default:
        run_in_group(&family);
    }
    return value_of(node, &family);
}

struct job {
    struct node root;
    uint64_t value;
    int accepted, finished, reported;
};

struct client {
    fj_pool *pool;
    uint64_t dice;
    bool may_be_cancelled;
    struct job jobs[JOBS];
};

static void execute_job(void *argument)
{
    struct job *job = argument;
    job->value = evaluate(job->root);
    job->finished += !fj_error();
}

static void report_job(int error, void *job, UNUSED void *context)
{
    CHECK(error == ECANCELED && job);
    if (job)
        ((struct job *)job)->reported++;
}

static void *forward(void *result, int error, UNUSED void *argument)
{
    fj_fail(error);
    return result;
}

static void run_as_future(struct client *client, struct job *job)
{
    fj_future *first, *last;
    if (fj_submit(client->pool, evaluate_at, &job->root, &first) != 0)
        return;
    fj_pool *next = random_below(&client->dice, 2) ? client->pool : fj_common_pool();
    fj_submit_after(next, first, forward, NULL, &last);
    bool cancels = random_below(&client->dice, 4) == 0;
    fj_future_wait(first, 1e-5 * random_below(&client->dice, 10));
    if (cancels)
        fj_future_cancel(last && random_below(&client->dice, 2) ? last : first);
    for (fj_future *future = first; future; future = future == first ? last : NULL) {
        void *result;
        int error = fj_future_get(future, &result);
        CHECK(error ? error == ECANCELED && (cancels || client->may_be_cancelled)
                    : (uint64_t)result == serial_twin(job->root));
    }
    fj_future_release(first);
    fj_future_release(last);
}

static void *run_client(void *argument)
{
    struct client *client = argument;
    for (struct job *job = client->jobs; job < client->jobs + JOBS; job++) {
        job->root = (struct node){mix(++client->dice), 1 << random_below(&client->dice, 11)};
        int choice = random_below(&client->dice, 8), error;
        if (choice == 0) {
            CHECK(evaluate(job->root) == serial_twin(job->root) && fj_catch() == 0);
        } else if (choice < 3) {
            run_as_future(client, job);
        } else {
            error = fj_execute(client->pool, execute_job, job);
            CHECK(error == 0 || error == ESHUTDOWN);
            job->accepted = !error;
        }
    }
    return NULL;
}

static void run_program(uint64_t seed)
{
    static const int sizes[] = {1, 1, 2, 2, 3, 3, 8, 8, 64};
    uint64_t dice = mix(seed);
    struct client clients[CLIENTS];
    pthread_t threads[CLIENTS];
    struct fj_pool_options options = {.threads = sizes[random_below(&dice, COUNT_OF(sizes))]};
    options.fifo = random_below(&dice, 3) == 0;
    options.spare_threads = random_below(&dice, 4) - 1;
    fj_pool *pool = pool_with(options);
    fj_pool_on_error(pool, report_job, NULL);
    enum { LATE, GENTLY, NOW, ENDINGS } ending = random_below(&dice, ENDINGS);
    for (int i = 0; i < CLIENTS; i++) {
        clients[i] = (struct client){.pool = pool, .dice = mix(++dice)};
        clients[i].may_be_cancelled = ending == NOW;
        CHECK_EQ(pthread_create(&threads[i], NULL, run_client, &clients[i]), 0);
    }
    usleep(1 << random_below(&dice, 13));
    CHECK(stats_of(pool).threads >= options.threads);
    if (ending != LATE)
        (ending == NOW ? fj_pool_shutdown_now : fj_pool_shutdown)(pool);
    for (int i = 0; i < CLIENTS; i++)
        pthread_join(threads[i], NULL);
    CHECK_EQ((ending == LATE ? fj_pool_await_quiescence : fj_pool_await_termination)(pool, 1e9), 0);
    for (int i = 0; i < CLIENTS; i++)
        for (struct job *job = clients[i].jobs; job < clients[i].jobs + JOBS; job++) {
            CHECK_EQ(job->finished + (ending == NOW ? job->reported : 0), job->accepted);
            CHECK(!job->finished || job->value == serial_twin(job->root));
        }
    CHECK_EQ(fj_pool_destroy(pool), 0);
}

TEST(random_programs_give_their_serial_results)
{
    torture(run_program);
}
