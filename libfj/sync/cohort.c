/* Lock cohorting (Dice, Marathe and Shavit), with ticket queues: one for each cache cluster, whose
 * first thread stands in one for the machine. The machine's turn passes from neighbour to neighbour
 * a bounded number of times, so the lock and its data seldom leave a cache.
 *
 * Unlike there, the queues only say who may poll the lock, and a turn passes as soon as the lock is
 * taken. Nothing here is needed for mutual exclusion or for a wake-up, so every access is relaxed,
 * and locks may share queues. A queue stalls if a thread in it has no CPU, or is missing after a
 * fork(), or if the lock is held for long. Whoever notices closes the queues for a while, and all
 * their threads park.
 *
 * Even a failed attempt takes the lock's line from its cluster. So a thread that met others in the
 * queues remembers the lock, and next time comes straight here. */
#include "libfj/sync/cohort.h"

#include "libfj/base/check.h"
#include "libfj/base/tuning.h"
#include "libfj/os/locality.h"
#include "libfj/os/os.h"

enum { SET_BITS = 5, CLUSTERS = 32, MOST_PASSES = 64 };

/* Tens of microseconds. A lock that is held for longer gains nothing from a queue. */
enum { MOST_POLLS = 1500, MOST_YIELDS = 16 };

struct queue {
    FJ_OWN_LINE _Atomic uint32_t tickets;
    FJ_OWN_LINE _Atomic uint32_t turn;
    /* Of a cluster: how often the machine's turn has been passed here, and that turn's ticket. */
    _Atomic uint32_t passes, machine_ticket;
    /* Of the machine: who has the turn, and for what. */
    _Atomic uint32_t cluster;
    _Atomic(const fj_lock *) lock;
};

static struct queues {
    FJ_OWN_LINE _Atomic bool are_closed;
    _Atomic uint64_t closed_until, closed_for;
    struct queue machine, cluster[CLUSTERS];
} sets[1 << SET_BITS];

static bool are_open(struct queues *queues)
{
    if (!fj_load(&queues->are_closed, relaxed))
        return true;
    if (fj_os_now() < fj_load(&queues->closed_until, relaxed))
        return false;
    fj_store(&queues->are_closed, false, relaxed);
    return true;
}

/* One stall may be an accident, so the first pause is short, and each that soon follows doubles. */
static bool close_queues(struct queues *queues)
{
    if (fj_load(&queues->are_closed, relaxed))
        return false;
    uint64_t now = fj_os_now(), length = 2 * fj_load(&queues->closed_for, relaxed);
    if (now > fj_load(&queues->closed_until, relaxed) + FJ_LOCK_QUEUE_CLOSED_NS)
        length = 0;
    length = FJ_MIN(FJ_MAX(length, FJ_LOCK_STALL_NS), FJ_LOCK_QUEUE_CLOSED_NS);
    fj_store(&queues->closed_for, length, relaxed);
    fj_store(&queues->closed_until, now + length, relaxed);
    fj_store(&queues->are_closed, true, relaxed);
    return false;
}

/* Changes with each turn of any cluster. */
static uint32_t progress(const struct queues *queues)
{
    const struct queue *cluster = &queues->cluster[fj_load(&queues->machine.cluster, relaxed)];
    return fj_load(&queues->machine.turn, relaxed) << 16 ^ fj_load(&cluster->turn, relaxed);
}

static int32_t ahead_of(const struct queue *queue, uint32_t ticket)
{
    return (int32_t)(ticket - fj_load(&queue->turn, relaxed));
}

/* Looking for a stall slows the queue, so those further back look less often. */
static bool await_turn(struct queues *queues, const struct queue *queue, uint32_t ticket,
                       struct fj_backoff *backoff)
{
    int64_t looked_at = backoff->waited;
    uint32_t seen = 0;
    for (int32_t ahead; (ahead = ahead_of(queue, ticket)) > 0;) {
        if (fj_load(&queues->are_closed, relaxed))
            return false;
        for (int32_t step = 0; step < ahead; step++)
            if (!fj_backoff_step(backoff))
                return close_queues(queues);
        if (backoff->waited - looked_at > (int64_t)ahead * FJ_LOCK_STALL_NS) {
            uint32_t before = seen;
            if ((seen = progress(queues)) == before)
                return close_queues(queues);
            looked_at = backoff->waited;
        }
    }
    return true;
}

/* Also for a thread that gives up its place, which lets in those ahead of it. */
static void pass_turn(struct queue *queue, uint32_t ticket)
{
    fj_jitter();
    if (ahead_of(queue, ticket) >= 0)
        fj_store(&queue->turn, ticket + 1, relaxed);
}

/* It counts polls and not time, which passes slowly while a crowd is fighting for the line. */
static bool poll_in_turn(struct queues *queues, fj_lock *lock, struct fj_backoff *backoff)
{
    unsigned polls = 0, yields = backoff->yields;
    while (!fj_lock_try(lock)) {
        do {
            if (!fj_backoff_step(backoff) || ++polls > MOST_POLLS ||
                backoff->yields - yields > MOST_YIELDS)
                return close_queues(queues);
        } while (fj_load(lock, relaxed) != FJ_UNLOCKED);
    }
    return true;
}

static void remember(struct fj_thread_cohort memory)
{
    if (fj_thread_is_attached())
        fj_self->cohort = memory;
}

/* A thread that is back before its successor has got the lock may as well keep it in its cache. */
static bool take_again(fj_lock *lock)
{
    const struct fj_thread_cohort *last = &fj_self->cohort;
    return last->lock == lock && last->turn && fj_load(last->turn, relaxed) == last->successor &&
           fj_lock_try(lock);
}

static struct queues *queues_of(const fj_lock *lock)
{
    return &sets[fj_hash(lock) >> (64 - SET_BITS)];
}

bool fj_cohort_is_waiting(const fj_lock *lock)
{
    const struct queue *machine = &queues_of(lock)->machine;
    return fj_load(&machine->lock, relaxed) == lock &&
           ahead_of(machine, fj_load(&machine->tickets, relaxed)) > 0;
}

bool fj_cohort_take(fj_lock *lock, struct fj_backoff *backoff)
{
    struct queues *queues = queues_of(lock);
    if (take_again(lock)) {
        remember((struct fj_thread_cohort){0});
        return true;
    }
    if (!are_open(queues)) {
        remember((struct fj_thread_cohort){0});
        return false;
    }
    unsigned number = fj_locate().cluster % CLUSTERS;
    struct queue *cluster = &queues->cluster[number], *machine = &queues->machine;
    uint32_t ticket = fj_add(&cluster->tickets, 1, relaxed);
    bool has_queued = ahead_of(cluster, ticket) > 0;
    bool has_turn = await_turn(queues, cluster, ticket, backoff);
    uint32_t passes = fj_load(&cluster->passes, relaxed);
    uint32_t machine_ticket = fj_load(&cluster->machine_ticket, relaxed);
    bool has_machine_ticket = has_turn || passes > 0;
    if (has_turn && passes == 0) {
        machine_ticket = fj_add(&machine->tickets, 1, relaxed);
        has_queued |= ahead_of(machine, machine_ticket) > 0;
        has_turn = await_turn(queues, machine, machine_ticket, backoff);
        fj_store(&machine->cluster, number, relaxed);
        fj_store(&machine->lock, lock, relaxed);
    }
    bool has_successor = fj_load(&cluster->tickets, relaxed) != ticket + 1;
    bool taken = has_turn && poll_in_turn(queues, lock, backoff);
    bool stays = taken && has_successor && passes < MOST_PASSES;
    if (!stays && has_machine_ticket)
        pass_turn(machine, machine_ticket);
    fj_store(&cluster->machine_ticket, machine_ticket, relaxed);
    fj_store(&cluster->passes, stays ? passes + 1 : 0, relaxed);
    pass_turn(cluster, ticket);
    remember((struct fj_thread_cohort){taken && (has_queued || has_successor) ? lock : NULL,
                                       stays ? &cluster->turn : NULL, ticket + 1});
    return taken;
}
