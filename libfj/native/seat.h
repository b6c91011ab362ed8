/* A seat is one thread's place in one pool: a worker, and what the native API keeps beside it. */
#ifndef FJ_NATIVE_SEAT_H
#define FJ_NATIVE_SEAT_H

#include "libfj/base/sanitizer.h"
#include "libfj/base/thread.h"
#include "libfj/sched/task.h"

#include "libfj/fj.h"

enum fj_role {
    FJ_STAFF, /* one of the pool's own threads */
    FJ_GUEST, /* any other thread that forks. It sits in the common pool, and runs its own tasks. */
    FJ_OUTBOX, /* only holds what one thread has submitted, where no joiner will start it */
    FJ_ROLES
};

/* One stretch of the program's code with an error of its own: a task, or the body of a group. A
 * fork that is a plain call has none, and shares that of its caller. */
struct fj_call {
    struct fj_call *outer;
    struct fj_group *group; /* the innermost one, or NULL */
    struct fj_abi_pending *unjoined;
    int outer_error;
    unsigned outer_begun;
    unsigned blocking; /* how many of the seat's began here */
};

struct fj_seat {
    /* The owner's, but that anybody may close the gate. See fork.c. */
    struct fj_abi_gate gate;
    struct fj_pool *pool;
    struct fj_call *call;
    struct fj_seat *next; /* among a thread's outboxes, or a pool's vacant seats */
    uint64_t tasks_run;   /* of those that were queued */
    uint64_t trial_began;
    unsigned trial_count;
    unsigned blocking; /* unmatched calls of fj_blocking_begin */
    bool is_brisk;
    bool owes_look;         /* for quiescence */
    bool has_spawned;       /* since it last found nothing but submissions in its deque */
    _Atomic unsigned calls; /* how many are open, besides `base` */

    struct fj_worker worker;

    /* Written by the owner, and summed by anybody. */
    FJ_OWN_LINE _Atomic uint64_t accepted, ended, steals;
    _Atomic int64_t submissions; /* queued, less started */

    FJ_OWN_LINE enum fj_role role;
    unsigned rank;    /* among the staff */
    bool is_replaced; /* by a spare thread; under the pool's lock */
    pthread_t thread;
    struct fj_seat *older; /* see fj_pool.newest */
    uintptr_t help_floor;  /* the owner's: see join_slowly */
    _Atomic(struct fj_eventcount *)
        invocation; /* that it waits for; cleared under the pool's lock */
    struct fj_call base;
    struct fj_frame root;
};

#define FJ_GATE_CLOSED UINTPTR_MAX

/* For a counter with one writer. */
#define fj_tally(p, amount) fj_store(p, fj_load(p, relaxed) + (amount), relaxed)

static inline struct fj_seat *fj_seat_of(struct fj_worker *worker)
{
    return (struct fj_seat *)((char *)worker - offsetof(struct fj_seat, worker));
}

static inline struct fj_seat *fj_seat_at(const struct fj_arena *arena, unsigned index)
{
    return fj_seat_of(fj_arena_worker(arena, index));
}

static inline struct fj_seat *fj_seat_if_any(void)
{
    struct fj_worker *worker = fj_self->worker[FJ_POOLS];
    return worker ? fj_seat_of(worker) : NULL;
}

/* Where a task is running, there is one. */
static inline struct fj_seat *fj_running_seat(void)
{
    return fj_seat_of(fj_self->worker[FJ_POOLS]);
}

struct fj_seat *fj_seat_guest(void);

static inline struct fj_seat *fj_seat(void)
{
    return FJ_LIKELY(fj_self->worker[FJ_POOLS]) ? fj_running_seat() : fj_seat_guest();
}

/* Owner only. */
static inline void fj_close_own_gate(struct fj_seat *seat)
{
    __atomic_store_n(&seat->gate.floor, FJ_GATE_CLOSED, __ATOMIC_RELAXED);
}

/* Under the pool's lock: a vacant seat, or a new one. */
struct fj_seat *fj_seat_take(struct fj_pool *pool, enum fj_role role);

/* The calling thread begins to use SEAT. */
void fj_seat_occupy(struct fj_seat *seat);

/* The calling thread's outbox, or NULL if POOL belongs to a parent process. */
struct fj_seat *fj_outbox(struct fj_pool *pool);
struct fj_seat *fj_outbox_if_any(const struct fj_pool *pool);

/* Gives up the calling thread's outboxes in terminated pools. */
void fj_outboxes_sweep(void);

void fj_seat_robbed(struct fj_worker *thief, struct fj_worker *victim);

/* After a cancellation: closes each gate, and wakes each thread that waits in fj_invoke. */
void fj_seats_alert(struct fj_pool *pool);
void fj_seats_destroy(struct fj_pool *pool);

#endif
