/* Phases in which threads block where the runtime cannot see it, so that a task which nobody can
 * reach, or a lost wake-up, is a hang. They check themselves, and add nothing to the result. */
#include "tests/proof/torture/torture.h"

#include <pthread.h>

/* Zeroed memory at first. */
struct latch {
    pthread_mutex_t mutex;
    pthread_cond_t reached;
    int count;
};

static void count_up(struct latch *latch, int goal)
{
    pthread_mutex_lock(&latch->mutex);
    if (++latch->count == goal)
        pthread_cond_broadcast(&latch->reached);
    pthread_mutex_unlock(&latch->mutex);
}

static void block_until(struct latch *latch, int goal)
{
    pthread_mutex_lock(&latch->mutex);
    while (latch->count < goal)
        pthread_cond_wait(&latch->reached, &latch->mutex);
    pthread_mutex_unlock(&latch->mutex);
}

/* Pops between the pushes make later tasks private, and race with the thieves that force them. */
static void make_tasks_and_block(struct scope scope)
{
    struct latch latch = {0};
    int count = 1 + below(&scope, one_in(&scope, 2) ? 24 : 2);
    for (int i = 0; i < count; i++) {
        uint64_t dice = roll(&scope);
#pragma omp task shared(latch)
        {
            dawdle(dice);
            count_up(&latch, count);
        }
        if (one_in(&scope, 4)) {
            static const long numbers[] = {0, 1, 1, 2, 3, 5, 8};
            int n = below(&scope, COUNT_OF(numbers));
            long result = 0;
#pragma omp task if (0) shared(result)
            result = fibonacci(n);
            EXPECT(result == numbers[n]);
        }
    }
    block_until(&latch, count);
}

void blocked_owners(struct scope *scope)
{
    int owners = 1 + below(scope, 3), rounds = 1 + below(scope, 12), first = below(scope, 4);
    bool is_owner = (THREAD + first) % THREADS < owners && THREAD != THREADS - 1;
    for (int round = 0; is_owner && round < rounds; round++) {
        dawdle(mix(scope->dice + round) & ~(uint64_t)(round % 2 ? 0x7f : 0));
        make_tasks_and_block(part_of(scope, THREAD * rounds + round, 1));
    }
}

/* As many tasks as threads, none of which ends before all have begun. */
void rendezvous(struct scope *scope, uint64_t *shared)
{
    struct latch *latch = (struct latch *)shared;
    int count = THREADS;
    if (THREAD != below(scope, LARGEST_TEAM) % count)
        return;
    dawdle(roll(scope) << 7);
    for (int i = 0; i < count; i++) {
#pragma omp task
        {
            count_up(latch, count);
            block_until(latch, count);
        }
    }
}

/* The waiter might hold a mutex that the grandchildren, for which nobody waits, would take. */
void orphans_under_taskwait(struct scope *scope)
{
    static __thread bool is_waiting;
    struct scope own = part_of(scope, THREAD, 1);
    for (int left = below(&own, 4); left > 0; left--) {
        uint64_t dice = roll(&own);
#pragma omp task
        {
            for (int i = 0; i < 2; i++) {
#pragma omp task
                EXPECT(!is_waiting);
            }
            dawdle(dice);
        }
    }
    dawdle(roll(&own));
    OPENMP(is_waiting = true);
#pragma omp taskwait
    OPENMP(is_waiting = false);
}

/* Keeps one lock busy for long enough that its waiters queue and sleep. */
void contend(struct scope *scope, uint64_t *shared)
{
    int rounds = 1 + below(scope, 1 + 600 / THREADS);
    bool slow = one_in(scope, 3);
    for (int i = 0; i < rounds; i++) {
#pragma omp critical(busy)
        {
            uint64_t before = *shared;
            dawdle(mix(scope->dice + before) | (slow ? 0 : 16));
            EXPECT(PEEK(*shared) == before);
            *shared = before + 1;
        }
    }
}

/* Each lock meets its first waiters, and is then never released again to make up for a lost one. */
void contend_once(struct scope *scope, uint64_t *shared)
{
    for (int i = below(scope, 1 + 120 / THREADS); i >= 0; i--) {
        OPENMP(omp_lock_t *lock = (omp_lock_t *)&shared[i]);
#pragma omp single
        {
            OPENMP(omp_init_lock(lock));
        }
        OPENMP(omp_set_lock(lock));
        OPENMP(compute_for((double)(mix(scope->dice + i) % 3000) * 1e-9));
        EXPECT(shared[SHARED_WORDS - 1 - i]++ < (uint64_t)THREADS);
        OPENMP(omp_unset_lock(lock));
    }
}
