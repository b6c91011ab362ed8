#include "omp/depend.h"

#include "libfj/sched/wait.h"

bool fjomp_depend_is_met(struct fj_worker *worker, struct fjomp_dependences depend)
{
    struct fj_frame *frame = worker->frame->task_frame;
    if (!frame->accesses)
        return true;
    if (!fj_has_children(worker)) {
        fj_accesses_forget(worker, frame);
        return true;
    }
    for (size_t i = 0; i < depend.count; i++)
        if (fj_access_is_blocked(frame, depend.list[i].address, depend.list[i].kind))
            return false;
    return true;
}

static bool is_ready(const void *node, FJ_UNUSED uint64_t value)
{
    return fj_node_is_ready(node);
}

void fjomp_depend_await(struct fj_worker *worker, struct fjomp_dependences depend)
{
    if (fjomp_depend_is_met(worker, depend))
        return;
    struct fj_node *node = fj_node_new(worker, FJ_WAIT_NODE, NULL);
    fjomp_depend_declare(worker, node, depend);
    fj_node_commit(worker, node);
    fj_wait(worker, &(struct fj_wait){is_ready, node, .scope = FJ_PREDECESSORS});
    fj_node_end(worker, node);
}

void fjomp_depend_wait(struct fj_worker *worker, struct fjomp_dependences depend)
{
    FJOMP_EVENT(depend_wait(depend.list, depend.count));
    fjomp_depend_await(worker, depend);
    FJOMP_EVENT(wait_end());
}
