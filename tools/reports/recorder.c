/* The listener: what each event means for the counts, the chains and the slices. */
#include "tools/reports/recorder.h"

#include "tools/util.h"

enum { SHORTEST_IDLE_SLICE_NS = 2000 };

/* Declares `track`, the thread's, or returns if it has none. */
#define WITH_TRACK                       \
    struct track *track = thread->track; \
    if (!track)                          \
    return

static uint64_t run_at_fork;

static void count(struct track *track, enum counter counter)
{
    add(&track->counter[counter], 1);
}

/* NULL if only statistics are wanted. */
static struct tally *named(struct track *track, enum site_kind kind, const void *function)
{
    return wanted.profile || wanted.trace_path ? tally_of(track, key_of(kind, function)) : NULL;
}

/* What a thread of the program did before its first call is serial work too. */
static void attach(struct fjomp_thread_record *thread)
{
    if (thread->track || !(thread->track = track_take()) || thread->is_ours || !wanted.profile)
        return;
    struct track *track = thread->track;
    struct tally *serial = named(track, SERIAL_SITE, NULL);
    uint64_t run = elapsed(track->number ? 0 : run_at_fork, time_run());
    if (track->number == 0 && !own->run_before)
        own->run_before = run;
    if (thread->running) {
        own->inherited_span = thread->running->timing.chain.span;
        thread->running->timing.chain.span += run;
    }
    add(&track->counter[SPAN], run);
    if (serial) {
        add(&serial->time[WORK], run);
        add(&serial->span, run);
    }
}

static void enter(struct fjomp_thread_record *thread)
{
    if (thread->track)
        clock_enter(thread);
    else if (thread->has_begun) /* in a child process */
        attach(thread);
}

static void leave(struct fjomp_thread_record *thread)
{
    if (thread->track)
        clock_leave(thread);
}

/* The serial code so far gets its name from what follows it. */
static void end_serial_code(struct track *track, struct tally *next)
{
    struct tally *serial = named(track, SERIAL_SITE, NULL);
    if (!serial || !next || serial == next)
        return;
    for (enum use use = 0; use < USES; use++)
        add(&next->time[use], fj_swap(&serial->time[use], 0, relaxed));
    add(&next->span, fj_swap(&serial->span, 0, relaxed));
    add(&next->count, 1);
}

/* A pool's own thread owns its slice. A caller's slice, like a task's, belongs to the track. */
static void pool_event(struct fjomp_thread_record *thread, enum fj_event event,
                       const void *function)
{
    struct track *track = thread->track;
    const struct slice *open = innermost_slice(track);
    uint64_t now = fj_load(&track->since, relaxed);
    bool is_pool_thread = event == FJ_JOINS_POOL && thread->is_ours && !open && !thread->running;
    if (event == FJ_JOINS_POOL && !open && !is_pool_thread)
        end_serial_code(track, named(track, BEFORE_POOL_SITE, NULL));
    if (event == FJ_JOINS_POOL || event == FJ_JOB_BEGINS) {
        bool is_task = event == FJ_JOB_BEGINS;
        struct tally *tally = named(track, is_task ? TASK_SITE : POOL_SITE, function);
        process_is_active();
        count(track, is_task ? POOL_TASKS : POOL_VISITS);
        if (tally && !is_pool_thread)
            add(&tally->count, 1);
        slice_open(track, is_task ? POOL_TASK_SLICE : POOL_SLICE, tally,
                   is_pool_thread ? (void *)thread : track);
        if (wanted.profile && !is_pool_thread)
            pool_clock(1, now);
    } else if (open && (open->owner == track || open->owner == thread)) {
        struct tally *tally = at(own, open->tally);
        if (tally && open->owner == track)
            raise_to(&tally->longest, elapsed(open->began, now));
        if (wanted.profile && open->owner == track)
            pool_clock(-1, now);
        slice_close(track, open->owner);
    }
}

static void scheduler(struct fjomp_thread_record *thread, enum fj_event event, const void *function)
{
    if (event == FJ_JOINS_POOL)
        attach(thread);
    WITH_TRACK;
    uint64_t now = fj_load(&track->since, relaxed);
    switch (event) {
    case FJ_GOES_IDLE:
        track->is_idle = true;
        track->idle_since = now;
        return;
    case FJ_GETS_BUSY:
        if (track->is_idle && elapsed(track->idle_since, now) >= SHORTEST_IDLE_SLICE_NS)
            slice_add(track, IDLE_SLICE, track->idle_since);
        track->is_idle = false;
        return;
    case FJ_SLEEPS:
        return count(track, SLEEPS);
    case FJ_STEALS:
        return count(track, STEALS);
    case FJ_EXITS:
        thread->track = NULL;
        return track_give_back(track);
    default:
        return pool_event(thread, event, function);
    }
}

static void release(struct fjomp_thread_record *thread, struct fjomp_point *point)
{
    WITH_TRACK;
    uint64_t now = fj_load(&track->since, relaxed);
    if (thread->running)
        chain_raise(&point->timing.chain, &thread->running->timing.chain);
    if (now >= point->timing.time) {
        point->timing.time = now;
        point->timing.track = track->number;
    }
}

static void acquire(struct fjomp_thread_record *thread, struct fjomp_point *point)
{
    WITH_TRACK;
    struct fjomp_task_record *task = thread->running;
    chain_raise(&task->timing.chain, &point->timing.chain);
    task->timing.last_released = point->timing.time;
    if (point->is_dependence && task->wait == FJOMP_NO_WAIT && task->what.construct)
        arrow_add(track, DEPENDENCE_ARROW, &point->timing);
}

static bool is_outermost(const struct fjomp_region_record *region)
{
    return region->kind == FJOMP_PARALLEL_REGION && region->depth == 1;
}

static void region_begin(struct fjomp_thread_record *thread, struct fjomp_region_record *region)
{
    WITH_TRACK;
    if (region->kind != FJOMP_PARALLEL_REGION)
        return;
    struct tally *tally = named(track, REGION_SITE, region->construct);
    process_is_active();
    count(track, REGIONS);
    add(&track->counter[NESTED_REGIONS], region->depth > 1);
    raise_to(&track->counter[LARGEST_TEAM], region->size);
    region->timing.began = fj_load(&track->since, relaxed);
    region->timing.span_before = thread->running->timing.chain.span;
    if (tally)
        add(&tally->count, 1);
    if (wanted.profile)
        region->timing.members = allocate(region->size, sizeof(void *));
    if (wanted.profile && is_outermost(region)) {
        bool is_first = fj_load(&track->counter[REGIONS], relaxed) == 1;
        end_serial_code(track,
                        named(track, is_first ? START_SITE : SERIAL_SITE, region->construct));
        fj_store(&track->counter[OPEN_SPAN], region->timing.span_before + 1, relaxed);
    }
    slice_open(track, REGION_SLICE, tally, region);
}

static void region_end(struct fjomp_thread_record *thread, struct fjomp_region_record *region)
{
    WITH_TRACK;
    slice_close(track, region);
    struct tally *tally = wanted.profile && is_outermost(region)
                              ? named(track, REGION_SITE, region->construct)
                              : NULL;
    if (!tally)
        return;
    struct fjomp_chain *chain = &thread->running->timing.chain;
    uint64_t wall = elapsed(region->timing.began, fj_load(&track->since, relaxed));
    add(&tally->wall, wall);
    add(&tally->thread_time, wall * region->size);
    add(&track->counter[REGION_SPAN], elapsed(region->timing.span_before, chain->span));
    raise_to(&track->counter[SPAN], chain->span);
    fj_store(&track->counter[OPEN_SPAN], 0, relaxed);
    if (!thread->running->is_explicit)
        chain_settle(chain, track);
}

static void task_created(struct fjomp_thread_record *thread, struct fjomp_task_record *task)
{
    WITH_TRACK;
    if (!task->what.construct)
        return;
    process_is_active();
    count(track, CREATED);
    if (!task->what.undeferred)
        raise_to(&task->region->timing.phases_with_tasks, task->barriers + 1);
}

static void member_begin(struct track *track, struct fjomp_task_record *task)
{
    struct fjomp_region_record *region = task->region;
    if (region->kind == FJOMP_THREAD_REGION)
        task->timing.chain.span = fj_load(&track->counter[SPAN], relaxed);
    if (region->kind != FJOMP_PARALLEL_REGION)
        return;
    struct tally *tally = named(track, REGION_SITE, region->construct);
    fj_store(&track->cutoff, 0, relaxed);
    if (region->timing.members && task->index > 0) {
        region->timing.members[task->index] = track;
        clock_latency(track, tally, elapsed(region->timing.began, fj_load(&track->since, relaxed)),
                      1);
    }
    slice_open(track, MEMBER_SLICE, tally, task);
}

static void task_begin(struct fjomp_thread_record *thread)
{
    WITH_TRACK;
    struct fjomp_task_record *task = thread->running;
    if (!task->is_explicit)
        return member_begin(track, task);
    if (!task->what.construct)
        return;
    struct tally *tally = named(track, TASK_SITE, task->what.construct);
    if (tally)
        add(&tally->count, 1);
    count(track, RAN);
    if (task->outer == task->parent && task->parent->wait == FJOMP_NO_WAIT)
        count(track, AT_ONCE);
    if (task->start.timing.track != track->number) {
        count(track, MOVED);
        /* Without the mark, Perfetto ties the tail to the last slice that began, even if that has
         * ended. */
        arrow_add(track, CREATE_MARK, &task->start.timing);
        arrow_add(track, STEAL_ARROW, &task->start.timing);
    }
    slice_open(track, TASK_SLICE, tally, task);
}

static void task_end(struct fjomp_thread_record *thread)
{
    WITH_TRACK;
    slice_close(track, thread->running);
    if (!thread->running->is_explicit)
        fj_store(&track->cutoff, 0, relaxed);
}

static void wait_begin(struct fjomp_thread_record *thread)
{
    WITH_TRACK;
    struct fjomp_task_record *task = thread->running;
    task->timing.waited = 0;
    if (task->has_returned)
        slice_close(track, task);
    else if (task->wait <= FJOMP_DEPEND_WAIT)
        slice_open(track,
                   fjomp_is_barrier(task->wait)    ? BARRIER_SLICE
                   : task->wait == FJOMP_TASKGROUP ? TASKGROUP_SLICE
                                                   : TASKWAIT_SLICE,
                   NULL, &task->wait);
}

static void wait_end(struct fjomp_thread_record *thread)
{
    WITH_TRACK;
    slice_close(track, &thread->running->wait);
    if (fjomp_is_barrier(thread->running->wait))
        clock_barrier_end(thread);
}

/* Every chunk starts from the chain that its task had before the loop. GCC divides most static
 * loops itself, and those look like any other code. */
static void chunk(struct fjomp_thread_record *thread, FJ_UNUSED uint64_t first, uint64_t iterations)
{
    struct fjomp_task_record *task = thread->running;
    struct fjomp_task_timing *timing = &task->timing;
    if (!timing->in_chunk)
        chain_assign(&timing->before_loop, &timing->chain);
    chain_raise(&timing->longest_chunk, &timing->chain);
    timing->in_chunk = iterations > 0;
    chain_assign(&timing->chain, iterations ? &timing->before_loop : &timing->longest_chunk);
    timing->overlap =
        iterations && timing->grain && !task->sequence ? (iterations - 1) / timing->grain : 0;
}

static void work_begin(struct fjomp_thread_record *thread, const struct fjomp_new_work *work)
{
    if (work->kind != FJOMP_TASKLOOP_WORK)
        thread->running->timing.grain = FJ_MAX(work->chunk, 1);
}

static void work_end(struct fjomp_thread_record *thread, const struct fjomp_work_record *work)
{
    if (work->kind != FJOMP_TASKLOOP_WORK && thread->running->timing.in_chunk)
        chunk(thread, 0, 0);
}

static void forked(struct fjomp_thread_record *thread)
{
    run_at_fork = time_run();
    process_forked(thread);
}

/* The program may have called exit() in a task. */
static void process_end(struct fjomp_thread_record *thread)
{
    if (thread && thread->track && !thread->depth) {
        clock_enter(thread);
        if (thread->running)
            chain_settle(&thread->running->timing.chain, thread->track);
    }
    process_report();
}

const struct fjomp_listener recorder = {
    .thread_begin = attach,
    .enter = enter,
    .leave = leave,
    .scheduler = scheduler,
    .release = release,
    .acquire = acquire,
    .region_begin = region_begin,
    .region_end = region_end,
    .task_created = task_created,
    .task_begin = task_begin,
    .task_end = task_end,
    .wait_begin = wait_begin,
    .wait_end = wait_end,
    .work_begin = work_begin,
    .work_end = work_end,
    .chunk = chunk,
    .forked = forked,
    .process_end = process_end,
};
