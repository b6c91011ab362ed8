/* The scheduler's data. An arena is a set of workers that steal from each other. A worker is one
 * thread's place in one arena. A task is a queued call, and a frame is the record of a running one.
 */
#ifndef FJ_SCHED_WORKER_H
#define FJ_SCHED_WORKER_H

#include "libfj/sched/blocks.h"
#include "libfj/sched/deque.h"
#include "libfj/sync/eventcount.h"
#include "libfj/sync/lock.h"

enum { FJ_MAX_WORKERS = UINT16_MAX, FJ_KNOWN_THIEVES = 4, FJ_NEIGHBOURS = 15 };

/* Bits of fj_task.flags. */
enum {
    FJ_TASK_UNTIED = 1,
    FJ_TASK_WRAPS =
        2, /* its function serves many constructs: the first word of its data says which */
};

struct fj_task {
    void (*fn)(void *data);
    struct fj_frame *parent;
    struct fj_node *node; /* its place in a dependence graph, or NULL */
    int priority;
    uint16_t home; /* the worker whose block this is */
    uint8_t block_class;
    uint8_t flags;
    _Alignas(32) char data[];
};

/* Tasks that a worker has queued while it is alone. See sequence.c. */
struct fj_ready {
    struct fj_queued *best;
    uint32_t running;
    bool had_priorities; /* since none was last ready or running */
};

/* See frame.h. */
struct fj_frame {
    /* The owner's. */
    uint64_t local;
    uint64_t has_extras; /* not 0 if its end has more to do, or a child has a node or a priority */
    struct fj_frame *inner;       /* a clean frame for the next task that runs on top, or NULL */
    const struct fj_task *task;   /* NULL for one that runs at once */
    struct fj_accesses *accesses; /* those that the task's children declared */
    void *own_context, *outer_context;
    size_t
        context_size; /* of the block that holds own_context, or 0 if that is the face's memory */
    uint64_t seen_remote; /* see throttle.c */
    uint64_t polling_since, yields;
    struct fj_ready ready; /* the task's children, or the taskgroup's members */

    /* Constant while the frame has children, and read by their thieves. */
    FJ_OWN_LINE struct fj_frame
        *base;                  /* the lowest of the frames that run each on top of its parent */
    struct fj_taskgroup *group; /* the innermost one, which may be this frame */
    struct fj_frame *holder;    /* the parent's frame in which this one began */
    uint64_t depth;             /* in tasks, from the root */
    struct fj_frame
        *task_frame; /* this frame, or for a taskgroup, that of the task which opened it */
    struct fj_worker *owner;
    const void *construct; /* the task's, or NULL if it runs on top of its parent */
    bool is_cut;
    _Atomic bool open; /* false once it is a zombie */

    /* Anybody's. */
    _Alignas(64) _Atomic uint64_t remote;
    _Atomic uint32_t events;                  /* that the task's children await */
    _Atomic uint16_t thief[FJ_KNOWN_THIEVES]; /* of its children: an index plus one, or 0 */
    _Atomic bool is_waiting;                  /* for its children */
};

/* Tasks with a priority, and tasks from outside the arena. See mailbox.h. */
struct fj_mailbox {
    _Atomic unsigned rank; /* the highest priority here, plus one; 0 when empty */
    fj_lock lock;
    struct fj_mailbox_entry *best, *newest, *spare;
    struct fj_lane *lanes;
    size_t count, lane_count, lane_capacity;
};

/* What a sleeping worker waits for. See sleep.c. */
struct fj_sleeper {
    _Atomic uint32_t state;
    uint32_t sleeps;
    _Atomic(const struct fj_topic *) topic;
    _Atomic uint64_t phase;
    struct fj_eventcount wakeup;
};

/* See steal.c and victim.c. */
struct fj_thief {
    /* Its last steal, and what it has learnt from those before. */
    const struct fj_deque *robbed;
    int64_t robbed_bottom;
    uint64_t batch_began, resume_at;
    uint32_t batch, batch_limit, steal_ns, move_ns, backoff_ns;

    /* Whom to try. */
    uint32_t last_victim, random, misses, stride;
    uint16_t neighbour[FJ_NEIGHBOURS], neighbours; /* workers that were seen to share its cache */
    const struct fj_deque *refused;                /* whose task at refused_top it may not start */
    int64_t refused_top;

    /* Who has left a request for private tasks unanswered. */
    struct fj_worker *asked;
    uint64_t asked_at;
    int64_t asked_bottom;
};

/* Calls that the scheduler chose to nest, and could have avoided. See nesting.h. */
struct fj_nesting {
    unsigned depth;
    uintptr_t floor;
};

/* See throttle.h. */
struct fj_throttle {
    int quota;       /* how many more tasks it may queue before it updates the arena's count */
    int raised_mark; /* with which that count is compared */
    int trend;       /* of its last report: 1 or -1 */
    int most_quota;  /* with more, it has ended too many to keep quiet */
    int next_review; /* of the running task's unfinished children, in so many deferrals */
    unsigned stalls;
    struct fj_nesting at_once;
};

struct fj_worker {
    /* The owner's. */
    struct fj_frame *frame; /* the innermost */
    struct fj_arena *arena;
    void *context;  /* the face's: inherited by tasks that run at once, NULL in deferred ones */
    unsigned holds; /* how many of the program's locks the thread holds */
    struct fj_task *spare_tasks; /* see fj_task_keep */
    struct fj_throttle throttle;
    uint64_t phase; /* it starts only tasks of this phase */
    struct fj_credit {
        struct fj_frame *frame;
        uint64_t amount;
    } credit;
    struct fj_nesting helping;
    size_t stack_allowance;
    unsigned optional_helps, fenced_pushes;
    bool is_alone; /* it runs its tasks in the order of sequence.h */
    struct fj_sequence {
        struct fj_ready ready;
        int64_t clock;
        bool has_priorities; /* its tasks may, so none waits in the deque */
    } sequence;
    struct fj_thief thief;
    struct fj_blocks blocks;

    /* Shared. */
    struct fj_deque deque;
    FJ_OWN_LINE struct fj_mailbox mailbox;
    FJ_OWN_LINE struct fj_sleeper sleeper;
    unsigned index;
    _Atomic uint32_t location;           /* NUMA node << 16 | cache cluster + 1, or 0 if unknown */
    bool only_submits;                   /* it runs nothing, so its tasks descend from no waiter */
    FJ_OWN_LINE _Atomic uint64_t awaits; /* the known thieves of the frame that it waits in */
};

/* The fields of fj_arena.notices, which is 0 while a push has nothing more to do. */
#define FJ_IDLE_SLEEPER ((uint64_t)1)          /* counts sleepers that may start any task */
#define FJ_JOINING_SLEEPER ((uint64_t)1 << 20) /* counts those that may start only some */
#define FJ_NO_TASKS ((uint64_t)1 << 40)        /* nothing has been queued: do not search */
#define FJ_FENCED                                                                  \
    ((uint64_t)1 << 41) /* without membarrier, pushes fence and no task is private \
                         */

struct fj_worker_table {
    struct fj_worker_table *older; /* kept, since a thief may still be reading it */
    unsigned capacity;
    struct fj_worker *worker[];
};

struct fj_arena {
    /* Everybody reads these, and they change only when a worker sleeps or wakes, or between phases.
     */
    FJ_OWN_LINE _Atomic uint64_t notices;
    _Atomic(struct fj_worker_table *) workers;
    _Atomic unsigned size; /* workers 0 to size - 1 take part */
    unsigned enrolled;
    _Atomic bool crowded;           /* they outnumber the CPUs that they can expect */
    _Atomic bool has_mail;          /* otherwise the mailboxes can be skipped */
    _Atomic unsigned cancellations; /* see cancel.h */
    void (*on_theft)(struct fj_worker *thief, struct fj_worker *victim); /* or NULL */
    void (*on_joiner_sleep)(struct fj_worker *worker, bool begins);      /* or NULL */

    FJ_OWN_LINE _Atomic int64_t outstanding;  /* see throttle.h */
    FJ_OWN_LINE _Atomic bool has_idle_worker; /* since a throttled maker last looked */

    /* See fj_publish_by_force. */
    FJ_OWN_LINE fj_lock forcing;
    _Atomic uint64_t forces;
};

static inline unsigned fj_arena_size(const struct fj_arena *arena)
{
    return fj_load(&arena->size, acquire);
}

static inline struct fj_worker *fj_arena_worker(const struct fj_arena *arena, unsigned index)
{
    return fj_load(&arena->workers, acquire)->worker[index];
}

static inline bool fj_arena_is_crowded(const struct fj_arena *arena)
{
    return fj_load(&arena->crowded, relaxed);
}

static inline bool fj_holds_lock(const struct fj_worker *worker)
{
    return worker->holds > 0;
}

/* What tells one task construct from another. */
static inline const void *fj_task_construct(const struct fj_task *task)
{
    return task->flags & FJ_TASK_WRAPS ? *(void *const *)(const void *)task->data
                                       : (void *)task->fn;
}

#endif
