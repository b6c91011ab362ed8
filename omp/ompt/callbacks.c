/* The listener that turns events into a tool's callbacks. */
#include "libfj/base/fail.h"
#include "omp/ompt/tool.h"

#define CALL_AS(event, type, ...)                                                             \
    do {                                                                                      \
        ompt_callback_t callback = fj_load(&fjomp_callbacks[ompt_callback_##event], acquire); \
        if (callback)                                                                         \
            ((ompt_callback_##type##_t)callback)(__VA_ARGS__);                                \
    } while (0)

#define CALL(event, ...) CALL_AS(event, event, __VA_ARGS__)

/* The running task's region and itself, as most callbacks take them. */
#define WHERE &thread->running->region->tool_data, &thread->running->tool_data

_Static_assert((int)FJOMP_LOCK == ompt_mutex_lock && (int)FJOMP_ORDERED == ompt_mutex_ordered,
               "the kinds of mutex are OMPT's");

static ompt_scope_endpoint_t endpoint(bool begins)
{
    return begins ? ompt_scope_begin : ompt_scope_end;
}

bool fjomp_tool_sees_team(const struct fjomp_region_record *region)
{
    if (region->kind == FJOMP_TARGET_REGION)
        return region->encountering->region->is_league;
    return region->kind == FJOMP_PARALLEL_REGION && !region->is_league;
}

int fjomp_tool_task_flags(const struct fjomp_task_record *task)
{
    const struct fjomp_new_task *what = &task->what;
    if (!task->is_explicit)
        return fjomp_tool_sees_team(task->region) ? ompt_task_implicit : ompt_task_initial;
    if (!task->region)
        return ompt_task_taskwait | ompt_task_undeferred | ompt_task_mergeable;
    return (what->target ? ompt_task_target : ompt_task_explicit) |
           (what->undeferred || what->serialized ? ompt_task_undeferred : 0) |
           (what->untied ? ompt_task_untied : 0) | (what->final ? ompt_task_final : 0) |
           (what->mergeable ? ompt_task_mergeable : 0);
}

static void enter(struct fjomp_thread_record *thread)
{
    struct fjomp_task_record *task = thread->running;
    if (task && !task->has_returned && !task->frame.enter_frame.ptr)
        task->frame.enter_frame.ptr = thread->call.frame;
}

/* Unless the task is held up, it is about to return to the program. */
static void leave(struct fjomp_thread_record *thread)
{
    struct fjomp_task_record *task = thread->running;
    if (task && task->wait == FJOMP_NO_WAIT && !task->is_in_region && !thread->requested_kind &&
        !thread->next_size)
        task->frame.enter_frame.ptr = NULL;
}

static void thread_begin(struct fjomp_thread_record *thread)
{
    CALL(thread_begin,
         thread->is_ours && !fj_self->cpu_share ? ompt_thread_worker : ompt_thread_initial,
         &thread->tool_data);
}

static void thread_end(struct fjomp_thread_record *thread)
{
    CALL(thread_end, &thread->tool_data);
}

static int region_flags(const struct fjomp_region_record *region)
{
    return (int)((region->is_league ? ompt_parallel_league : ompt_parallel_team) |
                 ompt_parallel_invoker_runtime);
}

static void region_begin(struct fjomp_thread_record *thread, struct fjomp_region_record *region)
{
    if (region->is_league || fjomp_tool_sees_team(region))
        CALL(parallel_begin, &thread->running->tool_data, &thread->running->frame,
             &region->tool_data, region->requested, region_flags(region), region->return_address);
}

static void region_end(struct fjomp_thread_record *thread, struct fjomp_region_record *region)
{
    if (region->is_league || fjomp_tool_sees_team(region))
        CALL(parallel_end, &region->tool_data, &thread->running->tool_data, region_flags(region),
             region->return_address);
}

static ompt_dependence_type_t type_of(const struct fjomp_dependence *dependence)
{
    if (dependence->is_mutex)
        return ompt_dependence_type_mutexinoutset;
    switch (dependence->kind) {
    case FJ_READ:
        return ompt_dependence_type_in;
    case FJ_SET_WRITE:
        return ompt_dependence_type_inoutset;
    case FJ_WRITE_ALL:
        return ompt_dependence_type_out_all_memory;
    default: /* compilers do not tell `out` from it */
        return ompt_dependence_type_inout;
    }
}

static void task_created(struct fjomp_thread_record *thread, struct fjomp_task_record *task)
{
    size_t count = task->what.dependence_count;
    CALL(task_create, &thread->running->tool_data, &thread->running->frame, &task->tool_data,
         fjomp_tool_task_flags(task), count > 0, thread->call.address);
    if (!count || !fj_load(&fjomp_callbacks[ompt_callback_dependences], relaxed))
        return;
    ompt_dependence_t *list = fj_reallocate(NULL, count, sizeof *list);
    for (size_t i = 0; i < count; i++) {
        const struct fjomp_dependence *dependence = &task->what.dependences[i];
        list[i] = (ompt_dependence_t){{.ptr = (void *)dependence->address}, type_of(dependence)};
    }
    CALL(dependences, &task->tool_data, list, (int)count);
    free(list);
}

static void predecessor(FJ_UNUSED struct fjomp_thread_record *thread,
                        struct fjomp_task_record *earlier, struct fjomp_task_record *task)
{
    CALL(task_dependence, &earlier->tool_data, &task->tool_data);
}

/* An initial task has the index 1, unless it is a team of a league. */
static void implicit_task(struct fjomp_task_record *task, bool begins)
{
    struct fjomp_region_record *region = task->region;
    bool is_parallel = fjomp_tool_sees_team(region);
    CALL(implicit_task, endpoint(begins), begins || !is_parallel ? &region->tool_data : NULL,
         &task->tool_data, begins || is_parallel ? region->size : 0,
         is_parallel || region->is_league ? task->index : 1, fjomp_tool_task_flags(task));
}

static void dispatch(struct fjomp_thread_record *thread, ompt_dispatch_t kind, uint64_t first,
                     uint64_t count)
{
    ompt_dispatch_chunk_t chunk = {first, count};
    CALL(dispatch, WHERE, kind, (ompt_data_t){.ptr = &chunk});
}

static void task_begin(struct fjomp_thread_record *thread)
{
    struct fjomp_task_record *task = thread->running;
    if (!task->is_explicit)
        return implicit_task(task, true);
    CALL(task_schedule, &task->outer->tool_data,
         task->outer->wait == FJOMP_TASKYIELD ? ompt_task_yield : ompt_task_switch,
         &task->tool_data);
    if (task->what.iterations)
        dispatch(thread, ompt_dispatch_taskloop_chunk, task->what.first, task->what.iterations);
}

static void task_end(struct fjomp_thread_record *thread)
{
    struct fjomp_task_record *task = thread->running;
    if (!task->is_explicit)
        return implicit_task(task, false);
    ompt_task_status_t status = task->is_cancelled ? ompt_task_cancel : ompt_task_complete;
    CALL(task_schedule, &task->tool_data,
         fj_load(&task->unfinished, relaxed) > 1 ? ompt_task_detach : status,
         &task->outer->tool_data);
}

static void task_discarded(struct fjomp_thread_record *thread)
{
    struct fjomp_task_record *task = thread->running;
    CALL(cancel, &task->tool_data,
         ompt_cancel_discarded_task | (task->group ? ompt_cancel_taskgroup : ompt_cancel_parallel),
         NULL);
}

static void event_fulfilled(FJ_UNUSED struct fjomp_thread_record *thread,
                            struct fjomp_task_record *task)
{
    CALL(task_schedule, &task->tool_data,
         task->has_returned ? ompt_task_late_fulfill : ompt_task_early_fulfill, NULL);
}

static void group_begin(struct fjomp_thread_record *thread)
{
    CALL(sync_region, ompt_sync_region_taskgroup, ompt_scope_begin, WHERE, thread->call.address);
}

/* 0 if OMPT has no such region. */
static ompt_sync_region_t sync_kind(const struct fjomp_task_record *task)
{
    static const ompt_sync_region_t kinds[FJOMP_NO_WAIT] = {
        [FJOMP_BARRIER] = ompt_sync_region_barrier_implementation,
        [FJOMP_EXPLICIT_BARRIER] = ompt_sync_region_barrier_explicit,
        [FJOMP_WORKSHARE_BARRIER] = ompt_sync_region_barrier_implicit_workshare,
        [FJOMP_RUNTIME_BARRIER] = ompt_sync_region_barrier_implementation,
        [FJOMP_REGION_BARRIER] = ompt_sync_region_barrier_implicit_parallel,
        [FJOMP_TASKWAIT] = ompt_sync_region_taskwait,
        [FJOMP_TASKGROUP] = ompt_sync_region_taskgroup,
    };
    if (task->has_returned && task->region->kind != FJOMP_PARALLEL_REGION)
        return 0;
    return task->has_returned && task->region->is_league ? ompt_sync_region_barrier_teams
                                                         : kinds[task->wait];
}

static void wait_begin(struct fjomp_thread_record *thread)
{
    ompt_sync_region_t kind = sync_kind(thread->running);
    if (kind && kind != ompt_sync_region_taskgroup)
        CALL(sync_region, kind, ompt_scope_begin, WHERE, thread->call.address);
    if (kind)
        CALL_AS(sync_region_wait, sync_region, kind, ompt_scope_begin, WHERE, thread->call.address);
}

static void wait_end(struct fjomp_thread_record *thread)
{
    struct fjomp_task_record *task = thread->running;
    ompt_sync_region_t kind = sync_kind(task);
    ompt_data_t *region = task->has_returned ? NULL : &task->region->tool_data;
    if (task->awaited)
        CALL(task_schedule, &task->awaited->tool_data, ompt_taskwait_complete, NULL);
    if (kind) {
        CALL_AS(sync_region_wait, sync_region, kind, ompt_scope_end, region, &task->tool_data,
                thread->call.address);
        CALL(sync_region, kind, ompt_scope_end, region, &task->tool_data, thread->call.address);
    }
}

static void work(struct fjomp_thread_record *thread, enum fjomp_work kind, bool begins,
                 uint64_t count)
{
    static const ompt_work_t kinds[] = {
        [FJOMP_STATIC_WORK] = ompt_work_loop_static,
        [FJOMP_DYNAMIC_WORK] = ompt_work_loop_dynamic,
        [FJOMP_GUIDED_WORK] = ompt_work_loop_guided,
        [FJOMP_SECTIONS_WORK] = ompt_work_sections,
        [FJOMP_SINGLE_WORK] = ompt_work_single_executor,
        [FJOMP_SKIPPED_SINGLE_WORK] = ompt_work_single_other,
        [FJOMP_SCOPE_WORK] = ompt_work_scope,
        [FJOMP_DISTRIBUTE_WORK] = ompt_work_distribute,
        [FJOMP_TASKLOOP_WORK] = ompt_work_taskloop,
    };
    CALL(work, kinds[kind], endpoint(begins), WHERE, count, thread->call.address);
}

static void work_begin(struct fjomp_thread_record *thread, const struct fjomp_new_work *begun)
{
    work(thread, begun->kind, true, begun->count);
}

static void work_end(struct fjomp_thread_record *thread, const struct fjomp_work_record *ended)
{
    work(thread, ended->kind, false, ended->count);
}

static void chunk(struct fjomp_thread_record *thread, uint64_t first, uint64_t count)
{
    const struct fjomp_work_record *open = &thread->running->work;
    if (count && open->kind == FJOMP_SECTIONS_WORK)
        CALL(dispatch, WHERE, ompt_dispatch_section,
             (ompt_data_t){.ptr = (void *)open->return_address});
    else if (count)
        dispatch(thread,
                 open->kind == FJOMP_DISTRIBUTE_WORK ? ompt_dispatch_distribute_chunk
                                                     : ompt_dispatch_ws_loop_chunk,
                 first, count);
}

static void doacross(struct fjomp_thread_record *thread, bool is_source, const uint64_t *iteration,
                     unsigned depth)
{
    ompt_dependence_t list[FJ_MAX(depth, 1)];
    for (unsigned i = 0; i < depth; i++)
        list[i] = (ompt_dependence_t){
            {iteration[i]}, is_source ? ompt_dependence_type_source : ompt_dependence_type_sink};
    CALL(dependences, &thread->running->tool_data, list, (int)depth);
}

static void lock(struct fjomp_thread_record *thread, enum fjomp_lock_step step,
                 enum fjomp_mutex mutex, const void *variable, unsigned hint)
{
    ompt_mutex_t kind = (ompt_mutex_t)mutex;
    ompt_wait_id_t id = (uintptr_t)variable;
    const void *caller = thread->call.address;
    if (step == FJOMP_LOCK_INIT)
        CALL_AS(lock_init, mutex_acquire, kind, hint, FJOMP_MUTEX_IMPL, id, caller);
    if (step == FJOMP_LOCK_DESTROY)
        CALL_AS(lock_destroy, mutex, kind, id, caller);
    if (step == FJOMP_LOCK_REQUEST || step == FJOMP_LOCK_NESTED)
        CALL(mutex_acquire, kind, hint, FJOMP_MUTEX_IMPL, id, caller);
    if (step == FJOMP_LOCK_ACQUIRED)
        CALL_AS(mutex_acquired, mutex, kind, id, caller);
    if (step == FJOMP_LOCK_NESTED || step == FJOMP_LOCK_UNNESTED)
        CALL(nest_lock, endpoint(step == FJOMP_LOCK_NESTED), id, caller);
    if (step == FJOMP_LOCK_RELEASE)
        CALL_AS(mutex_released, mutex, kind, id, caller);
}

/* The compilers' bits for loops and sections are the other way round. */
static void cancel(struct fjomp_thread_record *thread, int construct, bool activates)
{
    int kind = construct == 2   ? ompt_cancel_loop
               : construct == 4 ? ompt_cancel_sections
                                : construct;
    CALL(cancel, &thread->running->tool_data,
         kind | (activates ? ompt_cancel_activated : ompt_cancel_detected), thread->call.address);
}

static void masked(struct fjomp_thread_record *thread, bool begins)
{
    CALL(masked, endpoint(begins), WHERE, thread->call.address);
}

static void reduction(struct fjomp_thread_record *thread, bool begins)
{
    CALL_AS(reduction, sync_region, ompt_sync_region_reduction, endpoint(begins), WHERE,
            thread->call.address);
}

static void flush(struct fjomp_thread_record *thread)
{
    CALL(flush, &thread->tool_data, thread->call.address);
}

static void error(struct fjomp_thread_record *thread, bool fatal, const char *message,
                  size_t length)
{
    CALL(error, fatal ? ompt_fatal : ompt_warning, message, length, thread->call.address);
}

const struct fjomp_listener fjomp_tool_listener = {
    .enter = enter,
    .leave = leave,
    .thread_begin = thread_begin,
    .thread_end = thread_end,
    .region_begin = region_begin,
    .region_end = region_end,
    .task_created = task_created,
    .predecessor = predecessor,
    .task_begin = task_begin,
    .task_end = task_end,
    .task_discarded = task_discarded,
    .event_fulfilled = event_fulfilled,
    .group_begin = group_begin,
    .wait_begin = wait_begin,
    .wait_end = wait_end,
    .work_begin = work_begin,
    .work_end = work_end,
    .chunk = chunk,
    .doacross = doacross,
    .lock = lock,
    .cancel = cancel,
    .masked = masked,
    .reduction = reduction,
    .flush = flush,
    .error = error,
};
