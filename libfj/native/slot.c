#include "libfj/native/slot.h"

#include "libfj/base/fail.h"
#include "libfj/native/call.h"
#include "libfj/native/guard.h"
#include "libfj/sched/arena.h"

#include <stdlib.h>

enum { BACKLOG = 1024 };

struct fj_slot *fj_slot_take(struct fj_pool *pool, enum fj_role role)
{
    struct fj_arena *arena = &pool->arena;
    struct fj_slot *slot = pool->vacant[role];
    if (slot) {
        pool->vacant[role] = slot->next;
        return slot;
    }
    if (arena->enrolled == FJ_MAX_WORKERS)
        fj_fatal("too many threads use pool %s at once", pool->name);
    slot = fj_allocate_lines(sizeof *slot);
    slot->pool = pool;
    slot->call = &slot->base;
    slot->role = role;
    slot->older = pool->newest;
    pool->newest = slot;
    slot->worker.only_submits = role == FJ_SUBMITTER;
    fj_arena_enrol(arena, &slot->worker);
    fj_arena_resize(arena, arena->enrolled, (unsigned)pool->options.threads > pool->cpus);
    return slot;
}

static void vacate(struct fj_slot *slot)
{
    struct fj_pool *pool = slot->pool;
    fj_lock_take(&pool->lock);
    slot->next = pool->vacant[slot->role];
    pool->vacant[slot->role] = slot;
    fj_lock_release(&pool->lock);
}

static void drop_submitters(unsigned needed_state)
{
    for (struct fj_slot **link = &fj_self->submitters, *submitter; (submitter = *link) != NULL;) {
        struct fj_pool *pool = submitter->pool;
        if ((fj_load(&pool->state, acquire) & needed_state) != needed_state) {
            link = &submitter->next;
            continue;
        }
        *link = submitter->next;
        vacate(submitter);
        fj_pool_release(pool);
    }
}

void fj_submitters_sweep(void)
{
    drop_submitters(FJ_POOL_TERMINATED);
}

static void leave_pools(void)
{
    struct fj_slot *slot = fj_slot_if_any();
    /* A thread that exits inside a task leaves frames on its stack, so its slot is not reused. */
    bool vacates = slot && slot->role == FJ_EXTERNAL && !fj_is_in_task(slot);
    if (vacates)
        fj_base_end(slot);
    if (slot)
        fj_guard_detach(slot);
    if (vacates)
        vacate(slot);
    drop_submitters(0);
}

void fj_slot_occupy(struct fj_slot *slot)
{
    struct fj_thread *thread = fj_thread_attach();
    struct fj_worker *worker = &slot->worker;
    thread->at_exit[FJ_POOLS] = leave_pools;
    /* The root frame outlasts the threads that use the slot, as their tasks may. */
    if (!worker->frame)
        fj_worker_begin(worker, &slot->root, 0);
    worker->stack_allowance = thread->stack_allowance;
    /* The size of the arena would depend on when the slot was made. */
    worker->throttle.raised_mark =
        (FJ_MARK_PER_WORKER + FJ_MOST_BEHIND) * slot->pool->options.threads;
    slot->errno_location = &errno;
    if (slot->role == FJ_SUBMITTER) {
        slot->next = thread->submitters;
        thread->submitters = slot;
    } else {
        fj_guard_attach(slot);
    }
}

static struct fj_slot *enter(struct fj_pool *pool, enum fj_role role)
{
    int saved = errno;
    fj_lock_take(&pool->lock);
    struct fj_slot *slot = fj_slot_take(pool, role);
    fj_lock_release(&pool->lock);
    fj_slot_occupy(slot);
    errno = saved;
    return slot;
}

struct fj_slot *fj_slot_external(void)
{
    return enter(fj_common_pool(), FJ_EXTERNAL);
}

struct fj_slot *fj_submitter_if_any(const struct fj_pool *pool)
{
    struct fj_slot *submitter = fj_self->submitters;
    while (submitter && submitter->pool != pool)
        submitter = submitter->next;
    return submitter;
}

/* A submitter's slot keeps its pool's memory. So a submitter may still be waking a worker when its
 * task has already run, and has led another thread to destroy the pool. */
struct fj_slot *fj_submitter(struct fj_pool *pool)
{
    struct fj_slot *submitter = fj_submitter_if_any(pool);
    if (FJ_LIKELY(submitter) || pool->generation != fj_generation)
        return submitter;
    fj_submitters_sweep();
    fj_add(&pool->references, 1, relaxed);
    return enter(pool, FJ_SUBMITTER);
}

void fj_slot_stolen_from(struct fj_worker *thief, struct fj_worker *victim)
{
    if (!victim->only_submits) {
        fj_guard_trip(fj_slot_of(victim));
        fj_owner_add(&fj_slot_of(thief)->counts.steals, 1);
    } else if (fj_deque_size(&victim->deque) >= BACKLOG) {
        /* A thief backs off after tiny tasks, to leave them to their maker. This one runs none. */
        thief->thief.move_ns = thief->thief.backoff_ns = 0;
    }
}

void fj_slots_alert(struct fj_pool *pool)
{
    for (unsigned i = fj_arena_size(&pool->arena); i-- > 0;) {
        struct fj_slot *slot = fj_slot_at(&pool->arena, i);
        fj_guard_trip(slot);
        if (!fj_load(&slot->invocation, seq_cst))
            continue;
        fj_lock_take(&pool->lock);
        struct fj_eventcount *eventcount = fj_load(&slot->invocation, acquire);
        if (eventcount)
            fj_eventcount_notify(eventcount);
        fj_lock_release(&pool->lock);
    }
}

void fj_slots_destroy(struct fj_pool *pool)
{
    struct fj_slot *slots = NULL;
    for (unsigned i = 0; i < pool->arena.enrolled; i++) {
        struct fj_slot *slot = fj_slot_at(&pool->arena, i);
        slot->next = slots;
        slots = slot;
    }
    fj_arena_destroy(&pool->arena);
    for (struct fj_slot *next; slots; slots = next) {
        next = slots->next;
        for (void **record; (record = slots->spare_records.first) != NULL; free(record))
            slots->spare_records.first = *record;
        free(slots->handles.entries);
        free(slots);
    }
}
