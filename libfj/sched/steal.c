/* A steal costs the thief several cache misses, and its victim about as many. So a thief times each
 * steal and the batch of tasks that it brought. After a short batch it asks for twice as many
 * tasks, and after one that was not worth the misses it backs off, twice as long each time. */
#include "libfj/sched/steal.h"

#include "libfj/base/tuning.h"
#include "libfj/sched/task.h"
#include "libfj/sched/victim.h"

enum {
    LARGEST_BATCH = 256,
    /* So many siblings come from a loop, and are alike. Fewer may be the halves of a recursion. */
    MANY_SIBLINGS = 24,
    BACKOFF_PER_MOVE = 32, /* so that useless moves cost their victim a few percent */
    DIRECT_PREDECESSOR_SEARCH = 64,
    LOW_PUBLIC_SLOTS = 2,
};

static bool has_mail(const struct fj_worker *worker)
{
    return fj_load(&worker->arena->has_mail, relaxed);
}

static bool is_in_phase(const struct fj_worker *worker, const struct fj_worker *holder)
{
    return fj_load(&holder->deque.phase, relaxed) == worker->phase;
}

/* The better of the worker's own mail and one other's, so that priorities spread over the arena.
 * With nothing of its own, it leaves other mailboxes to fj_steal. */
static FJ_NOINLINE struct fj_task *take_mail(struct fj_worker *worker, enum fj_scope scope)
{
    struct fj_task *task = NULL;
    unsigned own_rank = fj_mailbox_rank(&worker->mailbox);
    if (scope == FJ_ANY_TASK && fj_arena_size(worker->arena) > 1 &&
        (own_rank || fj_deque_size(&worker->deque) > 0)) {
        struct fj_worker *other = fj_choose_victim(worker);
        if (fj_mailbox_rank(&other->mailbox) > own_rank)
            task = fj_mailbox_take(other, worker, scope, false);
    }
    return task ? task : fj_mailbox_take(worker, worker, scope, false);
}

struct fj_task *fj_pop(struct fj_worker *worker)
{
    struct fj_task *task = &fj_hole;
    while (task == &fj_hole) {
        if (fj_deque_size(&worker->deque) <= 0)
            return NULL;
        if (!fj_deque_pop_private(&worker->deque, &task))
            task = fj_pop_public(worker);
    }
    return task;
}

static struct fj_task *take_oldest(struct fj_deque *deque)
{
    struct fj_task *task = &fj_hole;
    while (task == &fj_hole && fj_deque_size(deque) > 0) {
        fj_deque_publish(deque);
        struct fj_claim claim = fj_deque_claim(deque, 1);
        task = fj_deque_extract(deque, claim, claim.first);
    }
    return task == &fj_hole ? NULL : task;
}

/* The newest task in SCOPE, from under others. No slot is looked at twice in one wait. */
static struct fj_task *take_buried(struct fj_worker *worker, enum fj_scope scope,
                                   struct fj_searched *searched)
{
    struct fj_deque *deque = &worker->deque;
    struct fj_claim claim = fj_deque_claim_own(deque);
    int64_t index = claim.end - 1;
    for (; index >= claim.first; index--) {
        if (index >= searched->first && index < searched->end)
            index = searched->first;
        else if (fj_may_start(worker, scope, *fj_deque_slot(deque, index)))
            break;
    }
    if (index < searched->first || searched->end <= claim.first)
        *searched = (struct fj_searched){index, claim.end};
    return fj_deque_extract(deque, claim, index);
}

/* Moves to the bottom a task, among the newest few, that the worker's wait node follows directly.
 * Taking it from its place would leave a hole, and a loop of such waits would fill the deque. */
static void bring_direct_predecessor_forward(struct fj_worker *worker)
{
    struct fj_deque *deque = &worker->deque;
    struct fj_claim claim = fj_deque_claim_own(deque);
    int64_t index = claim.end - 1, last = FJ_MAX(claim.first, index - DIRECT_PREDECESSOR_SEARCH);
    for (; index >= last; index--) {
        struct fj_task *task = *fj_deque_slot(deque, index);
        if (fj_may_start(worker, FJ_PREDECESSORS, task) && fj_node_precedes_wait(task->node)) {
            for (; index < claim.end - 1; index++)
                *fj_deque_slot(deque, index) = *fj_deque_slot(deque, index + 1);
            *fj_deque_slot(deque, index) = task;
            break;
        }
    }
    fj_deque_unclaim(deque, claim.first);
}

struct fj_task *fj_take_own(struct fj_worker *worker, enum fj_scope scope,
                            struct fj_searched *searched)
{
    struct fj_deque *deque = &worker->deque;
    struct fj_task *task = FJ_UNLIKELY(has_mail(worker)) ? take_mail(worker, scope) : NULL;
    int64_t size = fj_deque_size(deque);
    if (task || size <= 0)
        return task;
    if (scope == FJ_ANY_TASK)
        return size <= FJ_LONGEST_FIFO ? take_oldest(deque) : fj_pop(worker);
    if (fj_load(&deque->bottom, relaxed) == searched->end &&
        searched->first < fj_load(&deque->top, relaxed))
        return NULL;
    if (scope == FJ_PREDECESSORS)
        bring_direct_predecessor_forward(worker);
    task = fj_pop(worker);
    if (!task || fj_may_start(worker, scope, task))
        return task;
    fj_task_requeue(worker, task);
    return take_buried(worker, scope, searched);
}

/* Asks VICTIM for its private tasks, and keeps an eye on it if it is slow to answer. */
static void ask(struct fj_thief *thief, struct fj_worker *victim)
{
    if (fj_deque_request(&victim->deque) && !thief->asked) {
        thief->asked = victim;
        thief->asked_at = fj_os_now();
        thief->asked_bottom = fj_load(&victim->deque.bottom, relaxed);
    }
}

static void force_if_ignored(struct fj_worker *worker)
{
    struct fj_thief *thief = &worker->thief;
    struct fj_deque *deque = &thief->asked->deque;
    if (fj_deque_is_requested(deque) && fj_load(&deque->bottom, relaxed) == thief->asked_bottom) {
        if (fj_os_now() - thief->asked_at < FJ_FORCE_AFTER_NS)
            return;
        fj_publish_by_force(worker->arena);
        thief->last_victim = thief->asked->index + 1;
    }
    thief->asked = NULL;
}

/* How many of the claimed tasks seem to be a run of the first one's siblings, or 0. A long claim
 * may span the tasks of several loops. */
static int64_t run_of_siblings(const struct fj_deque *deque, struct fj_claim claim)
{
    const struct fj_frame *parent = (*fj_deque_slot(deque, claim.first))->parent;
    for (int64_t count = claim.end - claim.first;; count /= 2) {
        if ((*fj_deque_slot(deque, claim.first + count - 1))->parent == parent)
            return count;
        if (count < MANY_SIBLINGS)
            return 0;
    }
}

/* How many of the claimed tasks to take, of which the first may start. */
static int64_t batch_size(struct fj_worker *worker, enum fj_scope scope,
                          const struct fj_worker *victim, struct fj_claim claim, int64_t size)
{
    const struct fj_deque *deque = &victim->deque;
    const struct fj_task *first = *fj_deque_slot(deque, claim.first);
    int64_t count = claim.end - claim.first;
    if (count == 1)
        return 1;
    bool may_be_alike = size >= MANY_SIBLINGS || first->home != victim->index || first->node;
    int64_t alike = may_be_alike ? run_of_siblings(deque, claim) : 0;
    /* Many whose parents have ended are a tree that unfolds breadth first, and as good as alike. */
    if (scope == FJ_ANY_TASK && size >= MANY_SIBLINGS && !fj_load(&first->parent->open, relaxed))
        alike = count;
    /* Long tasks start closest to their order if they go singly, but in a large arena the thief
     * must also supply its neighbours. */
    int64_t workers = fj_arena_size(worker->arena), limit = FJ_MAX(worker->thief.batch_limit, 1);
    count = alike ? FJ_MIN(alike, FJ_MAX(limit, (workers - 1) * (workers - 1) / 4))
                  : FJ_MIN(count, FJ_MIN(limit, size / workers));
    count = FJ_MAX(count, 1);
    /* What a waiter leaves in its deque is no loss, but what it cannot start is in its way. */
    if (scope != FJ_ANY_TASK && !alike)
        for (int64_t i = 1; i < count; i++)
            if ((*fj_deque_slot(deque, claim.first + i))->parent != first->parent)
                return i;
    return count;
}

/* Takes up to half of VICTIM's SIZE tasks. Returns the oldest, and queues the others here. */
static struct fj_task *take_batch(struct fj_worker *worker, enum fj_scope scope,
                                  struct fj_worker *victim, int64_t size)
{
    struct fj_task *batch[LARGEST_BATCH];
    struct fj_deque *deque = &victim->deque;
    struct fj_claim claim;
    int64_t taken = 0, count = 0;
    if (!fj_deque_try_claim(deque, (uint32_t)FJ_MIN((size + 1) / 2, LARGEST_BATCH), &claim))
        return NULL;
    while (claim.first < claim.end && *fj_deque_slot(deque, claim.first) == &fj_hole)
        claim.first++;
    if (claim.first < claim.end && is_in_phase(worker, victim) &&
        fj_may_start(worker, scope, *fj_deque_slot(deque, claim.first)))
        taken = batch_size(worker, scope, victim, claim, size);
    for (int64_t i = 0; i < taken; i++) {
        struct fj_task *task = *fj_deque_slot(deque, claim.first + i);
        if (task != &fj_hole)
            batch[count++] = task;
    }
    fj_deque_unclaim(deque, claim.first + taken);
    if (count == 0) {
        worker->thief.refused = claim.first < claim.end ? deque : NULL;
        worker->thief.refused_top = claim.first;
        return NULL;
    }
    if (fj_load(&deque->split, relaxed) - (claim.first + taken) < LOW_PUBLIC_SLOTS)
        fj_deque_request(deque);
    if (size < MANY_SIBLINGS && batch[0]->home == victim->index)
        fj_store(&batch[0]->parent->thief[claim.first % FJ_KNOWN_THIEVES],
                 (uint16_t)(worker->index + 1), relaxed);
    for (int64_t i = 1; i < count; i++) {
        fj_deque_push(&worker->deque, batch[i]);
        if (fj_push_needs_announcing(worker))
            fj_announce_push(worker, NULL, NULL);
    }
    worker->thief.batch = (uint32_t)count;
    return batch[0];
}

/* Whether the last victim has neither pushed nor popped since the theft, and runs no task at once.
 * Its tasks then lie idle, and taking them costs it nothing. */
static bool is_victim_away(const struct fj_worker *worker)
{
    const struct fj_thief *thief = &worker->thief;
    return fj_load(&thief->robbed->bottom, relaxed) == thief->robbed_bottom &&
           fj_outstanding(worker) <= fj_mark(worker) / 2;
}

static void back_off(struct fj_thief *thief, uint64_t now)
{
    uint64_t for_moves = (uint64_t)BACKOFF_PER_MOVE * thief->move_ns;
    thief->backoff_ns =
        FJ_MIN(2 * thief->backoff_ns + thief->steal_ns, FJ_LONGEST_STEAL_BACKOFF_NS);
    thief->resume_at =
        now + FJ_MAX(thief->backoff_ns, FJ_MIN(for_moves, FJ_LONGEST_MOVE_BACKOFF_NS));
}

static void judge_batch(struct fj_worker *worker, uint64_t now)
{
    struct fj_thief *thief = &worker->thief;
    uint64_t lasted = now - thief->batch_began;
    /* The victim loses about as long as the steal took, which matters less in a larger arena. */
    uint64_t cost = thief->move_ns + 4 * thief->steal_ns / fj_arena_size(worker->arena);
    if (lasted < FJ_WORTHWHILE_BATCH_NS)
        thief->batch_limit = FJ_MIN(FJ_MAX(2 * thief->batch, thief->batch_limit), LARGEST_BATCH);
    else if (lasted > 4 * FJ_WORTHWHILE_BATCH_NS)
        thief->batch_limit = 1;
    if (lasted >= cost)
        thief->backoff_ns = lasted > FJ_WORTHWHILE_BATCH_NS / 4 ? 0 : thief->backoff_ns / 4;
    else if (!is_victim_away(worker))
        back_off(thief, now);
    thief->batch_began = 0;
}

static bool is_backing_off(struct fj_worker *worker)
{
    struct fj_thief *thief = &worker->thief;
    if (thief->batch_began || thief->resume_at) {
        uint64_t now = fj_os_now();
        if (thief->batch_began)
            judge_batch(worker, now);
        if (now >= thief->resume_at)
            thief->resume_at = 0;
    }
    return thief->resume_at != 0;
}

/* How many tasks VICTIM seems to have, or 0 if none is public. It is asked for private ones. */
static int64_t size_if_public(struct fj_worker *worker, struct fj_worker *victim)
{
    const struct fj_deque *deque = &victim->deque;
    int64_t bottom = fj_load(&deque->bottom, relaxed), top = fj_load(&deque->top, relaxed);
    if (bottom <= top || (deque == worker->thief.refused && top == worker->thief.refused_top) ||
        !is_in_phase(worker, victim))
        return 0;
    if (fj_split_index(fj_load(&deque->split, relaxed)) > top)
        return bottom - top;
    ask(&worker->thief, victim);
    return 0;
}

static struct fj_task *steal_from(struct fj_worker *worker, enum fj_scope scope,
                                  struct fj_worker *victim)
{
    struct fj_thief *thief = &worker->thief;
    struct fj_task *task = NULL;
    bool mail = has_mail(worker) && fj_mailbox_rank(&victim->mailbox);
    int64_t size = size_if_public(worker, victim);
    if (!mail && size == 0)
        return NULL;
    uint64_t began = fj_os_now();
    thief->batch = 1;
    if (mail)
        task = fj_mailbox_take(victim, worker, scope, false);
    if (!task && size > 0)
        task = take_batch(worker, scope, victim, size);
    if (!task)
        return NULL;
    thief->move_ns = thief->batch * ((uint32_t)FJ_BLOCK_MOVE_NS << task->block_class);
    thief->robbed = &victim->deque;
    thief->robbed_bottom = fj_load(&victim->deque.bottom, relaxed);
    thief->asked = NULL;
    thief->refused = NULL;
    fj_remember_victim(worker, victim);
    thief->batch_began = fj_os_now();
    thief->steal_ns = (uint32_t)FJ_MIN(thief->batch_began - began, FJ_DEAREST_STEAL_NS);
    return task;
}

struct fj_task *fj_steal(struct fj_worker *worker, enum fj_scope scope)
{
    if (fj_arena_size(worker->arena) < 2 || is_backing_off(worker))
        return NULL;
    if (FJ_UNLIKELY(worker->thief.asked))
        force_if_ignored(worker);
    struct fj_worker *victim =
        scope == FJ_AWAITED ? fj_choose_leapfrog_victim(worker) : fj_choose_victim(worker);
    return victim && victim != worker ? steal_from(worker, scope, victim) : NULL;
}

/* Removes the oldest task that may start, even from the middle. */
static struct fj_task *search_deque(struct fj_worker *worker, enum fj_scope scope,
                                    struct fj_worker *victim)
{
    struct fj_deque *deque = &victim->deque;
    if (fj_load(&deque->bottom, seq_cst) <= fj_load(&deque->top, seq_cst))
        return NULL;
    struct fj_claim claim =
        victim == worker ? fj_deque_claim_own(deque) : fj_deque_claim(deque, FJ_CLAIM_ALL);
    int64_t index = is_in_phase(worker, victim) ? claim.first : claim.end;
    while (index < claim.end && !fj_may_start(worker, scope, *fj_deque_slot(deque, index)))
        index++;
    struct fj_task *task = fj_deque_extract(deque, claim, index);
    if (!task && victim != worker && fj_load(&deque->bottom, relaxed) > claim.end)
        ask(&worker->thief, victim);
    return task;
}

struct fj_task *fj_search(struct fj_worker *worker, enum fj_scope scope)
{
    struct fj_task *task = NULL;
    unsigned size = fj_arena_size(worker->arena);
    for (unsigned i = 0; i < size && !task; i++) {
        struct fj_worker *victim = fj_arena_worker(worker->arena, (worker->index + i) % size);
        if (scope != FJ_ANY_TASK && victim->only_submits)
            continue;
        if (has_mail(worker))
            task = fj_mailbox_take(victim, worker, scope, true);
        if (!task)
            task = search_deque(worker, scope, victim);
        if (task)
            fj_remember_victim(worker, victim);
    }
    return task;
}

struct fj_task *fj_take_matching_from(struct fj_worker *worker, struct fj_worker *holder,
                                      fj_task_filter *matches, const void *subject)
{
    struct fj_deque *deque = &holder->deque;
    if (fj_deque_size(deque) <= 0)
        return NULL;
    struct fj_claim claim =
        holder == worker ? fj_deque_claim_own(deque) : fj_deque_claim(deque, FJ_CLAIM_ALL);
    int64_t index = claim.first;
    for (const struct fj_task *task; index < claim.end; index++)
        if ((task = *fj_deque_slot(deque, index)) != &fj_hole && matches(task, subject))
            break;
    struct fj_task *task = fj_deque_extract(deque, claim, index);
    if (task)
        fj_remember_victim(worker, holder);
    return task;
}

struct fj_task *fj_take_matching(struct fj_worker *worker, fj_task_filter *matches,
                                 const void *subject)
{
    struct fj_task *task = NULL;
    for (unsigned i = 0, size = fj_arena_size(worker->arena); i < size && !task; i++) {
        unsigned index = (worker->index + i) % size;
        task =
            fj_take_matching_from(worker, fj_arena_worker(worker->arena, index), matches, subject);
    }
    return task;
}
