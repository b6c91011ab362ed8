/* The records' lifetimes, and the events of regions and their implicit tasks. */
#include "libfj/base/fail.h"
#include "omp/observe/notify.h"

struct fjomp_task_record *fjomp_record_new(struct fjomp_region_record *region)
{
    struct fjomp_task_record *task = fj_allocate(sizeof *task);
    *task = (struct fjomp_task_record){
        .references = 1,
        .unfinished = 1,
        .region = region,
        .wait = FJOMP_NO_WAIT,
        .frame = {.exit_frame_flags = ompt_frame_runtime | ompt_frame_cfa,
                  .enter_frame_flags = ompt_frame_runtime | ompt_frame_cfa},
    };
    return task;
}

struct fjomp_task_record *fjomp_record_hold(struct fjomp_task_record *task)
{
    if (task)
        fj_add(&task->references, 1, relaxed);
    return task;
}

static void drop_region(struct fjomp_region_record *region)
{
    if (fj_sub(&region->references, 1, acq_rel) != 1)
        return;
    fjomp_record_drop(region->encountering);
    fjomp_sequences_free(region);
    fjomp_point_destroy(&region->start);
    fjomp_point_destroy(&region->phases[0]);
    fjomp_point_destroy(&region->phases[1]);
    fjomp_chain_drop(&region->timing.thread_chain);
    free(region->timing.members);
    free(region);
}

void fjomp_record_drop(struct fjomp_task_record *task)
{
    while (task && fj_sub(&task->references, 1, acq_rel) == 1) {
        struct fjomp_task_record *outer = task->outer;
        if (!task->is_explicit)
            drop_region(task->region);
        fjomp_point_destroy(&task->start);
        fjomp_point_destroy(&task->children);
        fjomp_chain_drop(&task->timing.chain);
        fjomp_chain_drop(&task->timing.before_loop);
        fjomp_chain_drop(&task->timing.longest_chunk);
        free(task);
        task = outer;
    }
}

/* The fences order these for a tool's signal handler, which may walk the records at any time. */
void fjomp_record_push(struct fjomp_thread_record *thread, struct fjomp_task_record *task)
{
    task->outer = fjomp_record_hold(thread->running);
    if (task->outer) {
        task->outer->call = thread->call;
        /* If no function of the runtime calls the body, the program does, from here. */
        task->frame.exit_frame.ptr = thread->call.frame;
        thread->call = (struct fjomp_call){0};
    }
    atomic_signal_fence(memory_order_seq_cst);
    thread->running = task;
}

void fjomp_record_pop(struct fjomp_thread_record *thread)
{
    struct fjomp_task_record *task = thread->running;
    fjomp_accesses_forget(task);
    thread->running = task->outer;
    atomic_signal_fence(memory_order_seq_cst);
    thread->call = task->outer ? task->outer->call : (struct fjomp_call){0};
}

/* A worker does not see its region end, so its part ends only when it next does something else. */
static void end_member(struct fjomp_thread_record *thread)
{
    struct fjomp_task_record *task = thread->running;
    if (!task || task->wait != FJOMP_REGION_BARRIER)
        return;
    thread->call = (struct fjomp_call){task->index ? NULL : task->region->return_address, NULL};
    FJOMP_NOTIFY(wait_end, thread);
    FJOMP_NOTIFY(task_end, thread);
    fjomp_record_pop(thread);
    fjomp_record_drop(task);
}

void fjomp_thread_record_end(struct fjomp_thread_record *thread)
{
    end_member(thread);
    if (thread->has_begun)
        FJOMP_NOTIFY(thread_end, thread);
    thread->has_begun = false;
}

void fjomp_on_threads_requested(unsigned count)
{
    FJOMP_RECEIVE(thread, true);
    thread->next_size = count;
}

void fjomp_on_next_construct(const void *construct)
{
    struct fjomp_thread_record *thread = fjomp_thread_record();
    if (thread)
        thread->next_construct = construct;
}

void fjomp_on_next_league(unsigned teams)
{
    FJOMP_RECEIVE(thread, true);
    thread->next_teams = teams;
}

void fjomp_on_region_begin(void **slot, const struct fjomp_new_region *begun)
{
    bool is_thread = begun->kind == FJOMP_THREAD_REGION;
    *slot = NULL;
    FJOMP_RECEIVE(thread, !is_thread);
    struct fjomp_region_record *region = *slot = fj_allocate_lines(sizeof *region);
    *region = (struct fjomp_region_record){
        .references = !is_thread, /* that kind has no end of its own */
        .kind = begun->kind,
        .size = begun->size,
        .requested = begun->size,
        .is_serial = begun->is_serial,
    };
    if (is_thread)
        return;
    region->construct = thread->next_construct ?: begun->construct;
    region->return_address = thread->call.address;
    region->requested = thread->next_teams ?: FJ_MAX(thread->next_size, begun->size);
    region->is_league = thread->next_teams || begun->kind == FJOMP_LEAGUE_REGION;
    region->encountering = fjomp_record_hold(thread->running);
    region->depth = thread->running->region->depth + (begun->kind == FJOMP_PARALLEL_REGION);
    thread->next_construct = NULL;
    thread->next_size = thread->next_teams = 0;
    thread->running->is_in_region = true;
    FJOMP_NOTIFY(region_begin, thread, region);
    fjomp_point_release(thread, &region->start);
}

void fjomp_on_region_end(void *slot)
{
    struct fjomp_region_record *region = slot;
    if (!region)
        return;
    FJOMP_RECEIVE(thread, true);
    fj_store(&region->has_ended, true, relaxed);
    if (thread->running != region->encountering) {
        fjomp_point_acquire(thread, fjomp_phase_of(thread->running));
        end_member(thread);
    }
    fjomp_point_acquire(thread, &region->phases[0]);
    fjomp_point_acquire(thread, &region->phases[1]);
    FJOMP_NOTIFY(region_end, thread, region);
    thread->running->is_in_region = false;
    drop_region(region);
}

void fjomp_on_member_begin(void *region_slot, unsigned index)
{
    struct fjomp_region_record *region = region_slot;
    if (!region)
        return;
    FJOMP_RECEIVE(thread, false);
    end_member(thread);
    if (!thread->has_begun) {
        thread->has_begun = true;
        FJOMP_NOTIFY(thread_begin, thread);
    }
    fj_add(&region->references, 1, relaxed);
    struct fjomp_task_record *task = fjomp_record_new(region);
    task->index = index;
    task->what.construct = region->construct;
    fjomp_record_push(thread, task);
    fjomp_point_acquire(thread, &region->start);
    FJOMP_NOTIFY(task_begin, thread);
}

void fjomp_on_member_end(void)
{
    FJOMP_RECEIVE(thread, false);
    struct fjomp_task_record *task = thread->running;
    if (!task || task->has_returned)
        return;
    fjomp_work_close(thread);
    thread->next_barrier = FJOMP_BARRIER;
    task->frame.exit_frame.ptr = task->frame.enter_frame.ptr = NULL;
    thread->call = (struct fjomp_call){task->index ? NULL : task->region->return_address, NULL};
    task->has_returned = true;
    task->wait = FJOMP_REGION_BARRIER;
    FJOMP_NOTIFY(wait_begin, thread);
    fjomp_point_release(thread, fjomp_phase_of(task));
}
