/* The array is either
 *     total, writes, addresses...                          (writes come first, then reads), or
 *     0, total, writes, mutexes, reads, addresses...       (the rest point to depend objects).
 * A depend object is an address and a kind. */
#include "omp/depend.h"

#include "gomp_shim/abi.h"
#include "libfj/base/fail.h"
#include "libfj/sched/depend.h"
#include "libfj/sched/wait.h"
#include "omp/team.h"

#include <stdlib.h>

enum object_kind { IN = 1, OUT, INOUT, MUTEXINOUTSET, INOUTSET };

struct clauses {
    void **item;
    uintptr_t count;
    uintptr_t writes_end, mutexes_end, reads_end;
};

struct access {
    const void *address;
    enum fj_access_kind kind;
};

static struct clauses parse(void **depend)
{
    uintptr_t total = (uintptr_t)depend[0], second = (uintptr_t)depend[1];
    if (total || !second)
        return (struct clauses){depend + 2, total, second, second, total};
    uintptr_t writes_end = (uintptr_t)depend[2], mutexes_end = writes_end + (uintptr_t)depend[3];
    return (struct clauses){depend + 5, second, writes_end, mutexes_end,
                            mutexes_end + (uintptr_t)depend[4]};
}

/* A mutexinoutset is a write, so that its tasks run in creation order. */
static struct access access_at(const struct clauses *clauses, uintptr_t i)
{
    const void *address = clauses->item[i];
    uintptr_t kind = i < clauses->writes_end ? OUT : i < clauses->mutexes_end ? MUTEXINOUTSET : IN;
    if (i >= clauses->reads_end) {
        void *const *object = address;
        address = object[0];
        kind = (uintptr_t)object[1];
    }
    switch (kind) {
    case IN:
        return (struct access){address, FJ_READ};
    case OUT:
    case INOUT: /* of NULL: omp_all_memory */
        return (struct access){address, address ? FJ_WRITE : FJ_WRITE_ALL};
    case MUTEXINOUTSET:
        return (struct access){address, FJ_WRITE};
    case INOUTSET:
        return (struct access){address, FJ_SET_WRITE};
    default:
        fj_fatal("a depend clause names a depobj that is destroyed or was never initialised");
    }
}

struct fjomp_dependence *fjomp_depend_list(void **depend, size_t *count)
{
    struct clauses clauses = depend ? parse(depend) : (struct clauses){0};
    struct fjomp_dependence *list = fj_reallocate(NULL, clauses.count + 1, sizeof *list);
    for (uintptr_t i = 0; i < clauses.count; i++) {
        struct access access = access_at(&clauses, i);
        list[i] = (struct fjomp_dependence){access.address, access.kind,
                                            i >= clauses.writes_end && i < clauses.mutexes_end};
    }
    *count = clauses.count;
    return list;
}

bool fjomp_depend_is_met(struct fj_worker *worker, void *depend)
{
    if (worker->running & FJ_BARE)
        return true;
    struct fj_frame *frame = fj_nearest_frame(worker);
    if (!frame->task->accesses)
        return true;
    if (fj_task_children(frame) == 0) {
        fj_accesses_forget(worker, frame->task);
        return true;
    }
    struct clauses clauses = parse(depend);
    for (uintptr_t i = 0; i < clauses.count; i++) {
        struct access access = access_at(&clauses, i);
        if (fj_access_is_blocked(frame->task, access.address, access.kind))
            return false;
    }
    return true;
}

void fjomp_depend_link(struct fj_worker *worker, struct fj_node *node, void **depend)
{
    struct clauses clauses = depend ? parse(depend) : (struct clauses){0};
    for (uintptr_t i = 0; i < clauses.count; i++) {
        struct access access = access_at(&clauses, i);
        fj_access_declare(worker, node, access.address, access.kind);
    }
    fj_node_commit(worker, node);
}

static bool is_ready(const void *node, FJ_UNUSED uint64_t value)
{
    return fj_node_is_ready(node);
}

static void await_predecessors(struct fj_worker *worker, void **depend)
{
    if (fjomp_depend_is_met(worker, depend))
        return;
    struct fj_node *node = fj_node_new(worker, FJ_WAIT_NODE, NULL);
    fjomp_depend_link(worker, node, depend);
    fj_wait(worker, &(struct fj_wait){is_ready, node, .scope = FJ_DESCENDANTS});
    fj_node_end(worker, node);
}

void fjomp_depend_wait(struct fj_worker *worker, void **depend)
{
    if (fjomp_listening()) {
        size_t count;
        struct fjomp_dependence *list = fjomp_depend_list(depend, &count);
        fjomp_on_depend_wait(list, count);
        free(list);
    }
    await_predecessors(worker, depend);
    FJOMP_EVENT(wait_end());
}

void GOMP_taskwait_depend(void **depend)
{
    FJOMP_ENTRY();
    fjomp_depend_wait(&fjomp_member()->worker, depend);
}
