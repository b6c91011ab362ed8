/* The functions that a tool looks up. They take no lock and allocate nothing, so a signal handler
 * may call them. Each record that they reach is held by the one before. */
#include "libfj/os/cpus.h"
#include "omp/observe/notify.h"
#include "omp/ompt/tool.h"
#include "omp/settings/places.h"
#include "omp/team.h"

#include <sched.h>
#include <string.h>

enum { AVAILABLE = 2 };

static unsigned cpus_at_start;

static struct fjomp_thread_record *own_thread(void)
{
    struct fjomp_thread_record *thread = fjomp_thread_record();
    return thread && thread->has_begun && !fj_load(&fjomp_tool_has_declined, relaxed) ? thread
                                                                                      : NULL;
}

/* NULL too for a worker whose region has ended. */
static struct fjomp_task_record *running_task(void)
{
    const struct fjomp_thread_record *thread = own_thread();
    struct fjomp_task_record *task = thread ? thread->running : NULL;
    return task && !thread->depth && fj_load(&task->region->has_ended, relaxed) ? NULL : task;
}

static ompt_set_result_t promise_for(ompt_callbacks_t event)
{
    switch (event) {
    /* Nothing is offloaded. */
    case ompt_callback_device_initialize ... ompt_callback_device_unload:
    case ompt_callback_target ... ompt_callback_target_submit:
    case ompt_callback_target_map:
    case ompt_callback_target_emi ... ompt_callback_target_map_emi:
        return ompt_set_impossible;
    /* GCC compiles some or all of these constructs without calling the runtime. */
    case ompt_callback_work:
    case ompt_callback_masked:
    case ompt_callback_reduction:
        return ompt_set_sometimes_paired;
    case ompt_callback_dispatch:
    case ompt_callback_flush:
        return ompt_set_sometimes;
    default:
        return event > 0 && (unsigned)event < FJOMP_CALLBACKS ? ompt_set_always : ompt_set_error;
    }
}

static ompt_set_result_t set_callback(ompt_callbacks_t event, ompt_callback_t callback)
{
    ompt_set_result_t promise = promise_for(event);
    if (promise != ompt_set_error)
        fj_store(&fjomp_callbacks[event], callback, release);
    return promise;
}

static int get_callback(ompt_callbacks_t event, ompt_callback_t *callback)
{
    *callback =
        promise_for(event) == ompt_set_error ? NULL : fj_load(&fjomp_callbacks[event], acquire);
    return *callback != NULL;
}

/* clang-format off */
#define STATE(name) {ompt_state_##name, "ompt_state_" #name}
/* clang-format on */

static int enumerate_states(int current, int *next, const char **name)
{
    static const struct {
        int state;
        const char *name;
    } states[] = {
        STATE(undefined),
        STATE(work_serial),
        STATE(work_parallel),
        STATE(wait_barrier_implicit_parallel),
        STATE(wait_barrier_implicit_workshare),
        STATE(wait_barrier_explicit),
        STATE(wait_barrier_implementation),
        STATE(wait_taskwait),
        STATE(wait_taskgroup),
        STATE(wait_lock),
        STATE(wait_critical),
        STATE(wait_atomic),
        STATE(wait_ordered),
        STATE(idle),
        STATE(overhead),
    };
    for (size_t i = 1; i < FJ_LENGTH(states); i++)
        if (states[i - 1].state == current) {
            *next = states[i].state;
            *name = states[i].name;
            return 1;
        }
    return 0;
}

static int enumerate_mutex_impls(int current, int *next, const char **name)
{
    if (current != ompt_mutex_impl_none)
        return 0;
    *next = FJOMP_MUTEX_IMPL;
    *name = "spin, then sleep";
    return 1;
}

static ompt_data_t *get_thread_data(void)
{
    return own_thread() ? &own_thread()->tool_data : NULL;
}

static int get_state(ompt_wait_id_t *id)
{
    static const int in_wait[] = {
        [FJOMP_BARRIER] = ompt_state_wait_barrier_implementation,
        [FJOMP_EXPLICIT_BARRIER] = ompt_state_wait_barrier_explicit,
        [FJOMP_WORKSHARE_BARRIER] = ompt_state_wait_barrier_implicit_workshare,
        [FJOMP_RUNTIME_BARRIER] = ompt_state_wait_barrier_implementation,
        [FJOMP_REGION_BARRIER] = ompt_state_wait_barrier_implicit_parallel,
        [FJOMP_TASKWAIT] = ompt_state_wait_taskwait,
        [FJOMP_TASKGROUP] = ompt_state_wait_taskgroup,
        [FJOMP_DEPEND_WAIT] = ompt_state_wait_taskwait,
        [FJOMP_TASKYIELD] = ompt_state_overhead,
        [FJOMP_THROTTLE] = ompt_state_overhead,
        [FJOMP_DOACROSS] = ompt_state_wait_ordered,
        [FJOMP_COMBINING] = ompt_state_wait_barrier_implementation,
    };
    const struct fjomp_thread_record *thread = own_thread();
    const struct fjomp_task_record *task = running_task();
    enum fjomp_mutex mutex = thread ? thread->requested_kind : 0;
    if (id)
        *id = mutex ? (uintptr_t)thread->requested_lock : ompt_wait_id_none;
    if (!task) /* to OpenMP, any other thread of the program is an initial one */
        return thread && thread->is_ours ? ompt_state_idle : ompt_state_work_serial;
    if (mutex)
        return mutex < FJOMP_CRITICAL ? ompt_state_wait_lock
                                      : ompt_state_wait_critical + (int)(mutex - FJOMP_CRITICAL);
    if (task->wait != FJOMP_NO_WAIT)
        return in_wait[task->wait];
    if (task->is_in_region || thread->next_size)
        return ompt_state_overhead;
    return task->region->depth ? ompt_state_work_parallel : ompt_state_work_serial;
}

#define GIVE(pointer, value) ((pointer) ? (void)(*(pointer) = (value)) : (void)0)

static int get_parallel_info(int level, ompt_data_t **data, int *size)
{
    const struct fjomp_task_record *task = level >= 0 ? running_task() : NULL;
    for (; task && level > 0; level--)
        task = task->region->encountering;
    if (!task)
        return 0;
    GIVE(data, &task->region->tool_data);
    GIVE(size, (int)task->region->size);
    return AVAILABLE;
}

/* As the frames on the stack go, an explicit task's ancestor is the task that it interrupted. */
static int get_task_info(int level, int *flags, ompt_data_t **data, ompt_frame_t **frame,
                         ompt_data_t **region_data, int *number)
{
    struct fjomp_task_record *task = level >= 0 ? running_task() : NULL;
    for (; task && level > 0; level--)
        task = task->is_explicit ? task->outer : task->region->encountering;
    GIVE(data, task ? &task->tool_data : NULL);
    GIVE(frame, task ? &task->frame : NULL);
    GIVE(region_data, task ? &task->region->tool_data : NULL);
    if (!task)
        return 0;
    bool in_team = fjomp_tool_sees_team(task->region);
    bool is_serialized = in_team && !task->is_explicit && task->region->size == 1;
    GIVE(flags, fjomp_tool_task_flags(task) | (is_serialized ? ompt_task_undeferred : 0));
    GIVE(number, in_team ? (int)task->index : 0);
    return AVAILABLE;
}

/* The result says whether another block follows, and a task has only one. */
static int get_task_memory(void **address, size_t *size, int block)
{
    const struct fjomp_task_record *task = block == 0 ? running_task() : NULL;
    *size = task ? task->what.size : 0;
    *address = *size ? task->what.data : NULL;
    return 0;
}

static int get_num_procs(void)
{
    return (int)cpus_at_start;
}

static int get_num_places(void)
{
    return (int)fjomp_places()->list.count;
}

static int get_place_proc_ids(int place, int size, int *ids)
{
    int count = 0;
    if (place < 0 || place >= get_num_places())
        return 0;
    for (FJ_EACH_CPU(cpu, fjomp_places()->list.items[place])) {
        if (count < size)
            ids[count] = (int)cpu;
        count++;
    }
    return count;
}

static struct fjomp_placement own_placement(void)
{
    const struct fjomp_member *member = fjomp_member_if_any();
    if (!member || !get_num_places())
        return (struct fjomp_placement){.place = -1};
    return member->placement.place < 0 ? fjomp_initial_placement() : member->placement;
}

static int get_place_num(void)
{
    return own_placement().place;
}

static int get_partition_place_nums(int size, int *places)
{
    struct fjomp_placement placement = own_placement();
    for (int i = 0; i < size && i < (int)placement.count; i++)
        places[i] = (int)placement.first + i;
    return (int)placement.count;
}

static int get_proc_id(void)
{
    return own_thread() ? sched_getcpu() : -1;
}

static int get_target_info(FJ_UNUSED uint64_t *device, FJ_UNUSED ompt_id_t *target,
                           FJ_UNUSED ompt_id_t *operation)
{
    return 0;
}

static int get_num_devices(void)
{
    return 0;
}

/* A thread takes numbers in blocks, as tools ask for one with each task. */
static uint64_t get_unique_id(void)
{
    enum { BLOCK = 1 << 16 };
    static _Atomic uint64_t blocks = 1;
    struct fjomp_thread_record *thread = fjomp_thread_record();
    uint64_t id = thread ? fj_load(&thread->last_id, relaxed) : 0, next;
    do
        next = id % BLOCK == 0 ? fj_add(&blocks, 1, relaxed) * BLOCK + 1 : id + 1;
    while (thread && !fj_cas(&thread->last_id, &id, next, relaxed, relaxed));
    return next;
}

/* clang-format off */
#define FUNCTION(name) {"ompt_" #name, (ompt_interface_fn_t)(name)}
/* clang-format on */

ompt_interface_fn_t fjomp_tool_lookup(const char *name)
{
    static const struct {
        const char *name;
        ompt_interface_fn_t function;
    } functions[] = {
        FUNCTION(set_callback),
        FUNCTION(get_callback),
        FUNCTION(enumerate_states),
        FUNCTION(enumerate_mutex_impls),
        FUNCTION(get_thread_data),
        FUNCTION(get_state),
        FUNCTION(get_parallel_info),
        FUNCTION(get_task_info),
        FUNCTION(get_task_memory),
        FUNCTION(get_num_procs),
        FUNCTION(get_num_places),
        FUNCTION(get_place_proc_ids),
        FUNCTION(get_place_num),
        FUNCTION(get_partition_place_nums),
        FUNCTION(get_proc_id),
        FUNCTION(get_target_info),
        FUNCTION(get_num_devices),
        FUNCTION(get_unique_id),
        {"ompt_finalize_tool", fjomp_tool_finalize},
    };
    if (!cpus_at_start)
        cpus_at_start =
            fjomp_places()->list.count ? fjomp_places()->cpus_in_mask : fj_cpus_in_mask();
    for (size_t i = 0; i < FJ_LENGTH(functions); i++)
        if (strcmp(functions[i].name, name) == 0)
            return functions[i].function;
    return NULL;
}
