/* A ready task is in up to three pairing heaps (Fredman, Sedgewick, Sleator and Tarjan, 1986): the
 * worker's, its parent's and its taskgroup's. Where the newest goes first, a heap is just a list.
 *
 * Tasks with no node wait in the deque at first, where the usual spawn and taskwait find them. All
 * of those are newer than any in the heaps, and move there before anything looks at a heap.
 *
 * Only the worker's own thread touches them. Other threads fulfil events, and those reach it as
 * empty tasks in its mailbox. */
#include "libfj/sched/sequence.h"

#include "libfj/sched/wait.h"

enum heap { ALL, CHILDREN, MEMBERS, HEAPS };

/* Added to the rank of a child that a wait for dependences prefers. */
#define AWAITED ((int64_t)1 << 62)

struct fj_queued {
    struct fj_task *task;
    int priority;
    struct link {
        int64_t rank;                   /* among equal priorities, the highest goes first */
        struct fj_queued *child, *next; /* its first child, and its next sibling */
        struct fj_queued **from;        /* the pointer that leads here */
    } link[HEAPS];
};

_Static_assert(sizeof(struct fj_queued) <= FJ_SMALLEST_BLOCK, "entries fit their blocks");

FJ_INLINE void attach(struct fj_queued **place, struct fj_queued *entry, enum heap heap)
{
    *place = entry;
    if (entry)
        entry->link[heap].from = place;
}

/* Joins two trees. The caller sets `next` and `from` of the root that it returns. */
FJ_INLINE struct fj_queued *meld(struct fj_queued *a, struct fj_queued *b, enum heap heap)
{
    bool a_wins = a->priority != b->priority ? a->priority > b->priority
                                             : a->link[heap].rank > b->link[heap].rank;
    struct fj_queued *winner = a_wins ? a : b, *loser = a_wins ? b : a;
    attach(&loser->link[heap].next, winner->link[heap].child, heap);
    attach(&winner->link[heap].child, loser, heap);
    return winner;
}

/* Joins FIRST and its siblings: in pairs, and then those from the last to the first. */
static struct fj_queued *meld_siblings(struct fj_queued *first, enum heap heap)
{
    struct fj_queued *pairs = NULL;
    while (first) {
        struct fj_queued *second = first->link[heap].next;
        struct fj_queued *rest = second ? second->link[heap].next : NULL;
        struct fj_queued *pair = second ? meld(first, second, heap) : first;
        pair->link[heap].next = pairs;
        pairs = pair;
        first = rest;
    }
    struct fj_queued *root = pairs;
    for (struct fj_queued *pair = root->link[heap].next; pair; pair = pairs) {
        pairs = pair->link[heap].next;
        root = meld(root, pair, heap);
    }
    return root;
}

FJ_INLINE void insert(struct fj_ready *set, struct fj_queued *entry, enum heap heap, int64_t rank)
{
    entry->link[heap].rank = rank;
    entry->link[heap].child = NULL;
    struct fj_queued *root = set->best ? meld(entry, set->best, heap) : entry;
    root->link[heap].next = NULL;
    attach(&set->best, root, heap);
}

/* The best of ENTRY's descendants takes its place. */
FJ_INLINE void extract(struct fj_queued *entry, enum heap heap)
{
    struct link *link = &entry->link[heap];
    struct fj_queued *heir = link->child;
    if (!heir)
        return attach(link->from, link->next, heap);
    if (heir->link[heap].next)
        heir = meld_siblings(heir, heap);
    attach(&heir->link[heap].next, link->next, heap);
    attach(link->from, heir, heap);
}

static struct fj_ready *siblings_of(const struct fj_task *task)
{
    return &task->parent->task_frame->ready;
}

/* NULL outside any taskgroup. */
static struct fj_ready *fellow_members_of(const struct fj_task *task)
{
    struct fj_taskgroup *group = task->parent->group;
    return group->outer ? &group->frame.ready : NULL;
}

static bool is_awaited(const struct fj_task *task)
{
    return task->node && task->node->is_awaited;
}

FJ_INLINE void join(struct fj_ready *set, struct fj_queued *entry, enum heap heap, int64_t rank)
{
    if (FJ_UNLIKELY(set->had_priorities | entry->priority))
        set->had_priorities = entry->priority > 0 || set->best || set->running;
    insert(set, entry, heap, rank);
}

/* A lone maker runs far ahead, so they have left the cache by the time that they are released. */
static void prefetch_successors(const struct fj_node *node)
{
    uint32_t count = FJ_MIN(fj_load(&node->successors, relaxed), FJ_INLINE_SUCCESSORS);
    for (uint32_t i = 0; i < count; i++) {
        __builtin_prefetch(node->successor[i], 1);
        __builtin_prefetch(&node->successor[i]->queued, 1);
    }
}

FJ_INLINE void enter(struct fj_worker *worker, struct fj_task *task)
{
    struct fj_queued *entry = fj_block_take(&worker->blocks, 0, 0);
    struct fj_ready *members = fellow_members_of(task);
    int64_t now = ++worker->sequence.clock;
    entry->task = task;
    entry->priority = task->priority;
    if (task->node) {
        task->node->queued = entry;
        prefetch_successors(task->node);
    }
    task->parent->has_extras = true; /* so that its taskwait does not look in the deque */
    if (FJ_UNLIKELY(fj_load(&worker->arena->notices, relaxed) & FJ_NO_TASKS))
        atomic_fetch_and(&worker->arena->notices, ~FJ_NO_TASKS);
    join(&worker->sequence.ready, entry, ALL, -now);
    join(siblings_of(task), entry, CHILDREN, is_awaited(task) ? AWAITED + now : now);
    if (members)
        join(members, entry, MEMBERS, now);
}

static FJ_NOINLINE void empty_deque(struct fj_worker *worker)
{
    struct fj_claim claim = fj_deque_claim_own(&worker->deque);
    for (int64_t index = claim.first; index < claim.end; index++)
        enter(worker, *fj_deque_slot(&worker->deque, index));
    fj_deque_unclaim(&worker->deque, claim.end);
}

FJ_INLINE void complete_heaps(struct fj_worker *worker)
{
    if (fj_deque_size(&worker->deque) > 0)
        empty_deque(worker);
}

void fj_sequence_push(struct fj_worker *worker, struct fj_task *task)
{
    complete_heaps(worker);
    enter(worker, task);
}

void fj_sequence_await(struct fj_worker *worker, struct fj_node *node)
{
    if (node->is_awaited)
        return;
    node->is_awaited = true;
    if (!node->queued)
        return;
    extract(node->queued, CHILDREN);
    insert(siblings_of(node->task), node->queued, CHILDREN, AWAITED - ++worker->sequence.clock);
}

FJ_INLINE struct fj_task *take(struct fj_worker *worker, struct fj_queued *entry)
{
    struct fj_task *task = entry->task;
    extract(entry, ALL);
    extract(entry, CHILDREN);
    if (fellow_members_of(task))
        extract(entry, MEMBERS);
    if (task->node)
        task->node->queued = NULL;
    fj_block_give(&worker->blocks, &worker->blocks, 0, entry);
    return task;
}

/* Once priorities have been among a taskgroup's tasks, its end lets any other task go first that
 * has a higher one, or has the same and is awaited. But not under a lock, which that may want. */
static struct fj_queued *best_for_taskgroup(struct fj_worker *worker)
{
    struct fj_frame *frame = worker->frame;
    const struct fj_ready *set = frame->ready.best ? &frame->ready : &frame->task_frame->ready;
    const struct fj_ready *all = &worker->sequence.ready;
    if (!set->best || !set->had_priorities || !all->had_priorities || fj_holds_lock(worker))
        return set->best;
    return all->best->priority > set->best->priority || is_awaited(all->best->task) ? all->best
                                                                                    : set->best;
}

/* Only a task that polls needs this search. */
static struct fj_queued *best_descendant(struct fj_worker *worker)
{
    struct fj_ready *all = &worker->sequence.ready;
    struct fj_queued *passed = NULL, *entry;
    if (worker->frame == worker->frame->task_frame && fj_frame_descendants(worker->frame) == 0)
        return NULL;
    while ((entry = all->best) && !fj_may_start(worker, FJ_DESCENDANTS, entry->task)) {
        extract(entry, ALL);
        entry->link[ALL].next = passed;
        passed = entry;
    }
    for (struct fj_queued *next; passed; passed = next) {
        next = passed->link[ALL].next;
        insert(all, passed, ALL, passed->link[ALL].rank);
    }
    return entry;
}

FJ_INLINE struct fj_queued *choose(struct fj_worker *worker, enum fj_scope scope)
{
    struct fj_ready *children = &worker->frame->task_frame->ready;
    struct fj_queued *overall = worker->sequence.ready.best;
    switch (scope) {
    case FJ_ANY_TASK:
        return overall;
    case FJ_MEMBERS:
        return best_for_taskgroup(worker);
    case FJ_DESCENDANTS:
        return children->best ? children->best : best_descendant(worker);
    case FJ_CHILDREN: /* at the cap, where a barrier's order is the likeliest to have been next */
        return overall && siblings_of(overall->task) == children ? overall : children->best;
    default:
        return children->best;
    }
}

/* Whether the newest of all tasks is in the deque, and is the first choice of a wait in SCOPE. */
FJ_INLINE bool prefers_newest(const struct fj_worker *worker, enum fj_scope scope)
{
    const struct fj_deque *deque = &worker->deque;
    if (fj_deque_size(deque) <= 0)
        return false;
    const struct fj_frame *parent =
        (*fj_deque_slot(deque, fj_load(&deque->bottom, relaxed) - 1))->parent;
    return scope == FJ_MEMBERS ? parent->group == worker->frame->group
                               : scope == FJ_AWAITED && parent == worker->frame;
}

FJ_INLINE struct fj_task *take_next(struct fj_worker *worker, enum fj_scope scope)
{
    if (prefers_newest(worker, scope))
        return fj_pop(worker);
    complete_heaps(worker);
    struct fj_queued *entry = choose(worker, scope);
    return entry ? take(worker, entry) : NULL;
}

FJ_INLINE void run(struct fj_worker *worker, struct fj_task *task)
{
    /* A parent that has ended may be freed with the task. */
    struct fj_ready *siblings = fj_load(&task->parent->open, relaxed) ? siblings_of(task) : NULL;
    struct fj_ready *members = fellow_members_of(task);
    if (siblings)
        siblings->running++;
    if (members)
        members->running++;
    fj_task_run(worker, task);
    if (siblings)
        siblings->running--;
    if (members)
        members->running--;
    fj_credit_settle(worker);
}

static bool has_mail(const struct fj_worker *worker)
{
    return FJ_UNLIKELY(fj_mailbox_rank(&worker->mailbox) != 0);
}

static FJ_NOINLINE void end_fulfilled_tasks(struct fj_worker *worker)
{
    for (struct fj_task *task; (task = fj_mailbox_take(worker, worker, FJ_ANY_TASK, true));)
        run(worker, task);
}

struct fj_task *fj_sequence_take(struct fj_worker *worker, enum fj_scope scope)
{
    if (has_mail(worker))
        end_fulfilled_tasks(worker);
    return take_next(worker, scope);
}

void fj_sequence_run_children(struct fj_worker *worker)
{
    for (struct fj_task *task;
         !has_mail(worker) && fj_has_children(worker) && (task = take_next(worker, FJ_AWAITED));)
        run(worker, task);
}

struct idle {
    const struct fj_worker *worker;
    const struct fj_wait *wait;
};

static bool has_news(const void *subject, uint64_t value)
{
    const struct idle *idle = subject;
    return has_mail(idle->worker) || idle->wait->done(idle->wait->subject, value);
}

/* Returns false at the deadline. */
static FJ_NOINLINE bool await_news(struct fj_worker *worker, const struct fj_wait *wait)
{
    struct fj_wait idly = *wait;
    idly.done = has_news;
    idly.subject = &(struct idle){worker, wait};
    idly.scope = FJ_NO_TASK;
    fj_wait(worker, &idly);
    return has_news(idly.subject, idly.value);
}

void fj_sequence_wait(struct fj_worker *worker, const struct fj_wait *wait)
{
    fj_credit_settle(worker);
    while (!wait->done(wait->subject, wait->value)) {
        struct fj_task *task;
        if (has_mail(worker))
            end_fulfilled_tasks(worker);
        else if ((task = take_next(worker, wait->scope)) != NULL)
            run(worker, task);
        else if (!await_news(worker, wait))
            return;
    }
}
