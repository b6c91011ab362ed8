/* Every process of a run inherits FJ_TRACE, and no trace may replace another of that run. The run's
 * leader is the eldest ancestor that was started with the variable, and it gets FILE if it uses
 * OpenMP. Otherwise the first process that does gets it. All others write FILE.PID, and so does
 * every MPI rank but 0, which may be on another host. Only FILE itself is ever replaced.
 *
 * A trace starts by saying whose it is and when it was written, and a claim is a trace with no
 * events. One that an ended process wrote before the leader began is from an earlier run. All this
 * happens under a lock on FILE. */
#include "tools/reports/trace_file.h"

#include "tools/util.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define HEADER(u64) "{\"otherData\":{\"process\":\"%d@%" u64 "\",\"written\":\"%d@%" u64 "\""

static bool is_before(struct birth a, struct birth b)
{
    return a.tick != b.tick ? a.tick < b.tick : a.pid < b.pid;
}

/* Returns the owner, whose id is 0 unless the file belongs to this run or to one still going. */
static struct birth read_owner(FILE *file, struct birth leader)
{
    struct birth owner, written;
    rewind(file);
    if (fscanf(file, HEADER(SCNu64), &owner.pid, &owner.tick, &written.pid, &written.tick) == 4 &&
        (birth_of(owner.pid, NULL).tick == owner.tick ||
         (!is_before(written, leader) && written.tick <= newest_birth().tick)))
        return owner;
    return (struct birth){0};
}

static void write_header(FILE *file, const struct figures *figures)
{
    struct birth now = newest_birth();
    fprintf(file, HEADER(PRIu64) ",\"began_us\":%" PRIu64, figures->process.pid,
            figures->process.tick, now.pid, now.tick, figures->began_of_day / 1000);
    print_identity(file, figures);
}

/* A new file PATH.PID, or if that exists, PATH.PID.1 and so on. *NAME is to be freed. */
static FILE *create_beside(const char *path, int pid, char **name)
{
    for (int number = 0;; number++) {
        *name = number ? format("%s.%d.%d", path, pid, number) : format("%s.%d", path, pid);
        FILE *file = fopen(*name, "wxe");
        if (file || errno != EEXIST)
            return file;
        free(*name);
    }
}

static bool move_aside(const char *path, int pid)
{
    char *name;
    FILE *room = create_beside(path, pid, &name);
    bool is_moved = room && fclose(room) == 0 && rename(path, name) == 0;
    free(name);
    return is_moved;
}

/* FILE, locked and emptied, or NULL if it is not to be had. Then *TAKEN says whether it is
 * another's. */
static FILE *take(const struct figures *figures, bool *taken)
{
    struct birth me = figures->process;
    *taken = figures->rank > 0;
    for (FILE *file; !*taken && (file = open_locked(figures->trace_path)) != NULL; fclose(file)) {
        struct birth owner = read_owner(file, figures->leader);
        if ((owner.pid == 0 || owner.pid == me.pid) && ftruncate(fileno(file), 0) == 0) {
            rewind(file);
            return file;
        }
        *taken = !owner.pid || me.pid != figures->leader.pid || is_before(owner, me) ||
                 !move_aside(figures->trace_path, owner.pid);
    }
    return NULL;
}

void trace_file_claim(const struct figures *figures)
{
    bool taken = is_stream(figures->trace_path);
    FILE *file = taken ? NULL : take(figures, &taken);
    if (file) {
        write_header(file, figures);
        fputs(",\"note\":\"the process has not exited normally\"},\n\"traceEvents\":[]}\n", file);
        fclose(file);
    } else if (!taken) {
        dprintf(kept_stderr(), "libfj: FJ_TRACE: cannot write %s: %s\n", figures->trace_path,
                strerror(errno));
    }
}

void trace_file_write(const struct summary *summary)
{
    const struct figures *figures = summary->figures;
    const char *path = figures->trace_path;
    char *other = NULL, *losses = trace_losses(figures);
    bool taken = false;
    FILE *file = is_stream(path) ? open_stream(path) : take(figures, &taken);
    if (taken)
        file = create_beside(path, figures->process.pid, &other);
    int error = errno;
    uint64_t events = 0;
    if (file) {
        write_header(file, figures);
        events = write_trace(file, summary);
        bool failed = ferror(file);
        error = fclose(file) != 0 || failed ? errno : 0;
    }
    if (error)
        dprintf(kept_stderr(), "libfj: the trace is lost: cannot write %s: %s\n", other ?: path,
                strerror(error));
    else
        dprintf(kept_stderr(), "libfj: wrote %" PRIu64 " events to %s%s%s\n", events, other ?: path,
                losses ? "; " : "", losses ?: "");
    free(losses);
    free(other);
}
