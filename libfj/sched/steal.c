/* A steal costs the thief several cache misses, and its victim about as many. So a thief times each
 * steal and each haul. After a short haul it asks for twice as many tasks, and after one that was
 * not worth the misses it rests, twice as long each time. */
#include "libfj/sched/steal.h"

#include "libfj/os/os.h"
#include "libfj/sched/mailbox.h"
#include "libfj/sched/task.h"
#include "libfj/sched/victim.h"

enum {
    LARGEST_HAUL = 256,
    SHORT_HAUL_NS = 20000,
    DEAREST_STEAL_NS = 2000, /* a slower one was interrupted */
    MOVE_COST_NS = 12,       /* for each task, at least */
    MOST_MOVE_BITS = 20,
    REST_PER_MOVE = 32, /* so that useless moves cost their victim a few percent */
    LONGEST_REST_NS_PER_WORKER = 16000,
    LONGEST_REST_NS = 500000,
};

static bool has_mail(const struct fj_worker *worker)
{
    return !(fj_load(&worker->arena->notices, relaxed) & FJ_NO_MAIL);
}

/* The better of the worker's own mail and one other's, so that priorities spread over the arena.
 * With nothing of its own, it leaves other mailboxes to fj_steal. */
static FJ_NOINLINE struct fj_task *take_mail(struct fj_worker *worker,
                                             const struct fj_frame *waiter)
{
    struct fj_task *task = NULL;
    unsigned own_rank = fj_mailbox_rank(&worker->mailbox);
    if (!waiter && fj_arena_size(worker->arena) > 1 &&
        (own_rank || fj_deque_size(&worker->deque) > 0)) {
        struct fj_mailbox *other = &fj_choose_victim(worker)->mailbox;
        if (fj_mailbox_rank(other) > own_rank)
            task = fj_mailbox_take(other, worker, waiter, false);
    }
    return task ? task : fj_mailbox_take(&worker->mailbox, worker, waiter, false);
}

static struct fj_task *take_oldest(struct fj_deque *deque)
{
    if (fj_deque_size(deque) <= 0)
        return NULL;
    return fj_deque_extract(deque, fj_deque_claim(deque, 1), 0);
}

struct fj_task *fj_take_own(struct fj_worker *worker, const struct fj_frame *waiter)
{
    struct fj_task *task = FJ_UNLIKELY(has_mail(worker)) ? take_mail(worker, waiter) : NULL;
    if (task)
        return task;
    /* Oldest first is libgomp's order, but would unfold a tree of deferred tasks in full. */
    if (!waiter && fj_deque_size(&worker->deque) <= 2 * (int64_t)worker->window)
        return take_oldest(&worker->deque);
    task = fj_deque_pop(&worker->deque);
    if (!task || fj_may_start(worker, waiter, task->parent))
        return task;
    fj_task_requeue(worker, task);
    return NULL;
}

/* Takes up to half of VICTIM's tasks. Returns the oldest, and queues the others here. */
static struct fj_task *take_haul(struct fj_worker *worker, const struct fj_frame *waiter,
                                 struct fj_deque *victim, int64_t size)
{
    struct fj_task *haul[LARGEST_HAUL];
    struct fj_claim claim;
    int64_t taken = 0, most = FJ_MIN((size + 1) / 2, FJ_MAX(worker->thief.appetite, 1));
    if (!fj_deque_try_claim(victim, (unsigned)most, &claim))
        return NULL;
    for (int64_t i = 0; i < claim.count; i++)
        __builtin_prefetch(haul[i] = *fj_claimed(victim, claim, i));
    /* All the tasks in one deque are of one phase. */
    if (claim.count > 0 && fj_may_start(worker, waiter, haul[0]->parent))
        for (taken = 1; taken < claim.count; taken++)
            if (waiter && haul[taken]->parent != haul[0]->parent)
                break;
    fj_deque_settle(victim, claim, taken);
    worker->thief.haul = (uint32_t)taken;
    for (int64_t i = 1; i < taken; i++)
        fj_task_requeue(worker, haul[i]);
    return taken ? haul[0] : NULL;
}

static uint32_t move_cost(const struct fj_task *task)
{
    return FJ_MAX(MOVE_COST_NS, 1U << FJ_MIN(task->move_bits, MOST_MOVE_BITS));
}

static void judge_haul(struct fj_worker *worker, uint64_t now)
{
    struct fj_thief *thief = &worker->thief;
    uint64_t lasted = now - thief->haul_began;
    if (lasted + thief->move_ns < SHORT_HAUL_NS)
        thief->appetite = FJ_MIN(FJ_MAX(2 * thief->haul, thief->appetite), LARGEST_HAUL);
    else if (lasted > (uint64_t)4 * SHORT_HAUL_NS)
        thief->appetite = 1;
    if (thief->haul == 0 || lasted < 2 * thief->steal_ns + thief->move_ns) {
        uint32_t longest =
            FJ_MIN(LONGEST_REST_NS_PER_WORKER * fj_arena_size(worker->arena), LONGEST_REST_NS);
        thief->rest_ns = FJ_MIN(2 * thief->rest_ns + thief->steal_ns, longest);
        thief->resume_at =
            now + FJ_MAX(thief->rest_ns,
                         FJ_MIN((uint64_t)REST_PER_MOVE * thief->move_ns, LONGEST_REST_NS));
    } else {
        thief->rest_ns /= 4;
    }
    thief->haul_began = 0;
}

static bool is_resting(struct fj_worker *worker)
{
    struct fj_thief *thief = &worker->thief;
    if (thief->haul_began || thief->resume_at) {
        uint64_t now = fj_os_now();
        if (thief->haul_began)
            judge_haul(worker, now);
        if (now >= thief->resume_at)
            thief->resume_at = 0;
    }
    return thief->resume_at != 0;
}

struct fj_task *fj_steal(struct fj_worker *worker, const struct fj_frame *waiter)
{
    struct fj_thief *thief = &worker->thief;
    if (fj_arena_size(worker->arena) < 2 || is_resting(worker))
        return NULL;
    struct fj_worker *victim = fj_choose_victim(worker);
    struct fj_task *task = NULL;
    bool mail = has_mail(worker) && fj_mailbox_rank(&victim->mailbox);
    int64_t size = fj_deque_size(&victim->deque);
    if (!mail && size <= 0)
        return NULL;
    uint64_t began = fj_os_now();
    if (mail)
        task = fj_mailbox_take(&victim->mailbox, worker, waiter, false);
    thief->haul = task != NULL;
    if (!task && size > 0)
        task = take_haul(worker, waiter, &victim->deque, size);
    thief->move_ns = task ? thief->haul * move_cost(task) : 0;
    if (task)
        fj_remember_victim(worker, victim);
    thief->haul_began = fj_os_now();
    thief->steal_ns = (uint32_t)FJ_MIN(thief->haul_began - began, DEAREST_STEAL_NS);
    return task;
}

/* Removes the oldest task that may start, even from the middle. */
static struct fj_task *search_deque(struct fj_worker *worker, const struct fj_frame *waiter,
                                    struct fj_deque *deque)
{
    uint64_t head = fj_load(&deque->head, seq_cst);
    if (fj_deque_span(head, fj_load(&deque->bottom, seq_cst)) <= 0)
        return NULL;
    struct fj_claim claim = fj_deque_claim(deque, waiter ? FJ_CLAIM_ALL : 1);
    int64_t at = 0;
    while (at < claim.count &&
           !fj_may_start(worker, waiter, (*fj_claimed(deque, claim, at))->parent))
        at++;
    return fj_deque_extract(deque, claim, at);
}

struct fj_task *fj_search(struct fj_worker *worker, const struct fj_frame *waiter)
{
    struct fj_task *task = NULL;
    unsigned size = fj_arena_size(worker->arena);
    for (unsigned i = 0; i < size && !task; i++) {
        struct fj_worker *victim = fj_arena_worker(worker->arena, (worker->index + i) % size);
        if (waiter && victim->is_outbox)
            continue;
        if (has_mail(worker))
            task = fj_mailbox_take(&victim->mailbox, worker, waiter, true);
        if (!task)
            task = search_deque(worker, waiter, &victim->deque);
        if (task)
            fj_remember_victim(worker, victim);
    }
    return task;
}
