#include "omp/observe/process.h"

#include "libfj/base/atfork.h"
#include "libfj/base/sanitizer.h"
#include "libfj/os/reports.h"
#include "omp/observe/record.h"
#include "omp/observe/summary.h"
#include "omp/observe/tasks.h"
#include "omp/observe/trace_file.h"
#include "omp/settings/settings.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

enum { REPORTS = FJOMP_STATS | FJOMP_TRACE | FJOMP_PROFILE };

_Atomic unsigned char fjomp_observers, fj_watch_state;
bool fjomp_profiling;

static _Atomic bool active;
static bool forked;
static uint64_t inherited_span;

/* A child reports only what it does itself. */
static void restart_in_child(void)
{
    fj_store(&active, false, relaxed);
    forked = true;
    inherited_span = fjomp_track() && fjomp_running() ? fjomp_running()->span : 0;
    fj_os_drop_stderr();
    fjomp_trace_restart();
    fjomp_tracks_restart();
    fjomp_constructs_restart();
    fjomp_detached_restart();
}

void fjomp_listeners_start(void)
{
    const struct fjomp_settings *settings = fjomp_settings();
    unsigned char reports = (settings->stats ? FJOMP_STATS : 0) |
                            (settings->profile ? FJOMP_PROFILE : 0) |
                            (settings->trace_path ? FJOMP_TRACE : 0);
    if (!reports && !fjomp_observed_by(FJOMP_SANITIZER))
        return;
    static struct fj_fork_handler handler = {.child = restart_in_child};
    fj_on_fork(&handler);
    if (reports)
        fj_os_keep_stderr();
    if (settings->trace_path)
        fjomp_trace_file_choose(settings->trace_path);
    fjomp_trace_restart();
    fjomp_profiling = settings->profile;
    fj_store(&fj_watch_state, FJ_WATCHED, relaxed);
    atomic_fetch_or_explicit(&fjomp_observers, reports, memory_order_release);
}

void fjomp_process_is_active(void)
{
    if (fj_load(&active, relaxed) || fj_swap(&active, true, relaxed) ||
        !fjomp_observed_by(FJOMP_TRACE))
        return;
    int saved = errno;
    fjomp_trace_file_claim();
    errno = saved;
}

/* The program may have called exit() in a task. */
static void report_running_tasks(void)
{
    for (const struct fjomp_record *record = fjomp_track() ? fjomp_running_now() : NULL; record;
         record = record->outer)
        if (record->is_explicit || record->region->is_parallel)
            fjomp_record_report(record, 1);
}

/* A destructor runs after the program's own exit handlers, which may use OpenMP too. */
__attribute__((destructor)) static void report(void)
{
    if (!(fj_load(&fjomp_observers, acquire) & REPORTS) || (forked && !fj_load(&active, relaxed)))
        return;
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size); /* so that processes do not mix their lines */
    if (!out)
        return;
    fj_sanitizer_look_away();
    report_running_tasks();
    if (fjomp_observed_by(FJOMP_STATS))
        fjomp_print_stats(out);
    if (fjomp_observed_by(FJOMP_PROFILE))
        fjomp_print_profile(out, inherited_span);
    if (fjomp_observed_by(FJOMP_TRACE))
        fjomp_trace_file_write(out);
    if (fclose(out) == 0)
        fj_os_write_stderr(text);
    free(text);
    fj_sanitizer_look_back();
}
