/* The scheduler's data. An arena is a set of workers that steal from each other. A worker is one
 * thread's seat in one arena. A task is a queued call, and a frame is the record of a running one.
 */
#ifndef FJ_SCHED_WORKER_H
#define FJ_SCHED_WORKER_H

#include "libfj/sched/blocks.h"
#include "libfj/sched/deque.h"
#include "libfj/sched/sites.h"
#include "libfj/sync/lock.h"

enum { FJ_LINEAGE = 4, FJ_WORKER_BITS = 16, FJ_MAX_WORKERS = (1 << FJ_WORKER_BITS) - 1 };

struct fj_task {
    void (*fn)(void *data);
    struct fj_frame *parent;
    struct fj_node *node; /* its place in a dependence graph, or NULL */
    int priority;
    uint16_t home; /* the worker whose block this is */
    uint8_t block_class;
    uint8_t move_bits; /* moving its data to another CPU takes about 2^this ns */
    _Alignas(32) char data[];
};

/* See frame.h. */
struct fj_frame {
    /* Constant while the frame has children, and read by their thieves. */
    uint64_t lineage[FJ_LINEAGE];
    uint64_t phase;
    struct fj_worker *owner;
    struct fj_frame *group; /* the innermost one, which may be this frame */
    unsigned depth;
    unsigned enough; /* as fj_worker.enough, for its own children */

    /* The owner's, but for the atomics. */
    _Alignas(64) int64_t local;
    _Atomic int64_t remote;
    struct fj_frame *holder;      /* the frame in which this one began */
    struct fj_frame *task;        /* this frame, or for a group, that of the task which opened it */
    struct fj_accesses *accesses; /* those that the task's children declared */
    void *own_context, *outer_context;
    _Atomic uint32_t events; /* that the task's children await; anybody lowers it */
    bool open;
};

/* Tasks with a priority, and tasks from outside the arena. See mailbox.h. */
struct fj_mailbox {
    _Atomic unsigned rank; /* the highest priority here, plus one; 0 when empty */
    fj_lock lock;
    struct fj_letter *best, *newest, *spare;
    struct fj_lane *lanes;
    size_t count, lane_count, lane_capacity;
};

/* What a sleeping worker waits for. See sleep.c. */
struct fj_bed {
    _Atomic uint32_t state;
    uint32_t sleeps;
    _Atomic(const struct fj_topic *) topic;
    _Atomic uint64_t phase;
};

/* See steal.c. */
struct fj_thief {
    uint64_t haul_began, resume_at;
    uint32_t haul, appetite, steal_ns, move_ns, rest_ns, last_victim;
    uint32_t dice;
};

/* Set in fj_worker.running while the running task has no frame of its own. */
#define FJ_BARE ((uintptr_t)1)

struct fj_worker {
    /* The owner's. */
    uintptr_t running;     /* the innermost frame, with FJ_BARE */
    uintptr_t stack_floor; /* below this, every task is deferred */
    int64_t enough;        /* so many queued tasks make a further tiny one surplus */
    uint64_t run_at_once;  /* how many tasks it has */
    unsigned holds;        /* reasons to defer every task, such as locks that the thread holds */
    unsigned index;
    struct fj_arena *arena;
    void *context; /* the face's: inherited by tasks that run at once, NULL in deferred ones */
    size_t stack_allowance;
    int64_t mark;            /* with more tasks queued than this, any task is surplus */
    uint32_t window, stalls; /* how many children a frame may have; how often that has widened */
    unsigned helping;        /* how many calls of fj_help it is in */
    unsigned standing_holds; /* those of the holds that are not locks */
    uint64_t lap_began;      /* see fj_brief_lap; 0 if not known */
    uint64_t phase;          /* it starts only tasks of this phase */
    uint64_t stamp;          /* of its newest frame */
    struct fj_credit {
        struct fj_frame *frame;
        int64_t amount;
    } credit;
    struct fj_thief thief;
    struct fj_sites sites;
    struct fj_blocks blocks;

    /* Shared. */
    struct fj_deque deque;
    FJ_OWN_LINE struct fj_mailbox mailbox;
    FJ_OWN_LINE struct fj_bed bed;
    _Atomic uint64_t locality; /* NUMA node << 32 | cache */
    bool is_outbox;            /* it runs nothing, so its tasks descend from no waiter */
};

/* The fields of fj_arena.notices. */
#define FJ_IDLE_SLEEPER ((uint64_t)1)         /* counts sleepers that may start any task */
#define FJ_CHOOSY_SLEEPER ((uint64_t)1 << 20) /* counts those that may start only descendants */
#define FJ_NO_TASKS ((uint64_t)1 << 40)       /* nothing has been queued: do not search */
#define FJ_NO_MAIL ((uint64_t)1 << 41)        /* nothing has been posted: skip the mailboxes */

struct fj_roster {
    struct fj_roster *older; /* kept, since a thief may still be reading it */
    unsigned capacity;
    struct fj_worker *worker[];
};

/* Everybody reads this, and it changes only when a worker sleeps or wakes, or between phases. */
struct fj_arena {
    FJ_OWN_LINE _Atomic uint64_t notices;
    _Atomic(struct fj_roster *) roster;
    _Atomic unsigned size; /* workers 0 to size - 1 take part */
    unsigned enrolled;
    _Atomic bool crowded; /* they outnumber the CPUs that they can expect */
    void (*on_theft)(struct fj_worker *thief, struct fj_worker *victim); /* or NULL */
};

static inline unsigned fj_arena_size(const struct fj_arena *arena)
{
    return fj_load(&arena->size, acquire);
}

static inline struct fj_worker *fj_arena_worker(const struct fj_arena *arena, unsigned index)
{
    return fj_load(&arena->roster, acquire)->worker[index];
}

static inline bool fj_arena_is_crowded(const struct fj_arena *arena)
{
    return fj_load(&arena->crowded, relaxed);
}

static inline bool fj_holds_lock(const struct fj_worker *worker)
{
    return worker->holds > worker->standing_holds;
}

/* The innermost frame: the running task's own, or else its nearest ancestor's. */
static inline struct fj_frame *fj_nearest_frame(const struct fj_worker *worker)
{
    return (struct fj_frame *)(worker->running & ~FJ_BARE);
}

#endif
