/* Starting a region. The primary thread fills team->start, and then stores its word. A worker runs
 * the region if the word is new to it and the size covers it. The other fields stay as they
 * are until that worker has reported to the gather. A surplus worker reads only the word. Sleepers
 * are woken down a tree, as in barrier.c: all accesses to the word are seq_cst.
 *
 * A worker does not wait for the end of a region. It reports, and waits for the next word, running
 * the old region's tasks meanwhile.
 *
 * Changing teams. A thread's state goes round IDLE (perhaps ASLEEP), CALLED and BUSY. The pool
 * stores CALLED and IDLE, and the thread the others. The pool does not wait for a released thread
 * to notice, so a member has a lock, which its next thread waits for. A release comes before the
 * next word that covers the member, and a worker reads its state after the word, so it never runs a
 * region that is another's. A thread that is called to exit stores ENDED (release), after which it
 * uses nothing of the pool's or the listeners'. */
#include "omp/workers.h"

#include "libfj/base/fail.h"
#include "libfj/os/float_mode.h"
#include "libfj/sched/arena.h"
#include "libfj/sched/threads.h"
#include "libfj/sched/wait.h"
#include "libfj/sync/backoff.h"
#include "omp/settings/homes.h"

#include <stdlib.h>

enum { IDLE, ASLEEP, CALLED, BUSY, ENDED };

/* Seldom enough to leave the primary thread's line alone while regions follow each other closely.
 */
enum { LOOKS_PER_END_CHECK = 256 };

#define GENERATION ((uint64_t)1 << 32)

static unsigned size_of(uint64_t word)
{
    return word % GENERATION;
}

struct waiter {
    const struct fjomp_thread *thread;
    const struct fjomp_team *team;
    unsigned *looks;
};

static bool is_released(const struct fjomp_thread *thread)
{
    return fj_load(&thread->state, seq_cst) != BUSY;
}

static bool has_news(const void *subject, uint64_t word)
{
    const struct waiter *waiter = subject;
    return fj_load(&waiter->team->start.word, seq_cst) != word || is_released(waiter->thread);
}

static bool is_included(const void *subject, uint64_t index)
{
    const struct waiter *waiter = subject;
    return index < size_of(fj_load(&waiter->team->start.word, seq_cst)) ||
           is_released(waiter->thread);
}

static bool has_ended(const struct fjomp_team *team, uint64_t word)
{
    return fj_load(&team->primary.ended, relaxed) == word;
}

static bool has_news_or_has_ended(const void *subject, uint64_t word)
{
    const struct waiter *waiter = subject;
    return has_news(subject, word) ||
           (++*waiter->looks % LOOKS_PER_END_CHECK == 0 && has_ended(waiter->team, word));
}

/* A sleeper that might take tasks is counted in the arena, and a whole team would queue for that
 * count when it wakes. So a worker stops looking for tasks once it sees that the region has ended.
 */
static void await_news(const struct fjomp_thread *thread, struct fjomp_member *member,
                       uint64_t word)
{
    struct fj_worker *worker = &member->worker;
    unsigned looks = 0;
    const struct waiter waiter = {thread, member->team, &looks};
    if (worker->index >= size_of(word)) {
        fj_wait(worker,
                &(struct fj_wait){is_included, &waiter, worker->index, .scope = FJ_NO_TASK});
        return;
    }
    fj_wait(worker, &(struct fj_wait){has_news_or_has_ended, &waiter, word, .scope = FJ_ANY_TASK});
    if (!has_news(&waiter, word))
        fj_wait(worker, &(struct fj_wait){has_news, &waiter, word, .scope = FJ_NO_TASK});
}

static void run_region(struct fjomp_member *member, uint64_t word)
{
    struct fjomp_team *team = member->team;
    const struct fjomp_start *start = &team->start;
    __builtin_prefetch(start->data);
    fj_wake_children(&team->arena, member->worker.index, size_of(word));
    if (start->is_nested)
        fj_float_mode_set(start->float_mode);
    fjomp_member_begin(member);
    FJOMP_BODY();
    start->fn(start->data);
    fjomp_member_end(member);
}

/* Until the thread is released. Returns false in a child process, where it is the only thread. */
static bool serve(const struct fjomp_thread *thread, struct fjomp_member *member)
{
    struct fjomp_team *team = member->team;
    for (uint64_t word, seen = thread->word;; seen = word) {
        word = fj_load(&team->start.word, seq_cst);
        fj_jitter();
        if (is_released(thread))
            return true;
        if (word != seen && member->worker.index < size_of(word)) {
            run_region(member, word);
            if (FJ_UNLIKELY(fj_barrier_is_broken(&team->gather)))
                return false;
            fj_gather_report(&team->gather, &member->worker);
        }
        await_news(thread, member, word);
    }
}

static struct fjomp_member *await_call(struct fjomp_thread *thread)
{
    struct fj_backoff backoff = {.crowded = true};
    for (uint32_t state; (state = fj_load(&thread->state, acquire)) != CALLED;)
        if (!fj_backoff_step(&backoff) && fj_cas(&thread->state, &state, ASLEEP, relaxed, relaxed))
            fj_os_sleep(&thread->state, ASLEEP, FJ_FOREVER);
    fj_store(&thread->state, BUSY, relaxed);
    return thread->member;
}

static void thread_main(void *argument)
{
    struct fjomp_thread *thread = argument;
    bool goes_on = true;
    fj_self->openmp.home_plus_one = thread->home + 1;
    for (struct fjomp_member *member; goes_on && (member = await_call(thread)) != NULL;) {
        fj_lock_take(&member->runner.lock);
        goes_on = serve(thread, member);
        fj_self->worker[FJ_TEAMS] = NULL;
        fj_lock_release(&member->runner.lock);
    }
    fj_watch(FJ_EXITS);
    fj_store(&thread->state, ENDED, release);
    fj_os_wake(&thread->state, 1); /* if the record has gone, this only wakes a sleeper early */
}

static void call(struct fjomp_thread *thread, struct fjomp_member *member)
{
    thread->member = member;
    fj_jitter();
    if (fj_swap(&thread->state, CALLED, seq_cst) == ASLEEP)
        fj_os_wake(&thread->state, 1);
}

int fjomp_threads_create(struct fjomp_thread **tail, unsigned count, size_t stack_size)
{
    struct fj_thread_request *requests = fj_allocate_zeroed(count, sizeof *requests);
    for (unsigned i = 0; i < count; i++) {
        struct fjomp_thread *thread = requests[i].argument = fj_allocate_lines(sizeof *thread);
        thread->home = fjomp_claim_home();
    }
    int error = fj_threads_start(requests, count, stack_size, thread_main);
    for (unsigned i = 0; i < count; i++) {
        struct fjomp_thread *thread = requests[i].argument;
        if (!requests[i].has_started) {
            fjomp_release_home(thread->home);
            free(thread);
            continue;
        }
        thread->handle = requests[i].handle;
        thread->place = -1;
        *tail = thread;
        tail = &thread->next;
    }
    free(requests);
    return error;
}

void fjomp_thread_assign(struct fjomp_thread *thread, struct fjomp_member *member)
{
    member->runner.thread = thread;
    thread->word = member->team->primary.started;
    call(thread, member);
}

struct fjomp_thread *fjomp_thread_release(struct fjomp_member *member)
{
    struct fjomp_thread *thread = member->runner.thread;
    fj_store(&thread->state, IDLE, seq_cst);
    fj_wake_worker(&member->worker);
    return thread;
}

void fjomp_threads_await_leaving(const struct fjomp_team *team)
{
    for (unsigned i = 1; i < team->arena.enrolled; i++) {
        fj_lock *lock = &fjomp_team_member(team, i)->runner.lock;
        fj_lock_take(lock);
        fj_lock_release(lock);
    }
}

void fjomp_threads_end(struct fjomp_thread *list, bool joins)
{
    for (struct fjomp_thread *thread = list; thread; thread = thread->next) {
        fjomp_release_home(thread->home);
        if (!joins) /* first, as ThreadSanitizer reports one that is left ended and joinable */
            fj_os_thread_detach(thread->handle);
        call(thread, NULL);
    }
    for (struct fjomp_thread *thread = list, *next; thread; thread = next) {
        for (uint32_t state; (state = fj_load(&thread->state, acquire)) != ENDED;)
            fj_os_sleep(&thread->state, state, FJ_FOREVER);
        if (joins)
            fj_os_thread_join(thread->handle);
        next = thread->next;
        free(thread);
    }
}

void fjomp_workers_start(struct fjomp_team *team, void (*fn)(void *), void *data)
{
    struct fjomp_start *start = &team->start;
    unsigned size = team->size, old_size = size_of(team->primary.started);
    team->primary.started += GENERATION - old_size + size;
    start->fn = fn;
    start->data = data;
    if (size == 1) { /* it has no workers */
        fj_store(&start->word, team->primary.started, relaxed);
        return;
    }
    /* libgomp's nested threads are always new, so they have their creator's mode. */
    if (team->primary.is_nested)
        start->float_mode = fj_float_mode();
    start->is_nested = team->primary.is_nested;
    fj_jitter();
    fj_store(&start->word, team->primary.started, seq_cst);
    fj_wake_children(&team->arena, 0, size);
    /* Those that are left out must stop counting as sleepers that might take tasks. */
    for (unsigned i = size; i < old_size; i++)
        fj_wake_worker(fj_arena_worker(&team->arena, i));
}

void fjomp_workers_gather(struct fjomp_team *team)
{
    fj_gather_wait(&team->gather, fj_arena_worker(&team->arena, 0));
    fj_store(&team->primary.ended, team->primary.started, relaxed);
}
