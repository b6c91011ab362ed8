/* The trace, in Chrome's format. Each event is one line that starts with its phase, process,
 * thread, time and id, in that order: tools/merge.c relies on it. */
#include "tools/json.h"
#include "tools/reports/report.h"

#include <inttypes.h>
#include <stdlib.h>

char *trace_losses(const struct figures *figures)
{
    uint64_t dropped = sum_of(figures, DROPPED);
    if (!dropped)
        return NULL;
    return format("dropped %" PRIu64 " events after the first %" PRIu64
                  " ms: all arrows, and short slices (by the end, those under %" PRIu64 " us)",
                  dropped,
                  elapsed(figures->began, fj_load(&figures->whole_until, relaxed)) / 1000000,
                  fj_load(&figures->shortest_slice, relaxed) / 1000);
}

static void write_time(FILE *file, const char *key, uint64_t ns)
{
    fprintf(file, ",\"%s\":%" PRIu64 ".%03u", key, ns / 1000, (unsigned)(ns % 1000));
}

/* Viewers take thread 0 for the kernel's idle task. */
static void begin_event(FILE *file, const struct figures *figures, char phase, unsigned track)
{
    fprintf(file, ",\n{\"ph\":\"%c\",\"pid\":%d,\"tid\":%u", phase, figures->process.pid,
            track + 1);
}

static void write_slice(FILE *file, const struct figures *figures, unsigned track,
                        const struct slice *slice, uint64_t id)
{
    static const char *const names[] = {"region",  "implicit task", "task",      "task",
                                        "barrier", "taskwait",      "taskgroup", "idle",
                                        "create",  "steal",         "dependence"};
    const char *name = names[slice->kind];
    uint64_t began = elapsed(figures->began, slice->began),
             ended = elapsed(figures->began, slice->ended);
    for (int head = 0; slice->kind >= STEAL_ARROW && head < 2; head++) {
        begin_event(file, figures, head ? 'f' : 's', head ? track : slice->from);
        write_time(file, "ts", head ? ended : began);
        fprintf(file, ",\"id\":%" PRIu64 ",\"name\":\"%s\",\"cat\":\"%s\"%s}", id, name, name,
                head ? ",\"bp\":\"e\"" : "");
    }
    if (slice->kind >= STEAL_ARROW)
        return;
    if (slice->kind == CREATE_MARK) {
        track = slice->from;
        ended = began + 1;
        began--;
    }
    const struct tally *tally = at(figures, slice->tally);
    const struct site *site = tally ? tally->site : NULL;
    begin_event(file, figures, 'X', track);
    write_time(file, "ts", began);
    write_time(file, "dur", elapsed(began, ended));
    fputs(",\"name\":", file);
    json_string(file, site && site->function ? site->function : name);
    fprintf(file, ",\"cat\":\"%s\"",
            slice->kind < BARRIER_SLICE || slice->kind == CREATE_MARK ? name : "wait");
    if (site && site->source) {
        fputs(",\"args\":{\"source\":", file);
        json_string(file, site->source);
        fputc('}', file);
    }
    fputc('}', file);
}

static void write_track(FILE *file, const struct summary *summary, const struct track *track,
                        uint64_t *written)
{
    const struct figures *figures = summary->figures;
    begin_event(file, figures, 'M', track->number);
    fprintf(file, ",\"name\":\"thread_name\",\"args\":{\"name\":\"worker %u\"}}", track->number);
    for (const struct page *page = at(figures, fj_load(&track->pages, acquire)); page;
         page = at(figures, fj_load(&page->next, acquire)))
        for (unsigned i = 0, count = fj_load(&page->count, acquire); i < count; i++)
            write_slice(file, figures, track->number, &page->slice[i], ++*written);
    unsigned count = fj_load(&track->open_count, acquire);
    const struct slice *open = at(figures, fj_load(&track->open, acquire));
    uint64_t last_look = fj_load(&track->since, relaxed);
    for (unsigned i = 0; i < count; i++) {
        struct slice slice = open[i];
        slice.ended = FJ_MAX(summary->ended, last_look);
        if (slice.kind != POOL_SLICE)
            write_slice(file, figures, track->number, &slice, ++*written);
    }
}

uint64_t write_trace(FILE *file, const struct summary *summary)
{
    const struct figures *figures = summary->figures;
    uint64_t written = 0;
    char *losses = trace_losses(figures);
    char *name = figures->rank < 0
                     ? format("%s", figures->program)
                     : format("%s, rank %d on %s", figures->program, figures->rank, figures->host);
    fprintf(file, ",\"dropped\":%" PRIu64 ",\"note\":\"%s%s\"},\n", sum_of(figures, DROPPED),
            losses ?: "complete",
            summary->has_exited ? "" : ", until the process ended without a normal exit");
    fprintf(file,
            "\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":%d,\"tid\":1,"
            "\"name\":\"process_name\",\"args\":{\"name\":",
            figures->process.pid);
    json_string(file, name);
    fputs("}}", file);
    for (EACH_TRACK(track, figures))
        write_track(file, summary, track, &written);
    fputs("\n]}\n", file);
    free(name);
    free(losses);
    return written;
}
