/* The figures of the process that loaded this library, from its start to its report. */
#include "tools/reports/recorder.h"
#include "tools/reports/report.h"
#include "tools/reports/trace_file.h"
#include "tools/util.h"

#include <errno.h>
#include <sched.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct fjomp_report_settings wanted;
struct figures *own;

static struct birth leader;
static bool is_forked;

/* Not a pthread mutex, which ThreadSanitizer would take for an ordering of the program's. */
static struct {
    atomic_flag lock;
    char *path;
    bool has_failed;
    struct track *last, *free;
    unsigned at_pool_work;
    uint64_t pool_time, pool_since;
} state;

static void lock(void)
{
    while (atomic_flag_test_and_set_explicit(&state.lock, memory_order_acquire))
        sched_yield();
}

static void unlock(void)
{
    atomic_flag_clear_explicit(&state.lock, memory_order_release);
}

static void create_figures(void)
{
    own = figures_create(wanted.spool, wanted.trace_path, &state.path);
    if (!own) {
        dprintf(kept_stderr(), "libfj: there will be no report: %s\n", strerror(errno));
        state.has_failed = true;
        return;
    }
    own->is_forked = is_forked;
    own->stats = wanted.stats;
    own->profile = wanted.profile;
    own->trace = wanted.trace_path;
    own->json = wanted.json;
    snprintf(own->trace_path, sizeof own->trace_path, "%s", wanted.trace_path ?: "");
    snprintf(own->output_path, sizeof own->output_path, "%s", wanted.output_path ?: "");
    snprintf(own->program, sizeof own->program, "%s", program_invocation_short_name);
    gethostname(own->host, sizeof own->host - 1);
    own->rank = mpi_rank();
    own->process = birth_of(getpid(), NULL);
    own->leader = leader;
    own->began = stopwatch();
    own->began_of_day = time_of_day();
    own->pages_left = TRACE_PAGES;
    figures_publish(own);
}

struct track *track_take(void)
{
    lock();
    if (!own && !state.has_failed)
        create_figures();
    struct track *track = state.free;
    if (track) {
        state.free = track->next_free;
    } else if (own && (track = figures_allocate(own, sizeof *track)) != NULL) {
        track->number = state.last ? state.last->number + 1 : 0;
        track->use = NO_THREAD;
        fj_store(state.last ? &state.last->next : &own->tracks, place_of(own, track), release);
        state.last = track;
    }
    unlock();
    if (track) {
        track->is_idle = false;
        track->preempted = track->preempted_lately = wanted.profile ? time_preempted() : 0;
        fj_store(&track->since, track->preempted_at = stopwatch(), relaxed);
    }
    return track;
}

void track_give_back(struct track *track)
{
    uint64_t now = stopwatch();
    fj_store(&track->counter[BUSY], counter_of(track, BUSY, now), relaxed);
    fj_store(&track->counter[IDLE], counter_of(track, IDLE, now), relaxed);
    fj_store(&track->use, NO_THREAD, relaxed);
    fj_store(&track->open_count, 0, relaxed);
    lock();
    track->next_free = state.free;
    state.free = track;
    unlock();
}

uint64_t pool_clock(int change, uint64_t now)
{
    lock();
    if (state.at_pool_work)
        state.pool_time += elapsed(state.pool_since, now);
    state.pool_since = FJ_MAX(state.pool_since, now);
    state.at_pool_work += change;
    uint64_t time = state.pool_time;
    unlock();
    return time;
}

void process_is_active(void)
{
    if (!fj_load(&own->is_active, relaxed) && !fj_swap(&own->is_active, true, relaxed) &&
        own->trace)
        trace_file_claim(own);
}

/* A child reports only what it does itself. Records may still point into the parent's figures, so
 * blank memory takes their place. */
void process_forked(struct fjomp_thread_record *thread)
{
    if (own)
        (void)mmap(own, own->size, PROT_READ | PROT_WRITE,
                   MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    own = NULL;
    memset(&state, 0, sizeof state);
    is_forked = true;
    drop_kept_stderr();
    if (thread)
        thread->track = NULL;
}

void process_report(void)
{
    if (!own || fj_swap(&own->is_reported, true, relaxed))
        return;
    report(own, stopwatch(), true);
    if (state.path)
        unlink(state.path);
}

/* The report is written at exit, wherever the program has moved to by then. */
static const char *absolute(const char *path)
{
    char *folder = path && *path != '/' ? getcwd(NULL, 0) : NULL;
    path = folder ? format("%s/%s", folder, path) : path;
    free(folder);
    return path;
}

FJ_EXPORT fjomp_reports_start_fn fj_reports_start;

const struct fjomp_listener *fj_reports_start(const char *version,
                                              const struct fjomp_report_settings *settings)
{
    if (strcmp(version, PACKAGE_VERSION) != 0) {
        dprintf(STDERR_FILENO,
                "libfj: there will be no report: libfj is release %s, and its libfj-reports.so "
                "is " PACKAGE_VERSION "\n",
                version);
        return NULL;
    }
    wanted = *settings;
    wanted.trace_path = absolute(settings->trace_path);
    wanted.output_path = absolute(settings->output_path);
    if (settings->trace_path)
        leader = eldest_with("FJ_TRACE", settings->trace_path);
    keep_stderr();
    return &recorder;
}
