/* The events of worksharing and of mutual exclusion, and those that need no record. */
#include "libfj/base/fail.h"
#include "omp/observe/notify.h"

/* Iterations this far apart share a point, which can only add orderings. */
enum { MOST_POINTS = 1 << 18 };

/* The orderings within one ordered or doacross loop. */
struct fjomp_sequence {
    struct fjomp_sequence *next;
    uint64_t number; /* among such loops of the region */
    unsigned members_left;
    unsigned depth;
    uint64_t point_count;
    struct fjomp_point *points;
    uint64_t counts[];
};

static struct fjomp_sequence *new_sequence(const struct fjomp_task_record *task,
                                           const struct fjomp_new_work *work)
{
    uint64_t points = 1;
    struct fjomp_sequence *sequence =
        fj_allocate_zeroed(1, sizeof *sequence + work->depth * sizeof *sequence->counts);
    for (unsigned i = 0; i < work->depth; i++) {
        sequence->counts[i] = work->counts[i];
        points *= FJ_MAX(FJ_MIN(work->counts[i], MOST_POINTS), 1);
        points = FJ_MIN(points, MOST_POINTS);
    }
    sequence->number = task->sequences;
    sequence->members_left = task->region->kind == FJOMP_PARALLEL_REGION ? task->region->size : 1;
    sequence->depth = work->depth;
    sequence->point_count = points;
    sequence->points = fj_allocate_zeroed(points, sizeof *sequence->points);
    return sequence;
}

/* With nowait, a region can have any number of them. The oldest comes first. */
static struct fjomp_sequence **find(struct fjomp_region_record *region, uint64_t number)
{
    struct fjomp_sequence **slot = &region->sequences;
    while (*slot && (*slot)->number != number)
        slot = &(*slot)->next;
    return slot;
}

static void remove_sequence(struct fjomp_sequence **slot)
{
    struct fjomp_sequence *sequence = *slot;
    *slot = sequence->next;
    for (uint64_t i = 0; i < sequence->point_count; i++)
        fjomp_point_destroy(&sequence->points[i]);
    free(sequence->points);
    free(sequence);
}

void fjomp_sequences_free(struct fjomp_region_record *region)
{
    while (region->sequences)
        remove_sequence(&region->sequences);
}

static void enter_sequence(struct fjomp_task_record *task, const struct fjomp_new_work *work)
{
    fjomp_spinlock_take(&task->region->lock);
    struct fjomp_sequence **slot = find(task->region, ++task->sequences);
    if (!*slot)
        *slot = new_sequence(task, work);
    task->sequence = *slot;
    fjomp_spinlock_release(&task->region->lock);
}

static void leave_sequence(struct fjomp_task_record *task)
{
    fjomp_spinlock_take(&task->region->lock);
    struct fjomp_sequence **slot = find(task->region, task->sequences);
    if (*slot && --task->sequence->members_left == 0)
        remove_sequence(slot);
    fjomp_spinlock_release(&task->region->lock);
    task->sequence = NULL;
}

void fjomp_work_close(struct fjomp_thread_record *thread)
{
    struct fjomp_task_record *task = thread->running;
    if (task->work.is_open)
        FJOMP_NOTIFY(work_end, thread, &task->work);
    task->work.is_open = false;
    if (task->sequence)
        leave_sequence(task);
}

/* A taskloop may lie within a worksharing construct, so it has a record of its own. */
void fjomp_on_work_begin(const struct fjomp_new_work *work)
{
    FJOMP_RECEIVE(thread, true);
    struct fjomp_task_record *task = thread->running;
    bool is_taskloop = work->kind == FJOMP_TASKLOOP_WORK;
    if (!is_taskloop)
        fjomp_work_close(thread);
    *(is_taskloop ? &task->taskloop : &task->work) = (struct fjomp_work_record){
        true, work->kind, work->count, thread->call.address, task->group};
    if (work->ordered || work->depth)
        enter_sequence(task, work);
    FJOMP_NOTIFY(work_begin, thread, work);
    thread->next_barrier = FJOMP_BARRIER;
    if (work->kind == FJOMP_SKIPPED_SINGLE_WORK) {
        fjomp_work_close(thread);
        thread->next_barrier = FJOMP_WORKSHARE_BARRIER;
    }
}

void fjomp_on_work_end(void)
{
    FJOMP_RECEIVE(thread, true);
    struct fjomp_task_record *task = thread->running;
    if (task->taskloop.is_open)
        FJOMP_NOTIFY(work_end, thread, &task->taskloop);
    else
        fjomp_work_close(thread);
    task->taskloop.is_open = false;
}

void fjomp_on_chunk(uint64_t first, uint64_t count)
{
    FJOMP_RECEIVE(thread, true);
    if (thread->running->work.is_open)
        FJOMP_NOTIFY(chunk, thread, first, count);
}

static void on_doacross(bool is_source, const uint64_t *iteration)
{
    FJOMP_RECEIVE(thread, true);
    struct fjomp_sequence *sequence = thread->running->sequence;
    if (!sequence)
        return;
    uint64_t position = 0;
    for (unsigned i = 0; i < sequence->depth; i++)
        position = position * sequence->counts[i] + iteration[i];
    FJOMP_NOTIFY(doacross, thread, is_source, iteration, sequence->depth);
    (is_source ? fjomp_point_release
               : fjomp_point_acquire)(thread, &sequence->points[position % sequence->point_count]);
}

void fjomp_on_doacross_source(const uint64_t *iteration)
{
    on_doacross(true, iteration);
}

void fjomp_on_doacross_sink(const uint64_t *iteration)
{
    on_doacross(false, iteration);
}

/* A lock is no point, as any order of its holders would do. `ordered` is one. */
static void on_lock(enum fjomp_lock_step step, enum fjomp_mutex kind, const void *lock,
                    unsigned hint)
{
    FJOMP_RECEIVE(thread, true);
    struct fjomp_sequence *sequence = kind == FJOMP_ORDERED ? thread->running->sequence : NULL;
    if (kind == FJOMP_ORDERED)
        lock = sequence ? (void *)sequence : thread->running->region;
    bool waits =
        step == FJOMP_LOCK_REQUEST && kind != FJOMP_TEST_LOCK && kind != FJOMP_TEST_NEST_LOCK;
    thread->requested_lock = lock;
    thread->requested_kind = waits ? kind : 0;
    if (sequence && step == FJOMP_LOCK_ACQUIRED)
        fjomp_point_acquire(thread, sequence->points);
    FJOMP_NOTIFY(lock, thread, step, kind, lock, hint);
    if (sequence && step == FJOMP_LOCK_RELEASE)
        fjomp_point_release(thread, sequence->points);
}

void fjomp_on_lock_init(enum fjomp_mutex kind, const void *lock, unsigned hint)
{
    on_lock(FJOMP_LOCK_INIT, kind, lock, hint);
}

void fjomp_on_lock_destroy(enum fjomp_mutex kind, const void *lock)
{
    on_lock(FJOMP_LOCK_DESTROY, kind, lock, 0);
}

void fjomp_on_lock_request(enum fjomp_mutex kind, const void *lock)
{
    on_lock(FJOMP_LOCK_REQUEST, kind, lock, 0);
}

void fjomp_on_lock_acquired(enum fjomp_mutex kind, const void *lock)
{
    on_lock(FJOMP_LOCK_ACQUIRED, kind, lock, 0);
}

void fjomp_on_lock_nested(enum fjomp_mutex kind, const void *lock)
{
    on_lock(FJOMP_LOCK_NESTED, kind, lock, 0);
}

void fjomp_on_lock_unnested(const void *lock)
{
    on_lock(FJOMP_LOCK_UNNESTED, FJOMP_NEST_LOCK, lock, 0);
}

void fjomp_on_lock_release(enum fjomp_mutex kind, const void *lock)
{
    on_lock(FJOMP_LOCK_RELEASE, kind, lock, 0);
}

void fjomp_on_cancel(int construct, bool activates)
{
    FJOMP_RECEIVE(thread, true);
    thread->running->is_cancelled = thread->running->is_explicit;
    FJOMP_NOTIFY(cancel, thread, construct, activates);
}

void fjomp_on_masked(bool begins)
{
    FJOMP_RECEIVE(thread, true);
    FJOMP_NOTIFY(masked, thread, begins);
}

void fjomp_on_reduction(bool begins)
{
    FJOMP_RECEIVE(thread, true);
    FJOMP_NOTIFY(reduction, thread, begins);
}

void fjomp_on_flush(void)
{
    FJOMP_RECEIVE(thread, true);
    FJOMP_NOTIFY(flush, thread);
}

void fjomp_on_error(bool fatal, const char *message, size_t length)
{
    FJOMP_RECEIVE(thread, true);
    FJOMP_NOTIFY(error, thread, fatal, message, length);
}
