#include "libfj/native/seat.h"

#include "libfj/base/fail.h"
#include "libfj/native/call.h"
#include "libfj/sched/arena.h"

#include <stdlib.h>

enum {
    ENOUGH_QUEUED = 3,
    MARK_PER_THREAD = 64,
    BACKLOG = 1024,
};

/* All that fj.h knows of the layout. Programs have it compiled in. */
_Static_assert(offsetof(struct fj_thread, worker[FJ_POOLS]) == 0, "see fj_abi_worker");
_Static_assert(offsetof(struct fj_seat, worker) - offsetof(struct fj_seat, gate) ==
                   FJ_ABI_GATE_OFFSET,
               "see fj_abi_gate_of");

struct fj_seat *fj_seat_take(struct fj_pool *pool, enum fj_role role)
{
    struct fj_arena *arena = &pool->arena;
    struct fj_seat *seat = pool->vacant[role];
    if (seat) {
        pool->vacant[role] = seat->next;
        return seat;
    }
    if (arena->enrolled == FJ_MAX_WORKERS)
        fj_fatal("too many threads use pool %s at once", pool->name);
    seat = fj_allocate_lines(sizeof *seat);
    seat->gate.floor = FJ_GATE_CLOSED;
    seat->pool = pool;
    seat->call = &seat->base;
    seat->role = role;
    seat->older = pool->newest;
    pool->newest = seat;
    seat->worker.is_outbox = role == FJ_OUTBOX;
    fj_arena_enrol(arena, &seat->worker);
    fj_arena_resize(arena, arena->enrolled, (unsigned)pool->options.threads > pool->cpus);
    return seat;
}

static void vacate(struct fj_seat *seat)
{
    struct fj_pool *pool = seat->pool;
    fj_lock_take(&pool->lock);
    seat->next = pool->vacant[seat->role];
    pool->vacant[seat->role] = seat;
    fj_lock_release(&pool->lock);
}

static void drop_outboxes(unsigned needed_state)
{
    for (struct fj_seat **link = &fj_self->outboxes, *outbox; (outbox = *link) != NULL;) {
        struct fj_pool *pool = outbox->pool;
        if ((fj_load(&pool->state, acquire) & needed_state) != needed_state) {
            link = &outbox->next;
            continue;
        }
        *link = outbox->next;
        vacate(outbox);
        fj_pool_release(pool);
    }
}

void fj_outboxes_sweep(void)
{
    drop_outboxes(FJ_POOL_TERMINATED);
}

static void leave_pools(void)
{
    struct fj_seat *seat = fj_seat_if_any();
    /* A thread that exits inside a task leaves frames on its stack, so its seat cannot be reused.
     */
    if (seat && seat->role == FJ_GUEST && !fj_is_in_task(seat)) {
        fj_base_end(seat);
        vacate(seat);
    }
    fj_self->worker[FJ_POOLS] = NULL;
    drop_outboxes(0);
}

void fj_seat_occupy(struct fj_seat *seat)
{
    struct fj_thread *thread = fj_thread_attach();
    struct fj_worker *worker = &seat->worker;
    thread->at_exit[FJ_POOLS] = leave_pools;
    /* The root frame outlasts the seat's tenants, as their tasks may. */
    if (!worker->running)
        fj_worker_begin(worker, &seat->root, 0);
    worker->stack_allowance = thread->stack_allowance;
    worker->stack_floor = fj_os_stack_pointer() - thread->stack_allowance;
    /* The size of the arena would count outboxes and spare threads. */
    worker->enough = ENOUGH_QUEUED;
    worker->mark = (int64_t)MARK_PER_THREAD * seat->pool->options.threads;
    if (seat->role == FJ_OUTBOX) {
        seat->next = thread->outboxes;
        thread->outboxes = seat;
    } else {
        thread->worker[FJ_POOLS] = worker;
    }
}

static struct fj_seat *enter(struct fj_pool *pool, enum fj_role role)
{
    fj_lock_take(&pool->lock);
    struct fj_seat *seat = fj_seat_take(pool, role);
    fj_lock_release(&pool->lock);
    fj_seat_occupy(seat);
    return seat;
}

struct fj_seat *fj_seat_guest(void)
{
    return enter(fj_common_pool(), FJ_GUEST);
}

struct fj_seat *fj_outbox_if_any(const struct fj_pool *pool)
{
    struct fj_seat *outbox = fj_self->outboxes;
    while (outbox && outbox->pool != pool)
        outbox = outbox->next;
    return outbox;
}

/* An outbox keeps its pool's memory. So a submitter may still be waking a worker when its task has
 * already run, and has led another thread to destroy the pool. */
struct fj_seat *fj_outbox(struct fj_pool *pool)
{
    struct fj_seat *outbox = fj_outbox_if_any(pool);
    if (FJ_LIKELY(outbox) || pool->generation != fj_generation)
        return outbox;
    fj_outboxes_sweep();
    fj_add(&pool->references, 1, relaxed);
    return enter(pool, FJ_OUTBOX);
}

static void close_gate(struct fj_seat *seat)
{
    fj_jitter();
    __atomic_exchange_n(&seat->gate.floor, FJ_GATE_CLOSED, __ATOMIC_SEQ_CST);
}

void fj_seat_robbed(struct fj_worker *thief, struct fj_worker *victim)
{
    if (!victim->is_outbox) {
        close_gate(fj_seat_of(victim));
        fj_tally(&fj_seat_of(thief)->steals, 1);
    } else if (fj_deque_size(&victim->deque) >= BACKLOG) {
        /* A thief rests after tiny tasks, to leave them to their maker. This one runs none. */
        thief->thief.move_ns = thief->thief.rest_ns = 0;
    }
}

void fj_seats_alert(struct fj_pool *pool)
{
    for (unsigned i = fj_arena_size(&pool->arena); i-- > 0;) {
        struct fj_seat *seat = fj_seat_at(&pool->arena, i);
        if (!seat->worker.is_outbox)
            close_gate(seat);
        if (!fj_load(&seat->invocation, seq_cst))
            continue;
        fj_lock_take(&pool->lock);
        struct fj_eventcount *bell = fj_load(&seat->invocation, acquire);
        if (bell)
            fj_eventcount_notify(bell);
        fj_lock_release(&pool->lock);
    }
}

void fj_seats_destroy(struct fj_pool *pool)
{
    struct fj_seat *seats = NULL;
    for (unsigned i = 0; i < pool->arena.enrolled; i++) {
        struct fj_seat *seat = fj_seat_at(&pool->arena, i);
        seat->next = seats;
        seats = seat;
    }
    fj_arena_destroy(&pool->arena);
    for (struct fj_seat *next; seats; seats = next) {
        next = seats->next;
        free(seats);
    }
}
