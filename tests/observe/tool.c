/* An OMPT tool that aborts unless the callbacks nest, agree with the inquiry functions, and point
 * into the program. A timer's signal makes the inquiries at any moment too. It prints its counts.
 */
#include "omp/ompt/omp-tools.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>

#define EXPECT(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "wrong: %s\n", #condition), abort()))

enum { THREADS, REGIONS, IMPLICIT, TASKS, DEPENDENCES, LOCKS, STILL_OPEN, COUNTS };
enum { SYNC = 100, WAIT = 200, WORK = 300, REGION = 400, TASK };

static atomic_long counts[COUNTS];
static ompt_get_task_info_t get_task_info;
static ompt_get_parallel_info_t get_parallel_info;
static ompt_get_thread_data_t get_thread_data;
static ompt_get_state_t get_state;
static ompt_get_unique_id_t get_unique_id;

static __thread __attribute__((tls_model("initial-exec"))) struct scope {
    uint64_t what, id;
    struct scope *outer;
} * innermost;
static __thread __attribute__((tls_model("initial-exec"))) bool is_worker;

static void scope(ompt_scope_endpoint_t endpoint, uint64_t what, uint64_t id)
{
    struct scope *old = innermost;
    EXPECT(get_thread_data()->value && id);
    counts[STILL_OPEN] += endpoint == ompt_scope_begin ? 1 : -1;
    if (endpoint == ompt_scope_begin) {
        *(innermost = malloc(sizeof *old)) = (struct scope){what, id, old};
    } else {
        EXPECT(old && old->what == what && old->id == id);
        innermost = old->outer;
        free(old);
    }
}

static void expect_running(const ompt_data_t *task)
{
    ompt_data_t *running;
    EXPECT(get_task_info(0, NULL, &running, NULL, NULL, NULL) == 2 && running == task);
}

static void expect_program(const void *address)
{
    Dl_info info;
    EXPECT(!address || (dladdr(address, &info) && !strstr(info.dli_fname, "libfj.so")));
}

static void on_thread_begin(ompt_thread_t type, ompt_data_t *thread)
{
    EXPECT(!thread->value && (type == ompt_thread_initial || type == ompt_thread_worker));
    thread->value = get_unique_id();
    is_worker = type == ompt_thread_worker;
    counts[THREADS]++;
    counts[STILL_OPEN]++;
}

static void on_thread_end(ompt_data_t *thread)
{
    EXPECT(thread == get_thread_data() && !innermost);
    if (is_worker && getenv("TOOL_LINGERS"))
        for (struct timespec left = {0, 5000000}; nanosleep(&left, &left);)
            continue;
    counts[STILL_OPEN]--;
}

static void on_parallel_begin(ompt_data_t *task, const ompt_frame_t *frame, ompt_data_t *region,
                              unsigned size, int flags, const void *address)
{
    EXPECT(size > 0 && flags & (ompt_parallel_team | ompt_parallel_league));
    EXPECT(frame->enter_frame.ptr > __builtin_frame_address(0));
    expect_running(task);
    expect_program(address);
    scope(ompt_scope_begin, REGION, region->value = get_unique_id());
    counts[REGIONS]++;
}

static void on_parallel_end(ompt_data_t *region, ompt_data_t *task, int flags, const void *address)
{
    EXPECT(flags);
    expect_running(task);
    expect_program(address);
    scope(ompt_scope_end, REGION, region->value);
}

static void on_implicit_task(ompt_scope_endpoint_t endpoint, ompt_data_t *region, ompt_data_t *task,
                             unsigned size, unsigned index, int flags)
{
    if (endpoint == ompt_scope_begin) {
        ompt_data_t *told;
        int told_size;
        EXPECT(get_parallel_info(0, &told, &told_size) == 2 && told == region &&
               told_size == (int)size);
        EXPECT(flags & ompt_task_initial || (region->value && index < size));
        task->value = get_unique_id();
        counts[IMPLICIT] += flags == ompt_task_implicit;
    }
    scope(endpoint, TASK, task->value);
}

static void on_task_create(ompt_data_t *parent, const ompt_frame_t *frame, ompt_data_t *task,
                           int flags, int has_dependences, const void *address)
{
    EXPECT(!task->value && frame->enter_frame.ptr &&
           (has_dependences || !(flags & ompt_task_taskwait)));
    expect_running(parent);
    expect_program(address);
    task->value = get_unique_id();
    counts[TASKS] += !(flags & ompt_task_taskwait);
    counts[STILL_OPEN]++;
}

static void on_task_schedule(ompt_data_t *prior, ompt_task_status_t status, ompt_data_t *next)
{
    if (status == ompt_task_switch || status == ompt_task_yield)
        scope(ompt_scope_begin, TASK, next->value);
    else if (next)
        scope(ompt_scope_end, TASK, prior->value);
    counts[STILL_OPEN] -= status == ompt_task_complete || status == ompt_task_cancel ||
                          status == ompt_task_late_fulfill || status == ompt_taskwait_complete;
}

static void on_dependences(ompt_data_t *task, const ompt_dependence_t *list, int count)
{
    EXPECT(task->value && count > 0 && list[count - 1].dependence_type);
    counts[DEPENDENCES] += count;
}

static void on_task_dependence(ompt_data_t *earlier, ompt_data_t *later)
{
    EXPECT(earlier->value && later->value && earlier != later);
}

static void on_sync_region(ompt_sync_region_t kind, ompt_scope_endpoint_t endpoint,
                           ompt_data_t *region, ompt_data_t *task, const void *address)
{
    EXPECT(region || endpoint == ompt_scope_end);
    expect_running(task);
    expect_program(address);
    scope(endpoint, SYNC + kind, task->value);
}

static void on_sync_region_wait(ompt_sync_region_t kind, ompt_scope_endpoint_t endpoint,
                                ompt_data_t *region, ompt_data_t *task, const void *address)
{
    EXPECT(region || endpoint == ompt_scope_end);
    EXPECT(kind != ompt_sync_region_taskwait || get_state(NULL) == ompt_state_wait_taskwait);
    expect_program(address);
    scope(endpoint, WAIT + kind, task->value);
}

static void on_work(ompt_work_t kind, ompt_scope_endpoint_t endpoint, ompt_data_t *region,
                    ompt_data_t *task, uint64_t count, const void *address)
{
    EXPECT(region && (kind != ompt_work_single_executor || count == 1));
    expect_program(address);
    scope(endpoint, WORK + kind, task->value);
}

static void on_mutex_acquire(ompt_mutex_t kind, unsigned hint, unsigned impl, ompt_wait_id_t id,
                             const void *address)
{
    ompt_wait_id_t awaited;
    EXPECT(!hint && impl);
    EXPECT(kind != ompt_mutex_critical ||
           (get_state(&awaited) == ompt_state_wait_critical && awaited == id));
    expect_program(address);
}

static void on_mutex_acquired(ompt_mutex_t kind, ompt_wait_id_t id, const void *address)
{
    EXPECT(kind && id);
    expect_program(address);
    counts[LOCKS]++;
    counts[STILL_OPEN]++;
}

static void on_mutex_released(ompt_mutex_t kind, ompt_wait_id_t id, const void *address)
{
    EXPECT(kind && id);
    expect_program(address);
    counts[STILL_OPEN]--;
}

/* The ancestors end with an initial task, and no task is entered above where it left the runtime.
 */
static void sample(int signal)
{
    int level = 0, flags = ompt_task_initial, state = get_state(NULL);
    for (ompt_frame_t *frame; get_task_info(level, &flags, NULL, &frame, NULL, NULL); level++)
        EXPECT(level > 0 || !frame->exit_frame.ptr ||
               frame->enter_frame.ptr <= frame->exit_frame.ptr);
    EXPECT(signal == SIGPROF && flags & ompt_task_initial && state != ompt_state_undefined);
}

#define LOOK_UP(name) EXPECT((name = (ompt_##name##_t)lookup("ompt_" #name)) != NULL)
#define SET(name)                                                            \
    EXPECT(set_callback(ompt_callback_##name, (ompt_callback_t)on_##name) >= \
           ompt_set_sometimes_paired)

static int initialize(ompt_function_lookup_t lookup, int device, ompt_data_t *data)
{
    ompt_set_callback_t set_callback;
    EXPECT(device == 0 && data->value == 7 && !lookup("ompt_nothing"));
    LOOK_UP(set_callback), LOOK_UP(get_task_info), LOOK_UP(get_parallel_info);
    LOOK_UP(get_thread_data), LOOK_UP(get_state), LOOK_UP(get_unique_id);
    SET(thread_begin), SET(thread_end), SET(parallel_begin), SET(parallel_end), SET(implicit_task);
    SET(task_create), SET(task_schedule), SET(dependences), SET(task_dependence), SET(work);
    SET(sync_region), SET(sync_region_wait), SET(mutex_acquire), SET(mutex_acquired),
        SET(mutex_released);
    EXPECT(set_callback(1000, NULL) == ompt_set_error);
    if (getenv("TOOL_ASKS"))
        EXPECT(((int (*)(void))dlsym(RTLD_DEFAULT, "omp_get_num_procs"))() > 0);
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = sample, .sa_flags = SA_RESTART}, NULL);
    setitimer(ITIMER_PROF, &(struct itimerval){{0, 100}, {0, 100}}, NULL);
    return !getenv("TOOL_DECLINES");
}

static void finalize(ompt_data_t *data)
{
    EXPECT(data->value == 7);
    for (int i = 0; i < COUNTS; i++)
        fprintf(stderr, "%ld%c", (long)counts[i], i + 1 < COUNTS ? ' ' : '\n');
}

ompt_start_tool_result_t *ompt_start_tool(unsigned version, const char *runtime)
{
    static ompt_start_tool_result_t result = {initialize, finalize, {7}};
    EXPECT(version == 202111 && strstr(runtime, "libfj"));
    return &result;
}
