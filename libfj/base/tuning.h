/* Every threshold that is a time, with its reason. None of them decides whether a program is right.
 */
#ifndef FJ_BASE_TUNING_H
#define FJ_BASE_TUNING_H

/* Waiting. */
enum {
    /* Until a waiter sleeps. Waking a large team then costs under 2% of the time that it waited. */
    FJ_PATIENCE_NS = 3000000,
    /* Until it first yields. Most barriers and regions end sooner than that. */
    FJ_LEAST_SPIN_NS = 5000,
    /* Between yields on a CPU that nobody else wants: yields then take about 1% of the time. */
    FJ_MOST_SPIN_NS = 32000,
    /* A yield that returns sooner than this has not switched threads twice. */
    FJ_IDLE_YIELD_NS = 1200,
    /* One that takes longer has given away a time slice, which Linux makes at least 0.7 ms. */
    FJ_TIME_SLICE_NS = 500000,
    /* Long enough for a sleeping thread to wake and answer. */
    FJ_WAKE_AND_ANSWER_NS = 50000,
    /* Less than any round of spins or any yield takes. Counted when the clock shows less. */
    FJ_LEAST_STEP_NS = 30,
};

/* Locks. */
enum {
    /* Less than it takes to move a lock and its data to another cache. */
    FJ_LOCK_HAMMERING_NS = 100,
    /* Longer than hundreds of threads take to make one attempt each. */
    FJ_LOCK_STALL_NS = 100000,
    /* The longest pause after a stall. Finding it again then wastes a few percent at most. */
    FJ_LOCK_QUEUE_CLOSED_NS = 8000000,
    /* A lock that is handed to a sleeper lies idle until it wakes: a few percent of this. */
    FJ_LOCK_STARVING_NS = 1000000,
    /* Keeps the cost of membarrier calls for locks under a percent. */
    FJ_LOCK_UNFENCING_NS = 2000000,
};

/* Stealing. */

/* A thief waits this long for an owner to publish its private tasks, and then uses membarrier,
 * which costs each running thread about a microsecond. */
enum { FJ_FORCE_AFTER_NS = 20000 };

/* Stolen work that lasts this long makes the cache misses of its steal negligible. */
enum { FJ_WORTHWHILE_BATCH_NS = 20000 };

/* A steal that took longer than this was interrupted. */
enum { FJ_DEAREST_STEAL_NS = 2000 };

/* What it costs a maker, at least, that one block of 128 bytes goes to another CPU and back. */
enum { FJ_BLOCK_MOVE_NS = 12 };

/* The longest that a thief stays away after useless steals, and after moving very many blocks. */
enum { FJ_LONGEST_STEAL_BACKOFF_NS = 32000, FJ_LONGEST_MOVE_BACKOFF_NS = 500000 };

/* A task that has kept yielding for this long is polling for what another task will do. */
enum { FJ_POLLING_NS = 1000000 };

/* A wait that the stock runtime does not make is given up after this long without progress, since
 * the others may be waiting for the waiter. */
enum { FJ_STALL_NS = 1000000000 };

/* Thousands of times as long as any processor keeps a store to itself. */
enum { FJ_STORE_DRAIN_NS = 10000000 };

/* Loops. */
enum {
    /* How long a contended line takes to move: at best, within a large cache, and between caches.
     */
    FJ_LEAST_LINE_NS = 20,
    FJ_NEAR_LINE_NS = 50,
    FJ_FAR_LINE_NS = 120,
    /* A team whose chunks follow each other more slowly is not held up by the counter's line. */
    FJ_TINY_CHUNK_NS = 150,
    /* A claim that takes this long has queued behind several others. */
    FJ_QUEUED_CLAIM_NS = 600,
    /* Long enough for a large team to leave a barrier and ask for chunks. */
    FJ_COMBINER_GRACE_NS = 2500,
};

/* Pools. */

/* A spare thread that is parked for this long exits. Starting it again takes under 0.01% of that.
 */
#define FJ_SPARE_THREAD_IDLE_NS 1000000000

#endif
