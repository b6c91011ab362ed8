/* A slot is one thread's place in one pool: a worker, and what the native API keeps beside it. */
#ifndef FJ_NATIVE_SLOT_H
#define FJ_NATIVE_SLOT_H

#include "libfj/base/sanitizer.h"
#include "libfj/base/thread.h"
#include "libfj/native/handles.h"
#include "libfj/sched/task.h"
#include "libfj/sync/eventcount.h"

#include "libfj/fj.h"

enum fj_role {
    FJ_INTERNAL,  /* one of the pool's own threads */
    FJ_EXTERNAL,  /* any other thread that forks. It runs its own tasks, in the common pool. */
    FJ_SUBMITTER, /* only queues what one thread has submitted, where no joiner will start it */
    FJ_ROLES
};

/* One stretch of the program's code with an error of its own: a task, or the body of a group. A
 * fork that is a plain call has none, and shares that of its caller. */
struct fj_call {
    struct fj_call *outer;
    struct fj_group *group; /* the innermost one, or NULL */
    struct fj_fork *unjoined;
    struct fj_group *sets; /* that it has opened, newest first */
    /* Of the forks that ran at once, in it and around it, back to a task that was queued. */
    struct fj_call_nesting {
        uintptr_t top; /* of the stack that they use, or 0 */
        unsigned producers;
    } nesting;
    unsigned past_mark; /* how many tasks it has queued for lack of stack */
    int outer_error, outer_errno;
    unsigned outer_begun;
    unsigned blocking; /* how many of the slot's began here */
};

/* Written by the owner, and summed by anybody. See pool.c. */
struct fj_slot_counts {
    _Atomic uint64_t accepted, ended, steals;
    _Atomic uint64_t submitted, started; /* submissions */
};

/* Under the pool's lock. See threads.c. */
struct fj_slot_thread {
    _Atomic enum fj_thread_state {
        FJ_ABSENT,
        FJ_WORKING,
        FJ_OVERTAKING,
        FJ_PARKED,
        FJ_EXITING
    } state;
    struct fj_eventcount unparked;
    pthread_t id;
    unsigned rank;            /* among the pool's own */
    _Atomic bool is_replaced; /* by a spare thread */
    _Atomic bool is_stalled;  /* asleep in a join; the owner sets it without the lock */
    bool sets_mask;           /* as it inherits another than the pool's */
};

/* See guard.c. */
struct fj_slot_tripping {
    _Atomic unsigned state;
    fj_lock lock;
    struct fj_abi_guard *guard; /* or NULL */
};

struct fj_slot {
    /* The owner's. */
    struct fj_abi_guard *guard; /* its thread's */
    struct fj_pool *pool;
    struct fj_call *call;
    int *errno_location;
    uint64_t tasks_run;   /* of those that were queued */
    uintptr_t help_floor; /* see join_slowly */
    struct fj_handles handles;
    struct {
        void *first;
        unsigned count;
    } spare_records;        /* see fj_abi_allocate */
    unsigned unstolen;      /* how many of its own tasks it has run since its queue was empty */
    unsigned blocking;      /* unmatched calls of fj_blocking_begin */
    unsigned surveys;       /* see overtake.c */
    unsigned fenced_counts; /* see fencing.c */
    bool owes_check;        /* for quiescence */
    bool has_spawned;       /* since it last found nothing but submissions in its deque */
    _Atomic unsigned calls; /* how many are open, besides `base` */
    struct fj_call base;

    struct fj_worker worker;

    FJ_OWN_LINE struct fj_slot_counts counts;
    FJ_OWN_LINE struct fj_slot_tripping tripping;
    FJ_OWN_LINE _Atomic unsigned activity; /* see overtake.h */

    /* Rarely written. */
    FJ_OWN_LINE enum fj_role role;
    struct fj_slot_thread thread;
    struct fj_slot *next;  /* among a thread's submitters, or a pool's vacant slots */
    struct fj_slot *older; /* see fj_pool.newest */
    /* What its fj_invoke waits on. Cleared under the pool's lock. */
    _Atomic(struct fj_eventcount *) invocation;
    struct fj_taskgroup root;
};

#define FJ_GUARD_TRIPPED UINTPTR_MAX

/* For a counter with one writer. */
#define fj_owner_add(p, amount) fj_store(p, fj_load(p, relaxed) + (amount), relaxed)

static inline struct fj_slot *fj_slot_of(struct fj_worker *worker)
{
    return (struct fj_slot *)((char *)worker - offsetof(struct fj_slot, worker));
}

static inline struct fj_slot *fj_slot_at(const struct fj_arena *arena, unsigned index)
{
    return fj_slot_of(fj_arena_worker(arena, index));
}

static inline struct fj_slot *fj_slot_if_any(void)
{
    struct fj_worker *worker = fj_self->worker[FJ_POOLS];
    return worker ? fj_slot_of(worker) : NULL;
}

/* Where a task is running, there is one. */
static inline struct fj_slot *fj_running_slot(void)
{
    return fj_slot_of(fj_self->worker[FJ_POOLS]);
}

struct fj_slot *fj_slot_external(void);

static inline struct fj_slot *fj_slot(void)
{
    return FJ_LIKELY(fj_self->worker[FJ_POOLS]) ? fj_running_slot() : fj_slot_external();
}

/* Owner only. */
static inline void fj_trip_own_guard(struct fj_slot *slot)
{
    __atomic_store_n(&slot->guard->floor, FJ_GUARD_TRIPPED, __ATOMIC_RELAXED);
}

/* After a plain call in C, the caller takes any error or open group for the fork's. */
static inline bool fj_guard_is_clear(const struct fj_slot *slot)
{
    return !slot->guard->error && !slot->guard->begun;
}

/* Under the pool's lock: a vacant slot, or a new one. */
struct fj_slot *fj_slot_take(struct fj_pool *pool, enum fj_role role);

/* The calling thread begins to use SLOT. */
void fj_slot_occupy(struct fj_slot *slot);

/* The calling thread's submitter, or NULL if POOL belongs to a parent process. */
struct fj_slot *fj_submitter(struct fj_pool *pool);
struct fj_slot *fj_submitter_if_any(const struct fj_pool *pool);

/* Gives up the calling thread's submitters in terminated pools. */
void fj_submitters_sweep(void);

void fj_slot_stolen_from(struct fj_worker *thief, struct fj_worker *victim);

/* After a cancellation: trips each guard, and wakes each thread that waits in fj_invoke. */
void fj_slots_alert(struct fj_pool *pool);
void fj_slots_destroy(struct fj_pool *pool);

#endif
