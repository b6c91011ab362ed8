/* Dependence graphs: nodes, edges, and the release of successors. The protocol is in graph.c. */
#ifndef FJ_SCHED_GRAPH_H
#define FJ_SCHED_GRAPH_H

#include "libfj/sched/worker.h"

enum { FJ_INLINE_SUCCESSORS = 7, FJ_SERIAL_STEP = 4 };

enum fj_node_kind {
    FJ_TASK_NODE, /* its task is queued when it is ready */
    FJ_JOIN_NODE, /* stands for its predecessors, and ends as soon as it is ready */
    FJ_WAIT_NODE, /* its maker waits until it is ready, and then ends it */
};

struct fj_node {
    _Atomic uint32_t successors; /* how many, with FJ_NODE_ENDED */
    _Atomic uint32_t unfinished; /* which of the task's body and event are */
    uint64_t serial;             /* rises a step with each use of this memory */

    _Atomic int32_t blockers;
    uint16_t home;
    uint8_t kind;
    struct fj_task *task;
    struct fj_node *successor[FJ_INLINE_SUCCESSORS];
    struct fj_overflow *overflow;

    /* The maker's. */
    struct fj_overflow *last_overflow;
    struct fj_node *last_successor;
    int32_t edges;   /* that lead here */
    bool is_awaited; /* this and the next are for sequence.c */
    struct fj_queued *queued;
};

#define FJ_NODE_ENDED ((uint32_t)1 << 31)

/* How a node's maker remembers it. It stays safe to use after the node has ended. */
struct fj_node_ref {
    struct fj_node *node;
    uint64_t serial;
};

static inline bool fj_node_is_live(struct fj_node_ref ref)
{
    return ref.node && ref.node->serial == ref.serial &&
           !(fj_load(&ref.node->successors, acquire) & FJ_NODE_ENDED);
}

/* The maker adds edges to a new node, and then commits it. TASK is NULL for the other kinds. */
struct fj_node *fj_node_new(struct fj_worker *maker, enum fj_node_kind kind, struct fj_task *task);
void fj_node_link(struct fj_worker *maker, struct fj_node *node, struct fj_node *predecessor);
void fj_node_commit(struct fj_worker *maker, struct fj_node *node);

FJ_INLINE void fj_node_follow(struct fj_worker *maker, struct fj_node *node,
                              struct fj_node_ref predecessor)
{
    if (fj_node_is_live(predecessor))
        fj_node_link(maker, node, predecessor.node);
}

static inline bool fj_node_is_ready(const struct fj_node *node)
{
    return fj_load(&node->blockers, acquire) == 0;
}

/* For the maker, about a node whose task has not started. */
static inline bool fj_node_has_successors(const struct fj_node *node)
{
    return node->last_successor != NULL;
}

/* The same: whether the wait node that the maker is waiting on follows it directly. */
static inline bool fj_node_precedes_wait(const struct fj_node *node)
{
    return node->last_successor->kind == FJ_WAIT_NODE;
}

/* Ends a wait node that is ready. */
void fj_node_end(struct fj_worker *maker, struct fj_node *node);

/* Before the commit: the task will not end until fj_node_signal has been called too. */
void fj_node_await_event(struct fj_worker *maker, struct fj_node *node);

/* From the task's body. */
static inline bool fj_node_has_event(const struct fj_node *node)
{
    return fj_load(&node->unfinished, relaxed) != 0;
}

/* Any thread may call it. CALLER is its worker, or NULL. Returns false if the node awaits no event.
 */
bool fj_node_signal(struct fj_worker *caller, struct fj_node *node);

/* From the task's body: it will end without its event. Since a signal may still come, the node's
 * memory is not reused while the arena lasts. */
void fj_node_waive_event(struct fj_node *node);

/* The body of a task that matters only as a node. */
void fj_do_nothing(void *data);

/* After the body of a task with a node. Returns as fj_task_run does. */
struct fj_task *fj_graph_finish(struct fj_worker *worker, struct fj_task *task);

#endif
