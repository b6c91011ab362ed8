/* The primary thread fills team->start, then stores its word (release). A worker that sees a new
 * word (seq_cst) and is within its size runs the region. The other fields stay as they are until
 * that worker has reported to the gather. A surplus worker reads only the word.
 *
 * A worker does not wait for the end of a region. It reports, and waits for the next word, running
 * the old region's tasks meanwhile. Sleepers are woken down a tree, and by the primary thread when
 * a change of size moves them in or out of the team. */
#include "omp/workers.h"

#include "libfj/base/fail.h"
#include "libfj/sched/arena.h"
#include "libfj/sched/threads.h"
#include "libfj/sched/wait.h"
#include "omp/settings/settings.h"

#include <stdlib.h>
#include <string.h>

#define GENERATION ((uint64_t)1 << 32)

static unsigned size_of(uint64_t word)
{
    return word % GENERATION;
}

static bool has_changed(const void *start, uint64_t word)
{
    return fj_load(&((const struct fjomp_start *)start)->word, seq_cst) != word;
}

static bool includes(const void *start, uint64_t index)
{
    return index < size_of(fj_load(&((const struct fjomp_start *)start)->word, seq_cst));
}

static void serve(void *argument)
{
    struct fjomp_member *member = argument;
    struct fj_worker *worker = &member->worker;
    struct fjomp_team *team = member->team;
    struct fjomp_start *start = &team->start;
    struct fj_wait needed = {includes, start, worker->index, FJ_NO_TASK, &start->topic, 0};
    struct fj_wait next = {has_changed, start, 0, FJ_ANY_TASK, &start->topic, 0};
    for (;;) {
        if (!includes(start, worker->index))
            fj_wait(worker, &needed);
        next.value = fj_load(&start->word, seq_cst);
        fj_wake_children(&team->arena, &start->topic, worker->index, size_of(next.value));
        if (!start->fn)
            break;
        __builtin_prefetch(start->data);
        fjomp_member_begin(member);
        FJOMP_BODY();
        start->fn(start->data);
        fjomp_member_end(member);
        if (FJ_UNLIKELY(fj_barrier_is_broken(&team->gather)))
            break; /* in a child process, where this is the only thread */
        fj_gather_report(&team->gather, worker);
        fj_wait(worker, &next);
    }
    fj_self->worker[FJ_TEAMS] = NULL;
}

unsigned fjomp_workers_hire(struct fjomp_team *team, unsigned size, bool may_fall_short)
{
    while (team->arena.enrolled < size) {
        struct fjomp_member *member = fjomp_member_new(team);
        fj_arena_enrol(&team->arena, &member->worker);
        int error = fj_thread_start(&member->thread, team->settings->stack_size, serve, member);
        if (!error)
            continue;
        free(member);
        team->arena.enrolled--;
        if (may_fall_short)
            return team->arena.enrolled;
        fj_fatal("cannot create thread %u of %u: %s; lower OMP_NUM_THREADS or OMP_STACKSIZE, or "
                 "raise the limits on processes and memory",
                 team->arena.enrolled + 1, size, strerror(error));
    }
    return size;
}

void fjomp_workers_start(struct fjomp_team *team, void (*fn)(void *), void *data)
{
    struct fjomp_start *start = &team->start;
    unsigned size = team->size, old_size = size_of(team->primary.started);
    team->primary.started += GENERATION - old_size + size;
    start->fn = fn;
    start->data = data;
    fj_jitter();
    fj_store(&start->word, team->primary.started, seq_cst);
    fj_wake_children(&team->arena, &start->topic, 0, size);
    if (FJ_UNLIKELY(size < old_size))
        fj_wake_topic(&team->arena, &start->topic, size, old_size);
}

void fjomp_workers_dismiss(struct fjomp_team *team)
{
    team->size = team->arena.enrolled;
    fjomp_workers_start(team, NULL, NULL);
    for (unsigned i = 1; i < team->size; i++)
        fj_thread_join(fjomp_team_member(team, i)->thread);
}
