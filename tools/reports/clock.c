/* Where each thread's time goes. Every event ends one stretch of it, and begins another whose use
 * follows from the records. The time within events is the measuring's own. */
#include "tools/reports/recorder.h"

enum { PREEMPTION_CHECK_NS = 200000 }; /* a check takes a few microseconds */

struct activity {
    enum use use;
    uint64_t site;
};

static bool is_timed(void)
{
    return wanted.profile || wanted.trace_path;
}

static bool is_in_pool(const struct slice *slice)
{
    return slice && (slice->kind == POOL_SLICE || slice->kind == POOL_TASK_SLICE);
}

static uint64_t site_of(const struct fjomp_task_record *task)
{
    if (task->is_explicit)
        return key_of(TASK_SITE, task->what.construct);
    const struct fjomp_region_record *region = task->region;
    while (region->depth && region->kind != FJOMP_PARALLEL_REGION)
        region = region->encountering->region;
    return region->depth ? key_of(REGION_SITE, region->construct) : key_of(SERIAL_SITE, NULL);
}

static uint64_t call_site(const struct fjomp_thread_record *thread, enum site_kind kind)
{
    return thread->call.address && !thread->running->has_returned
               ? key_of(kind, thread->call.address)
               : site_of(thread->running);
}

/* Where there are tasks, they could have evened out the threads. */
static enum use use_of_barrier(const struct fjomp_task_record *task)
{
    return fj_load(&task->region->timing.phases_with_tasks, relaxed) > task->barriers ? NO_TASKS
                                                                                      : IMBALANCE;
}

static struct activity activity_in_wait(const struct fjomp_thread_record *thread)
{
    const struct fjomp_task_record *task = thread->running;
    enum use use = thread->track->is_idle ? NO_TASKS : RUNTIME;
    if (task->has_returned &&
        (task->region->kind != FJOMP_PARALLEL_REGION || fj_load(&task->region->has_ended, relaxed)))
        return (struct activity){NO_REGION, site_of(task)};
    if (fjomp_is_barrier(task->wait))
        return (struct activity){use_of_barrier(task) == IMBALANCE ? IMBALANCE : use,
                                 call_site(thread, BARRIER_SITE)};
    if (task->wait == FJOMP_COMBINING)
        return (struct activity){use_of_barrier(task), call_site(thread, BARRIER_SITE)};
    if (task->wait == FJOMP_DOACROSS)
        return (struct activity){LOCKS, call_site(thread, ORDERED_SITE)};
    if (task->wait == FJOMP_THROTTLE)
        return (struct activity){thread->track->is_idle ? THROTTLING : RUNTIME,
                                 call_site(thread, CREATION_SITE)};
    return (struct activity){
        use, call_site(thread, task->wait == FJOMP_TASKGROUP ? TASKGROUP_SITE : TASKWAIT_SITE)};
}

static struct activity activity_of(const struct fjomp_thread_record *thread)
{
    struct track *track = thread->track;
    const struct fjomp_task_record *task = thread->running;
    const struct slice *slice = innermost_slice(track);
    track->awaits_pool = false;
    if (thread->requested_kind) {
        enum fjomp_mutex kind = thread->requested_kind;
        return (struct activity){LOCKS,
                                 call_site(thread, kind < FJOMP_CRITICAL
                                                       ? LOCK_SITE
                                                       : CRITICAL_SITE + (kind - FJOMP_CRITICAL))};
    }
    if (is_in_pool(slice)) {
        const struct tally *tally = at(own, slice->tally);
        uint64_t site = tally ? tally->key : key_of(POOL_SITE, NULL);
        if (slice->kind == POOL_TASK_SLICE || slice->owner != thread)
            return (struct activity){track->is_idle ? NO_TASKS : WORK, site};
        track->awaits_pool = true;
        return (struct activity){NO_REGION, site};
    }
    if (!task)
        return (struct activity){thread->is_ours ? NO_REGION : WORK, key_of(SERIAL_SITE, NULL)};
    if (task->wait != FJOMP_NO_WAIT)
        return activity_in_wait(thread);
    if (task->is_in_region || thread->next_size)
        return (struct activity){RUNTIME, site_of(task)};
    /* With no wait of its own, a task is idle only for the turn of an ordered loop. */
    return (struct activity){track->is_idle ? LOCKS : WORK, site_of(task)};
}

/* Returns how much of the time until *NOW the thread spent ready, with no CPU. A preemption can
 * fall between the two readings, so this reads until they agree. */
static uint64_t newly_preempted(struct track *track, uint64_t *now)
{
    if (elapsed(track->preempted_at, *now) <= PREEMPTION_CHECK_NS)
        return 0;
    uint64_t before = track->preempted, latest = time_preempted();
    do {
        track->preempted = latest;
        track->preempted_at = stopwatch();
    } while (track->preempted_at - *now > PREEMPTION_CHECK_NS &&
             (latest = time_preempted()) > track->preempted);
    if (track->preempted_at - *now > PREEMPTION_CHECK_NS)
        *now = track->preempted_at;
    return elapsed(before, track->preempted);
}

/* With enough threads, each would get one grain of a loop. So the grains of a chunk count as equal,
 * and as running together. */
static void count_work(struct track *track, struct fjomp_task_record *task, struct tally *tally,
                       uint64_t ns)
{
    struct fjomp_task_timing *timing = &task->timing;
    struct fjomp_region_record *region = task->region;
    if (region->is_serial)
        chain_raise(&timing->chain, &region->timing.thread_chain);
    chain_extend(&timing->chain, tally->key, region->is_serial ? ns : ns / (timing->overlap + 1));
    if (tally->kind == SERIAL_SITE)
        chain_settle(&timing->chain, track);
    if (region->is_serial)
        chain_assign(&region->timing.thread_chain, &timing->chain);
    raise_to(&tally->longest, timing->work += ns);
    raise_to(&track->counter[SPAN], timing->chain.span);
    if (region->depth)
        add(&track->counter[REGION_WORK], ns);
    if (region->depth && (task->is_explicit || timing->in_chunk))
        add(&track->counter[DIVISIBLE_WORK], ns);
}

static void count_stretch(struct fjomp_thread_record *thread, enum use use, uint64_t *now)
{
    struct track *track = thread->track;
    struct fjomp_task_record *task = thread->running;
    struct tally *tally = at(own, fj_load(&track->tally, relaxed));
    uint64_t preempted = newly_preempted(track, now), ns = open_time(track, *now);
    track->preempted_lately = use == WORK ? 0 : track->preempted_lately + preempted;
    if (track->awaits_pool) {
        use = NO_TASKS;
        ns = FJ_MIN(ns, elapsed(track->pool_clock, pool_clock(0, *now)));
    }
    if (!tally || use >= USES)
        return;
    if (use == IMBALANCE && task)
        use = use_of_barrier(task);
    if (counts_as_busy(use)) {
        preempted = FJ_MIN(preempted, ns);
        add(&tally->time[NO_CPU], preempted);
        ns -= preempted;
    }
    add(&tally->time[use], ns);
    if (task && use == WORK && !is_in_pool(innermost_slice(track)))
        count_work(track, task, tally, ns);
    else if (task && !counts_as_busy(use))
        task->timing.waited += ns;
}

static void advance(struct track *track, enum use use, uint64_t now)
{
    if (use != NO_THREAD)
        add(&track->counter[counts_as_busy(use) ? BUSY : IDLE],
            elapsed(fj_load(&track->since, relaxed), now));
    fj_store(&track->since, now, relaxed);
}

void clock_enter(struct fjomp_thread_record *thread)
{
    struct track *track = thread->track;
    if (!is_timed())
        return;
    enum use use = fj_load(&track->use, relaxed);
    uint64_t now = stopwatch();
    if (wanted.profile)
        count_stretch(thread, use, &now);
    advance(track, use, now);
}

/* Statistics alone need the clock only when the thread turns idle or busy. */
void clock_leave(struct fjomp_thread_record *thread)
{
    struct track *track = thread->track;
    struct activity next = activity_of(thread);
    enum use last = fj_load(&track->use, relaxed);
    if (wanted.profile) {
        struct tally *tally = tally_of(track, next.site);
        uint64_t now = stopwatch();
        if (tally && last != NO_THREAD)
            add(&tally->time[MEASURING], elapsed(fj_load(&track->since, relaxed), now));
        if (track->awaits_pool)
            track->pool_clock = pool_clock(0, now);
        advance(track, last, now);
        fj_store(&track->tally, place_of(own, tally), relaxed);
    } else if (!is_timed() &&
               (last == NO_THREAD || counts_as_busy(last) != counts_as_busy(next.use))) {
        advance(track, last, stopwatch());
    }
    fj_store(&track->use, next.use, relaxed);
}

void clock_latency(struct track *track, struct tally *tally, uint64_t ns, unsigned threads)
{
    uint64_t preempted = FJ_MIN(ns, track->preempted_lately);
    if (tally) {
        add(&tally->time[NO_CPU], preempted * threads);
        add(&tally->time[RUNTIME], (ns - preempted) * threads);
    }
}

/* The wait after the last arrival was the barrier's own cost. Workers do not see a region end, so
 * its primary thread accounts for them. */
void clock_barrier_end(struct fjomp_thread_record *thread)
{
    struct track *track = thread->track;
    const struct fjomp_task_record *task = thread->running;
    const struct fjomp_region_record *region = task->region;
    struct tally *tally = at(own, fj_load(&track->tally, relaxed));
    if (!tally || (task->has_returned && task->index > 0))
        return;
    uint64_t last = task->timing.last_released;
    uint64_t tail = FJ_MIN(elapsed(last, fj_load(&track->since, relaxed)), task->timing.waited);
    _Atomic uint64_t *waiting = &tally->time[use_of_barrier(task)];
    tail = FJ_MIN(tail, fj_load(waiting, relaxed));
    add(waiting, -tail);
    clock_latency(track, tally, tail, task->has_returned ? region->size : 1);
    for (unsigned i = 1; task->has_returned && region->timing.members && i < region->size; i++) {
        struct track *worker = region->timing.members[i];
        enum use expected = IMBALANCE;
        if (worker) {
            fj_store(&worker->cutoff, last, relaxed);
            fj_cas(&worker->use, &expected, use_of_barrier(task), relaxed, relaxed);
        }
    }
}
