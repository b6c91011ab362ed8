/* Every process of a run inherits FJ_TRACE, and no trace may replace another of that run. The run's
 * leader is the eldest ancestor that was started with the variable, and it gets FILE if it uses
 * OpenMP. Otherwise the first process that does gets it. All others write FILE.PID.
 *
 * A trace starts by saying whose it is and when it was written, and a claim is a trace with no
 * events. One that an ended process wrote before the leader began is from an earlier run. All this
 * happens under a lock on FILE. */
#include "omp/observe/trace_file.h"

#include "libfj/base/fail.h"
#include "libfj/os/machine.h"
#include "libfj/os/reports.h"
#include "omp/observe/text.h"
#include "omp/observe/trace.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define HEADER(u64) "{\"otherData\":{\"process\":\"%d@%" u64 "\",\"written\":\"%d@%" u64 "\""

static char *path;
static struct fj_birth leader;

void fjomp_trace_file_choose(const char *setting)
{
    char *directory = *setting == '/' ? NULL : get_current_dir_name();
    path = fjomp_text("%s%s%s", directory ? directory : "", directory ? "/" : "", setting);
    free(directory);
    int pid = fj_os_process_id();
    do
        leader = fj_os_birth(pid, &pid);
    while (pid > 0 && fj_os_started_with(pid, "FJ_TRACE", setting));
}

static bool is_before(struct fj_birth a, struct fj_birth b)
{
    return a.tick != b.tick ? a.tick < b.tick : a.pid < b.pid;
}

static struct fj_birth self(void)
{
    return fj_os_birth(fj_os_process_id(), NULL);
}

/* Returns the owner, whose id is 0 unless the file belongs to this run or to one still going. */
static struct fj_birth read_owner(FILE *file)
{
    struct fj_birth owner, written;
    rewind(file);
    if (fscanf(file, HEADER(SCNu64), &owner.pid, &owner.tick, &written.pid, &written.tick) == 4 &&
        (fj_os_birth(owner.pid, NULL).tick == owner.tick ||
         (!is_before(written, leader) && written.tick <= fj_os_newest_birth().tick)))
        return owner;
    return (struct fj_birth){0};
}

static void write_header(FILE *file)
{
    struct fj_birth owner = self(), now = fj_os_newest_birth();
    fprintf(file, HEADER(PRIu64), owner.pid, owner.tick, now.pid, now.tick);
}

/* FILE, locked and emptied, or NULL if it is not to be had. Then *TAKEN says whether it is
 * another's. */
static FILE *take(bool *taken)
{
    struct fj_birth me = self();
    for (FILE *file; !*taken && (file = fj_os_open_locked(path)) != NULL; fclose(file)) {
        struct fj_birth owner = read_owner(file);
        if (owner.pid == 0 || owner.pid == me.pid) {
            fj_os_empty_file(file);
            return file;
        }
        char *moved = fjomp_text("%s.%d", path, owner.pid);
        *taken = me.pid != leader.pid || is_before(owner, me) || rename(path, moved) != 0;
        free(moved);
    }
    return NULL;
}

void fjomp_trace_file_claim(void)
{
    bool taken = fj_os_is_stream(path);
    FILE *file = take(&taken);
    if (file) {
        write_header(file);
        fputs(",\"note\":\"the process has not exited normally\"},\n\"traceEvents\":[]}\n", file);
        fclose(file);
    } else if (!taken) {
        fj_warn("FJ_TRACE: cannot write %s: %s", path, strerror(errno));
    }
}

void fjomp_trace_file_write(FILE *report)
{
    bool taken = false;
    FILE *file = fj_os_is_stream(path) ? fopen(path, "we") : take(&taken);
    int error = errno;
    char *name = taken ? fjomp_text("%s.%d", path, fj_os_process_id()) : fjomp_text("%s", path);
    if (taken) {
        file = fopen(name, "we");
        error = errno;
    }
    uint64_t events = 0;
    if (file) {
        write_header(file);
        events = fjomp_trace_write(file);
        bool failed = ferror(file);
        error = fclose(file) != 0 || failed ? errno : 0;
    }
    char *losses = fjomp_trace_losses();
    if (error)
        fprintf(report, "libfj: the trace is lost: cannot write %s: %s\n", name, strerror(error));
    else
        fprintf(report, "libfj: wrote %" PRIu64 " events to %s%s%s\n", events, name,
                losses ? "; " : "", losses ? losses : "");
    free(losses);
    free(name);
}
