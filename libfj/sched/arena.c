#include "libfj/sched/arena.h"

#include "libfj/base/fail.h"
#include "libfj/base/thread.h"
#include "libfj/os/os.h"
#include "libfj/sched/frame.h"
#include "libfj/sched/mailbox.h"

#include <stdlib.h>
#include <string.h>

enum {
    ENOUGH_QUEUED = 3,
    MARK_PER_WORKER = 64, /* libgomp's */
    WINDOW_PER_WORKER = 256,
    LEAST_WINDOW = 4096,
};

void fj_arena_enrol(struct fj_arena *arena, struct fj_worker *worker)
{
    struct fj_roster *roster = fj_load(&arena->roster, relaxed);
    unsigned index = arena->enrolled++;
    FJ_ASSERT(index < FJ_MAX_WORKERS);
    if (index == 0)
        fj_arena_rest(arena);
    if (!roster || index == roster->capacity) {
        unsigned capacity = roster ? 4 * index : 8;
        struct fj_roster *larger = fj_allocate_lines(sizeof *larger + capacity * sizeof(void *));
        larger->older = roster;
        larger->capacity = capacity;
        if (roster)
            memcpy(larger->worker, roster->worker, index * sizeof(void *));
        roster = larger;
        fj_store(&arena->roster, roster, release);
    }
    worker->arena = arena;
    worker->index = index;
    worker->stamp = index;
    worker->thief.dice = index + 1;
    roster->worker[index] = worker;
}

void fj_arena_destroy(struct fj_arena *arena)
{
    for (unsigned i = 0; i < arena->enrolled; i++) {
        struct fj_worker *worker = fj_arena_worker(arena, i);
        fj_mailbox_destroy(&worker->mailbox);
        free(worker->deque.ring);
        fj_blocks_destroy(&worker->blocks);
    }
    for (struct fj_roster *roster = fj_load(&arena->roster, relaxed), *older; roster;
         roster = older) {
        older = roster->older;
        free(roster);
    }
}

void fj_worker_begin(struct fj_worker *worker, struct fj_frame *root, uint64_t phase)
{
    unsigned size = fj_arena_size(worker->arena);
    worker->enough = size > 1 ? ENOUGH_QUEUED : 0;
    worker->mark = (int64_t)MARK_PER_WORKER * size;
    worker->stack_allowance = fj_self->stack_allowance;
    worker->stack_floor = fj_os_stack_pointer() - worker->stack_allowance;
    worker->window = FJ_MAX(LEAST_WINDOW, WINDOW_PER_WORKER * size);
    worker->stalls = 0;
    worker->lap_began = 0;
    worker->holds = worker->standing_holds = 0;
    worker->context = NULL;
    worker->phase = phase;
    fj_root_open(worker, root);
}
