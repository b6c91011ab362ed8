/* A pool is an arena with threads of its own, and a count of the tasks that nobody waits for. */
#ifndef FJ_NATIVE_POOL_H
#define FJ_NATIVE_POOL_H

#include "libfj/base/environment.h"
#include "libfj/native/slot.h"
#include "libfj/os/mask.h"
#include "libfj/sync/eventcount.h"

enum { FJ_MOST_SPARES = 8192 };

/* The bits of fj_pool.state. Only the common pool has the last two, and only it lacks the rest. */
enum {
    FJ_POOL_SHUT_DOWN = 1,    /* it takes no submissions */
    FJ_POOL_CANCELLED = 2,    /* and starts no tasks */
    FJ_POOL_DRAINED = 4,      /* and has none left, so its threads leave */
    FJ_POOL_TERMINATED = 8,   /* and they have left */
    FJ_POOL_UNSTARTED = 16,   /* no task has needed its threads yet */
    FJ_POOL_ONE_RESERVED = 32 /* an external thread does the work of its last thread */
};

/* Whether raising a count takes a fence. See fencing.c. */
enum fj_fencing { FJ_COUNTS_FENCED, FJ_COUNTS_UNFENCED, FJ_COUNTS_REFENCING };

struct fj_pool {
    struct fj_arena arena;

    /* Read for each task, and rarely written. */
    FJ_OWN_LINE _Atomic unsigned state;
    _Atomic enum fj_fencing fencing;
    _Atomic bool has_excess;        /* of working threads, so the next that is free parks */
    struct fj_eventcount quiet;     /* notified at quiescence and at termination */
    struct fj_pool_options options; /* with the defaults filled in */
    struct fj_cpu_set *mask;        /* for its threads, whichever thread starts them */
    char name[16];
    unsigned cpus, generation;
    bool is_common, may_overtake;

    FJ_OWN_LINE _Atomic unsigned contention; /* see overtake.h */
    FJ_OWN_LINE _Atomic unsigned stalled;    /* joiners that are asleep */
    _Atomic unsigned regions; /* OpenMP's teams, each of which holds one of its threads */
    fj_lock refencing;

    /* Guards the rest, and changes to the arena. */
    FJ_OWN_LINE fj_lock lock;
    _Atomic unsigned blocked;
    _Atomic unsigned waiting_members;            /* of any team, for its futures */
    unsigned ranks;                              /* that threads have ever had */
    unsigned live, working, overtaking, exiting; /* threads */
    struct fj_slot **threads;                    /* by rank */
    struct fj_slot *vacant[FJ_ROLES];
    struct fj_slot *newest; /* leak checkers do not trust the arena's pointers into a slot */
    struct fj_future *held; /* continuations that it has accepted, but not yet queued */
    fj_error_handler *handler;
    void *handler_context;
    bool has_warned;

    _Atomic unsigned references; /* its creator's, and one for each submitter and waiter */
    _Atomic uint64_t dropped;    /* cancelled tasks that no handler heard of */
};

/* How often the process has been the child of a fork(). An older pool has no threads here. */
extern FJ_HIDDEN unsigned fj_generation;

/* Makes sure that a child process will know that it is one. */
void fj_pools_watch_fork(void);

/* A pool with no threads yet. OPTIONS are valid. */
struct fj_pool *fj_pool_new(const struct fj_pool_options *options);
void fj_pool_release(struct fj_pool *pool);

void fj_count_fence(struct fj_slot *slot);

/* Raises COUNT, one of SLOT's own. To a thread that calls fj_counts_refence before it reads the
 * count, this is as good as a seq_cst addition. */
static inline void fj_count_raise(struct fj_slot *slot, _Atomic uint64_t *count)
{
    fj_store(count, fj_load(count, relaxed) + 1, release);
    atomic_signal_fence(memory_order_seq_cst);
    fj_jitter();
    if (fj_load(&slot->pool->fencing, seq_cst) != FJ_COUNTS_UNFENCED)
        fj_count_fence(slot);
}

void fj_counts_refence(struct fj_pool *pool);

/* Counts a task that nobody is bound to wait for, and later its end. Each takes the calling
 * thread's own slot or submitter. Accepting returns the state that the pool had just afterwards. */
static inline unsigned fj_pool_accept(struct fj_slot *slot)
{
    fj_count_raise(slot, &slot->counts.accepted);
    fj_jitter();
    return fj_load(&slot->pool->state, seq_cst);
}

void fj_pool_task_ended(struct fj_slot *slot);
bool fj_pool_is_quiescent(struct fj_pool *pool);

/* Tells waiters, and a pool that was shut down, if the tasks that SLOT has ended were the last. */
void fj_pool_check_quiescence(struct fj_slot *slot);

/* Before a thread waits, or starts a task that is not counted, whose end therefore will not check.
 */
static inline void fj_pool_catch_up(struct fj_slot *slot)
{
    if (FJ_UNLIKELY(slot->owes_check))
        fj_pool_check_quiescence(slot);
}

/* Those that are counted as queued. Never less than were queued throughout the call. */
int64_t fj_queued_submissions(struct fj_pool *pool);

/* An error that no joiner or group will see. ARGUMENT is as for fj_error_handler. */
void fj_pool_report(struct fj_pool *pool, int error, void *argument);

/* The same in two steps, for a future, which may outlive the pool. */
struct fj_reporter {
    fj_error_handler *handler;
    void *context;
};

struct fj_reporter fj_pool_reporter(struct fj_pool *pool);
void fj_report(struct fj_reporter reporter, int error, void *argument);

#endif
