#include "libfj/crew.h"

#include "libfj/fail.h"
#include "libfj/frame.h"
#include "libfj/mailbox.h"
#include "libfj/os/os.h"
#include "libfj/thread.h"

#include <stdlib.h>
#include <string.h>

enum {
    ENOUGH_QUEUED = 3,
    MARK_PER_WORKER = 64, /* libgomp's */
    WINDOW_PER_WORKER = 256,
    LEAST_WINDOW = 4096,
};

void fj_crew_enrol(struct fj_crew *crew, struct fj_worker *worker)
{
    struct fj_roster *roster = fj_load(&crew->roster, relaxed);
    unsigned index = crew->enrolled++;
    FJ_ASSERT(index < FJ_MAX_WORKERS);
    if (index == 0)
        fj_crew_rest(crew);
    if (!roster || index == roster->capacity) {
        unsigned capacity = roster ? 4 * index : 8;
        struct fj_roster *larger = fj_allocate_lines(sizeof *larger + capacity * sizeof(void *));
        larger->older = roster;
        larger->capacity = capacity;
        if (roster)
            memcpy(larger->worker, roster->worker, index * sizeof(void *));
        roster = larger;
        fj_store(&crew->roster, roster, release);
    }
    worker->crew = crew;
    worker->index = index;
    worker->stamp = index;
    worker->thief.dice = index + 1;
    roster->worker[index] = worker;
}

void fj_crew_destroy(struct fj_crew *crew)
{
    for (unsigned i = 0; i < crew->enrolled; i++) {
        struct fj_worker *worker = fj_crew_worker(crew, i);
        fj_mailbox_destroy(&worker->mailbox);
        free(worker->deque.ring);
        fj_blocks_destroy(&worker->blocks);
    }
    for (struct fj_roster *roster = fj_load(&crew->roster, relaxed), *older; roster;
         roster = older) {
        older = roster->older;
        free(roster);
    }
}

void fj_worker_begin(struct fj_worker *worker, struct fj_frame *root, uint64_t phase)
{
    unsigned size = fj_crew_size(worker->crew);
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
