/* Starting the listeners, and what every event does first and last. */
#include "libfj/base/atfork.h"
#include "libfj/base/fail.h"
#include "libfj/base/sanitizer.h"
#include "omp/observe/notify.h"
#include "omp/ompt/tool.h"
#include "omp/settings/settings.h"
#include "omp/team.h"

#include <dlfcn.h>
#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>

_Atomic unsigned char fj_watch_state = FJ_MAYBE_WATCHED;
const struct fjomp_listener *fjomp_listeners[4];

static unsigned process_number = 1;
static fjomp_spinlock start_lock;
static _Atomic(const void *) starter;
static _Atomic bool started;

void fjomp_spinlock_take(fjomp_spinlock *lock)
{
    while (fj_swap(lock, process_number, acquire) == process_number)
        sched_yield();
}

/* If another thread was starting the listeners, the child starts them again. */
static void restart_in_child(void)
{
    process_number++;
    if (fj_load(&starter, relaxed) != &fj_self)
        fj_store(&starter, NULL, relaxed);
    if (fj_load(&fj_watch_state, relaxed) != FJ_WATCHED)
        return;
    fjomp_detached_restart();
    FJOMP_NOTIFY(forked, fjomp_thread_record());
}

/* The library lies beside this one. */
static const struct fjomp_listener *load_reports(const struct fjomp_report_settings *settings)
{
    Dl_info self;
    char *path = NULL;
    const char *name = dladdr(&started, &self) ? strrchr(self.dli_fname, '/') : NULL;
    if (!name || asprintf(&path, "%.*s/libfj-reports.so", (int)(name - self.dli_fname),
                          self.dli_fname) < 0) {
        fj_warn("there will be no report: cannot find the folder of libfj.so.1");
        return NULL;
    }
    void *library = dlopen(path, RTLD_NOW);
    free(path);
    fjomp_reports_start_fn *start = library ? dlsym(library, "fj_reports_start") : NULL;
    if (!start)
        fj_warn("there will be no report: %s", dlerror());
    return start ? start(PACKAGE_VERSION, settings) : NULL;
}

static void start(void)
{
    const struct fjomp_settings *settings = fjomp_settings();
    const struct fjomp_listener **next = fjomp_listeners;
    if (fj_is_sanitized())
        *next++ = &fjomp_sanitizer_listener;
    if (settings->stats || settings->profile || settings->trace_path) {
        *next = load_reports(&(struct fjomp_report_settings){
            settings->stats, settings->profile, settings->report_json, settings->trace_path,
            settings->report_path, settings->report_spool});
        next += *next != NULL;
    }
    if (fjomp_tool_find())
        *next++ = &fjomp_tool_listener;
    fj_store(&fj_watch_state, next == fjomp_listeners ? FJ_UNWATCHED : FJ_WATCHED, release);
    fjomp_tool_initialize();
}

/* Not pthread_once, since a tool may call an OpenMP routine while it starts. */
void fjomp_listeners_start(void)
{
    if (fj_load(&started, acquire) || fj_load(&starter, relaxed) == &fj_self)
        return;
    int saved = errno;
    static struct fj_fork_handler handler = {.child = restart_in_child};
    fj_on_fork(&handler);
    fjomp_spinlock_take(&start_lock);
    if (!fj_load(&started, relaxed)) {
        fj_store(&starter, &fj_self, relaxed);
        start();
        fj_store(&started, true, release);
    }
    fjomp_spinlock_release(&start_lock);
    errno = saved;
}

/* A first call need not read the settings, and one that takes a lock may not allocate. So this only
 * glances. If it misses a listener, the first team still starts that. */
static void decide(bool for_pool)
{
    bool reports = getenv("FJ_STATS") || getenv("FJ_PROFILE") || getenv("FJ_TRACE");
    bool others = fj_is_sanitized() || fjomp_tool_is_likely();
    unsigned char undecided = FJ_MAYBE_WATCHED;
    if (reports || (others && !for_pool))
        fjomp_listeners_start();
    else if (!others)
        fj_cas(&fj_watch_state, &undecided, FJ_UNWATCHED, relaxed, relaxed);
}

static struct fjomp_thread_record *attach(bool for_pool)
{
    if (fjomp_thread_record())
        return fjomp_thread_record();
    if (fj_load(&fj_watch_state, acquire) == FJ_MAYBE_WATCHED)
        decide(for_pool);
    if (fj_load(&fj_watch_state, acquire) != FJ_WATCHED)
        return NULL;
    fjomp_listeners_start(); /* waits for a tool that another thread is starting */
    int saved = errno;
    struct fj_thread *self = fj_thread_attach();
    if (!self->watcher) {
        struct fjomp_thread_record *thread = fj_allocate_lines(sizeof *thread);
        thread->is_ours = self->start.body != NULL;
        self->watcher = (struct fj_watcher *)thread;
    }
    errno = saved;
    return fjomp_thread_record();
}

struct fjomp_thread_record *fjomp_event_begin(bool needs_task)
{
    struct fjomp_thread_record *thread = attach(false);
    if (thread && needs_task && !thread->running)
        fjomp_member();
    if (!thread || (needs_task && !thread->running))
        return NULL;
    if (thread->depth++ == 0) {
        thread->saved_errno = errno;
        fj_sanitizer_look_away();
        FJOMP_NOTIFY(enter, thread);
    }
    return thread;
}

void fjomp_event_end(struct fjomp_thread_record **thread)
{
    if (*thread && --(*thread)->depth == 0) {
        FJOMP_NOTIFY(leave, *thread);
        fj_sanitizer_look_back();
        errno = (*thread)->saved_errno;
    }
}

static bool is_in_library(const void *address)
{
    /* The link editor's names for the ends of this library's code. */
    extern FJ_HIDDEN const char library_start[] __asm__("__ehdr_start"),
        library_end[] __asm__("_etext");
    return (uintptr_t)address - (uintptr_t)library_start <
           (uintptr_t)library_end - (uintptr_t)library_start;
}

/* A call from the library itself is either within another entry point, whose frame lies above, or
 * a tail call from a task's body, whose frame has gone. */
void fjomp_on_entry(const void *return_address, void *frame)
{
    struct fjomp_thread_record *thread = attach(false);
    if (!thread || thread->depth)
        return;
    if (!is_in_library(return_address))
        thread->call = (struct fjomp_call){return_address, frame};
    else if ((uintptr_t)frame > (uintptr_t)thread->call.frame)
        thread->call = (struct fjomp_call){NULL, frame};
}

void fjomp_on_body(void *frame)
{
    struct fjomp_thread_record *thread = fjomp_thread_record();
    if (thread && thread->running)
        thread->running->frame.exit_frame.ptr = frame;
}

void fjomp_on_inquiry(void)
{
    FJOMP_RECEIVE(thread, true);
}

static void notice(enum fj_event event, const void *function)
{
    FJOMP_RECEIVE(thread, false);
    if (event == FJ_EXITS)
        fjomp_thread_record_end(thread);
    FJOMP_NOTIFY(scheduler, thread, event, function);
}

void fj_watch_notice(enum fj_event event, const void *function)
{
    struct fjomp_thread_record *thread =
        event == FJ_JOINS_POOL ? attach(true) : fjomp_thread_record();
    if (!thread)
        return;
    notice(event, function);
    if (event == FJ_EXITS) {
        fj_self->watcher = NULL;
        atomic_signal_fence(memory_order_seq_cst);
        free(thread);
    }
}

void fjomp_point_release(struct fjomp_thread_record *thread, struct fjomp_point *point)
{
    fjomp_spinlock_take(&point->lock);
    FJOMP_NOTIFY(release, thread, point);
    fjomp_spinlock_release(&point->lock);
}

void fjomp_point_acquire(struct fjomp_thread_record *thread, struct fjomp_point *point)
{
    fjomp_spinlock_take(&point->lock);
    FJOMP_NOTIFY(acquire, thread, point);
    fjomp_spinlock_release(&point->lock);
}

/* A destructor runs after the program's own exit handlers, which may use OpenMP too. */
__attribute__((destructor)) static void end_process(void)
{
    if (fj_load(&fj_watch_state, acquire) != FJ_WATCHED)
        return;
    fj_sanitizer_look_away();
    FJOMP_NOTIFY(process_end, fjomp_thread_record());
    fj_sanitizer_look_back();
}
