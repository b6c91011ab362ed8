/* Locks and critical sections. */
#include "bench/scaling/kernel.h"

enum { BUCKETS = 64 };

static struct {
    _Alignas(128) omp_lock_t lock;
    long count;
} buckets[BUCKETS];

/* A hash table with a lock for each bucket, in which one access in HOT_ODDS goes to the first. */
static void update_table(double between_ns, int hot_odds)
{
    for (int i = 0; i < BUCKETS; i++)
        omp_init_lock(&buckets[i].lock);
#pragma omp parallel
    for (uint64_t dice = (uint64_t)omp_get_thread_num() << 32;;) {
        int i = random_below(&dice, hot_odds) == 0 ? 0 : random_below(&dice, BUCKETS);
        work(between_ns);
        omp_set_lock(&buckets[i].lock);
        buckets[i].count++;
        work(30);
        omp_unset_lock(&buckets[i].lock);
    }
}

static void striped_table(void)
{
    update_table(1000, 1 << 30);
}

static void hot_bucket(void)
{
    update_table(2000, 4);
}

/* A shared queue, whose critical section writes three cache lines. */
static void shared_queue(void)
{
    static long head, items[1024][8], statistics[16];
#pragma omp parallel
    for (;;) {
        work(12000);
#pragma omp critical(queue)
        {
            items[head++ % COUNT_OF(items)][0]++;
            statistics[8]++;
        }
    }
}

/* After a loop, every thread merges its histogram at the same moment. */
static void merge_histograms(void)
{
    static long totals[32];
#pragma omp parallel
    for (;;) {
        work(30000);
#pragma omp critical
        for (int i = 0; i < COUNT_OF(totals); i++)
            totals[i] += i;
#pragma omp barrier
    }
}

const struct kernel kernels[] = {
    {"striped-table", striped_table, 200, ENDLESS},
    {"hot-bucket", hot_bucket, 400, ENDLESS},
    {"shared-queue", shared_queue, 400, ENDLESS},
    {"merge-histograms", merge_histograms, 600, ENDLESS},
    {0},
};
