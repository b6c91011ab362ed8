#include "gomp_shim/observe/process.h"

#include "gomp_shim/observe/record.h"
#include "gomp_shim/observe/summary.h"
#include "gomp_shim/observe/tasks.h"
#include "gomp_shim/observe/trace_file.h"
#include "gomp_shim/settings/settings.h"
#include "libfj/os/reports.h"
#include "libfj/sanitizer.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

enum { REPORTS = SHIM_STATS | SHIM_TRACE | SHIM_PROFILE };

_Atomic unsigned char shim_observers;

static _Atomic bool active;
static bool forked;
static uint64_t inherited_span;

/* A child reports only what it does itself. */
static void restart_in_child(void)
{
    fj_store(&active, false, relaxed);
    forked = true;
    inherited_span = shim_track() && shim_running() ? shim_running()->span : 0;
    fj_os_drop_stderr();
    shim_trace_restart();
    shim_tracks_restart();
    shim_constructs_restart();
    shim_detached_restart();
}

void shim_observe_process(void)
{
    const struct shim_settings *settings = shim_settings();
    unsigned char reports = (settings->stats ? SHIM_STATS : 0) |
                            (settings->profile ? SHIM_PROFILE : 0) |
                            (settings->trace_path ? SHIM_TRACE : 0);
    if (!reports && !shim_observed_by(SHIM_SANITIZER))
        return;
    pthread_atfork(NULL, NULL, restart_in_child);
    if (reports)
        fj_os_keep_stderr();
    if (settings->trace_path)
        shim_trace_file_choose(settings->trace_path);
    shim_trace_restart();
    atomic_fetch_or_explicit(&shim_observers, reports, memory_order_release);
}

void shim_process_is_active(void)
{
    if (fj_load(&active, relaxed) || fj_swap(&active, true, relaxed) ||
        !shim_observed_by(SHIM_TRACE))
        return;
    int saved = errno;
    shim_trace_file_claim();
    errno = saved;
}

/* The program may have called exit() in a task. */
static void report_running_tasks(void)
{
    for (const struct shim_record *record = shim_track() ? shim_running_now() : NULL; record;
         record = record->outer)
        if (record->is_explicit || record->region->is_parallel)
            shim_record_report(record, 1);
}

/* A destructor runs after the program's own exit handlers, which may use OpenMP too. */
__attribute__((destructor)) static void report(void)
{
    if (!(fj_load(&shim_observers, acquire) & REPORTS) || (forked && !fj_load(&active, relaxed)))
        return;
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size); /* so that processes do not mix their lines */
    if (!out)
        return;
    fj_sanitizer_look_away();
    report_running_tasks();
    if (shim_observed_by(SHIM_STATS))
        shim_print_stats(out);
    if (shim_observed_by(SHIM_PROFILE))
        shim_print_profile(out, inherited_span);
    if (shim_observed_by(SHIM_TRACE))
        shim_trace_file_write(out);
    if (fclose(out) == 0)
        fj_os_write_stderr(text);
    free(text);
    fj_sanitizer_look_back();
}
