#include "tools/reports/collect.h"

#include "tools/reports/report.h"
#include "tools/util.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static uint64_t last_event(const struct figures *figures)
{
    _Atomic uint64_t last = 0;
    for (EACH_TRACK(track, figures))
        raise_to(&last, fj_load(&track->since, relaxed));
    return last;
}

/* Returns whether the file is done with. */
static bool collect(const char *path, enum fj_collection when, uint64_t last_alive)
{
    struct figures *figures = figures_read(path);
    if (!figures)
        return false;
    bool is_dead = birth_of(figures->process.pid, NULL).tick != figures->process.tick;
    uint64_t last = last_event(figures);
    if ((is_dead || when == FJ_AFTER_SIGNAL) && !fj_load(&figures->is_reported, relaxed))
        report(figures, FJ_MAX(last, last_alive), false);
    munmap(figures, figures->size);
    return is_dead;
}

FJ_EXPORT fj_reports_collect_fn fj_reports_collect;

void fj_reports_collect(const char *spool, enum fj_collection when)
{
    static uint64_t last_look;
    uint64_t now = stopwatch();
    DIR *folder = opendir(spool);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;) {
        char *path = format("%s/%s", spool, entry->d_name);
        if (entry->d_name[0] != '.' &&
            (collect(path, when, when == FJ_WHILE_RUNNING ? last_look : now) ||
             when != FJ_WHILE_RUNNING))
            unlink(path);
        free(path);
    }
    closedir(folder);
    last_look = now;
}
