#include "libfj/sched/arena.h"

#include "libfj/base/fail.h"
#include "libfj/base/thread.h"
#include "libfj/sched/mailbox.h"
#include "libfj/sched/throttle.h"

#include <stdlib.h>
#include <string.h>

void fj_arena_enrol(struct fj_arena *arena, struct fj_worker *worker)
{
    struct fj_worker_table *table = fj_load(&arena->workers, relaxed);
    unsigned index = arena->enrolled++;
    FJ_ASSERT(index < FJ_MAX_WORKERS);
    if (index == 0)
        atomic_init(&arena->notices, FJ_NO_TASKS | FJ_FENCED);
    fj_membarrier_register_if_quick();
    if (!table || index == table->capacity) {
        unsigned capacity = table ? 4 * index : 8;
        struct fj_worker_table *larger =
            fj_allocate_lines(sizeof *larger + capacity * sizeof(void *));
        larger->older = table;
        larger->capacity = capacity;
        if (table)
            memcpy(larger->worker, table->worker, index * sizeof(void *));
        table = larger;
        fj_store(&arena->workers, table, release);
    }
    worker->arena = arena;
    worker->index = index;
    worker->thief.random = (uint32_t)(fj_hash((void *)(uintptr_t)index + 1) >> 32) | 1;
    fj_deque_init(&worker->deque);
    table->worker[index] = worker;
}

void fj_arena_destroy(struct fj_arena *arena)
{
    for (unsigned i = 0; i < arena->enrolled; i++) {
        struct fj_worker *worker = fj_arena_worker(arena, i);
        fj_mailbox_destroy(&worker->mailbox);
        fj_deque_destroy(&worker->deque);
        fj_blocks_destroy(&worker->blocks);
    }
    for (struct fj_worker_table *table = fj_load(&arena->workers, relaxed), *older; table;
         table = older) {
        older = table->older;
        free(table);
    }
}

void fj_worker_begin(struct fj_worker *worker, struct fj_taskgroup *root, uint64_t phase)
{
    fj_throttle_reset(worker);
    worker->stack_allowance = fj_self->stack_allowance;
    worker->holds = 0;
    worker->context = NULL;
    fj_worker_set_phase(worker, phase);
    fj_root_open(worker, root);
}
