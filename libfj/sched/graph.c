/* One worker, the maker, builds all the edges between a task's children. Any worker may end a node.
 *
 * Edges. The maker sets LINKING in `successors` with a CAS, fills the next slot, and stores the new
 * count (release). The ender waits until LINKING is clear, and sets FJ_NODE_ENDED with a CAS
 * (acq_rel). If the maker finds that set, no edge is needed, and its acquire lets the successor see
 * the predecessor's writes.
 *
 * Readiness. `blockers` starts at UNCOMMITTED. Each predecessor takes one off, and the commit takes
 * off UNCOMMITTED less the number of edges. Whoever reaches zero (acq_rel) makes the node ready.
 * A task with no edge is known to nobody else, and is simply queued.
 *
 * A worker that is alone ends every node itself, so it does both with plain loads and stores.
 *
 * Memory. Nodes have their own block class, and go home to their maker. Only it can reuse one, and
 * only then do a node's first 16 bytes change, so it can tell from `serial` that a node has ended.
 */
#include "libfj/sched/graph.h"

#include "libfj/sched/task.h"
#include "libfj/sync/backoff.h"

#define LINKING ((uint32_t)1 << 30)

enum { UNCOMMITTED = INT32_MAX, OVERFLOW_SUCCESSORS = 15 };

/* The bits of `unfinished`. Whoever clears the second of BODY and EVENT (acq_rel) ends the task,
 * and only the thread that sets SIGNALLED clears EVENT. */
enum { BODY = 1, EVENT = 2, SIGNALLED = 4, WAIVED = 8 };

struct fj_overflow {
    struct fj_node *successor[OVERFLOW_SUCCESSORS];
    struct fj_overflow *next;
};

_Static_assert(sizeof(struct fj_node) <= FJ_SMALLEST_BLOCK, "nodes fit their blocks");
_Static_assert(offsetof(struct fj_node, blockers) == offsetof(struct fj_magazine, next),
               "a free node keeps its state and serial");

struct fj_node *fj_node_new(struct fj_worker *maker, enum fj_node_kind kind, struct fj_task *task)
{
    struct fj_node *node = fj_block_take(&maker->blocks, FJ_NODE_CLASS, 0);
    fj_store(&node->successors, 0, relaxed);
    fj_store(&node->unfinished, 0, relaxed);
    node->serial += FJ_SERIAL_STEP;
    fj_store(&node->blockers, UNCOMMITTED, relaxed);
    node->home = (uint16_t)maker->index;
    node->kind = kind;
    node->task = task;
    node->last_successor = NULL;
    node->edges = 0;
    node->is_awaited = false;
    node->queued = NULL;
    if (task)
        task->node = node;
    maker->frame->has_extras = true;
    return node;
}

static struct fj_node **free_slot(struct fj_worker *maker, struct fj_node *node, uint32_t count)
{
    if (count < FJ_INLINE_SUCCESSORS)
        return &node->successor[count];
    uint32_t spilled = count - FJ_INLINE_SUCCESSORS;
    if (spilled % OVERFLOW_SUCCESSORS == 0) {
        struct fj_overflow *fresh = fj_block_take(&maker->blocks, 0, 0);
        *(spilled ? &node->last_overflow->next : &node->overflow) = fresh;
        node->last_overflow = fresh;
    }
    return &node->last_overflow->successor[spilled % OVERFLOW_SUCCESSORS];
}

void fj_node_link(struct fj_worker *maker, struct fj_node *node, struct fj_node *predecessor)
{
    uint32_t count = fj_load(&predecessor->successors, acquire);
    fj_jitter();
    if (predecessor == node || (count & FJ_NODE_ENDED) ||
        (!maker->is_alone &&
         !fj_cas(&predecessor->successors, &count, count | LINKING, acquire, acquire)))
        return;
    if (predecessor->last_successor != node) {
        *free_slot(maker, predecessor, count++) = predecessor->last_successor = node;
        node->edges++;
    }
    fj_jitter();
    fj_store(&predecessor->successors, count, release);
}

/* Refuses further edges, and returns how many there are. */
static uint32_t seal(const struct fj_worker *worker, struct fj_node *node)
{
    if (worker->is_alone) {
        uint32_t count = fj_load(&node->successors, relaxed);
        fj_store(&node->successors, FJ_NODE_ENDED, relaxed);
        return count;
    }
    for (struct fj_backoff backoff = {0};; fj_backoff_unsignalled(&backoff)) {
        uint32_t count = fj_load(&node->successors, relaxed) & ~LINKING;
        if (fj_cas(&node->successors, &count, FJ_NODE_ENDED, acq_rel, relaxed))
            return count;
    }
}

/* Where the tasks go that become ready. */
struct release {
    struct fj_worker *worker;
    const struct fj_frame *kept; /* a frame that stays alive meanwhile, or NULL */
    bool wants_next;
    struct fj_task *next; /* the first of them, if wanted */
};

static void end(struct fj_node *node, struct release *release);

static void make_ready(struct fj_task *task, struct release *release)
{
    fj_count_ready(release->worker);
    if (release->wants_next && !release->next)
        release->next = task;
    else
        fj_task_push(release->worker, task, task->parent == release->kept ? task->parent : NULL);
}

/* Returns how many are left. */
static int32_t remove_blockers(const struct fj_worker *worker, struct fj_node *node, int32_t amount)
{
    if (!worker->is_alone)
        return fj_sub(&node->blockers, amount, seq_cst) - amount;
    int32_t left = fj_load(&node->blockers, relaxed) - amount;
    fj_store(&node->blockers, left, relaxed);
    return left;
}

static void unblock(struct fj_node *node, int32_t amount, struct release *release)
{
    struct fj_worker *worker = release->worker;
    enum fj_node_kind kind = node->kind; /* a wait node may be gone once it is ready */
    unsigned home = node->home;
    fj_jitter();
    if (remove_blockers(worker, node, amount) != 0)
        return;
    if (kind == FJ_WAIT_NODE)
        fj_wake_worker(fj_arena_worker(worker->arena, home));
    else if (kind == FJ_JOIN_NODE)
        end(node, release); /* no join node follows another, so this recursion stops here */
    else
        make_ready(node->task, release);
}

static void end(struct fj_node *node, struct release *release)
{
    struct fj_blocks *own = &release->worker->blocks;
    struct fj_blocks *home = &fj_arena_worker(release->worker->arena, node->home)->blocks;
    uint32_t count = seal(release->worker, node);
    uint32_t done = FJ_MIN(count, FJ_INLINE_SUCCESSORS);
    for (uint32_t i = 0; i < done; i++)
        unblock(node->successor[i], 1, release);
    for (struct fj_overflow *more = done < count ? node->overflow : NULL, *after; more;
         more = after) {
        for (uint32_t i = 0; i < OVERFLOW_SUCCESSORS && done < count; i++, done++)
            unblock(more->successor[i], 1, release);
        after = done < count ? more->next : NULL;
        fj_block_give(own, home, 0, more);
    }
    if (!(fj_load(&node->unfinished, relaxed) & WAIVED))
        fj_block_give(own, home, FJ_NODE_CLASS, node);
}

void fj_node_commit(struct fj_worker *maker, struct fj_node *node)
{
    if (node->edges || node->kind != FJ_TASK_NODE)
        return unblock(node, UNCOMMITTED - node->edges,
                       &(struct release){maker, .kept = maker->frame});
    fj_count_ready(maker);
    fj_task_push(maker, node->task, maker->frame);
}

void fj_node_end(struct fj_worker *maker, struct fj_node *node)
{
    end(node, &(struct release){.worker = maker});
}

void fj_node_await_event(struct fj_worker *maker, struct fj_node *node)
{
    node->task->parent = maker->frame;
    fj_store(&node->unfinished, BODY | EVENT, relaxed);
    fj_add(&node->task->parent->task_frame->events, 1, relaxed);
}

void fj_do_nothing(FJ_UNUSED void *data)
{
}

static bool signal_event(struct fj_worker *caller, struct fj_node *node, uint32_t marks)
{
    uint32_t before = atomic_fetch_or_explicit(&node->unfinished, marks, memory_order_relaxed);
    if ((before & (EVENT | SIGNALLED)) != EVENT)
        return before & WAIVED;
    fj_sub(&node->task->parent->task_frame->events, 1, relaxed);
    fj_jitter();
    if (atomic_fetch_and_explicit(&node->unfinished, ~EVENT, memory_order_acq_rel) & BODY)
        return true;
    struct fj_task *task = node->task;
    if (caller && caller->is_alone && caller == task->parent->owner) {
        fj_graph_finish(caller, task); /* its successors are ready as of now */
        fj_credit_settle(caller);
    } else {
        /* The caller may not belong to the arena, so a worker ends the task by running it empty. */
        task->fn = fj_do_nothing;
        task->flags = 0;
        fj_mailbox_post(task->parent->owner, task);
    }
    return true;
}

bool fj_node_signal(struct fj_worker *caller, struct fj_node *node)
{
    return signal_event(caller, node, SIGNALLED);
}

void fj_node_waive_event(struct fj_node *node)
{
    signal_event(NULL, node, SIGNALLED | WAIVED);
}

struct fj_task *fj_graph_finish(struct fj_worker *worker, struct fj_task *task)
{
    struct fj_node *node = task->node;
    if (fj_load(&node->unfinished, relaxed)) {
        /* The credit relies on this task to keep its parent alive, and another may now end it. */
        fj_credit_settle(worker);
        if (atomic_fetch_and_explicit(&node->unfinished, ~BODY, memory_order_acq_rel) & EVENT)
            return NULL;
    }
    /* Where there are priorities, the next task must be chosen by them. */
    struct release release = {worker, task->parent,
                              .wants_next =
                                  !worker->is_alone && !fj_load(&worker->arena->has_mail, relaxed)};
    end(node, &release);
    fj_task_retire(worker, task);
    return release.next;
}
