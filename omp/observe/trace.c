/* Tracks take pages from one budget. Its first half holds every event. Then, each time that half of
 * the rest is gone, the shortest slice that is kept gets ten times longer, so the outline of a long
 * run survives. A page's count and link are stored with release, and the writer acquires them. */
#include "omp/observe/trace.h"

#include "libfj/base/fail.h"
#include "libfj/os/machine.h"
#include "libfj/os/reports.h"
#include "omp/observe/hooks.h"
#include "omp/observe/text.h"
#include "omp/observe/track.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { PAGE_EVENTS = 64, PAGES = 1 << 14, FIRST_THRESHOLD_NS = 10000 };

struct event {
    uint64_t began, ended;
    struct fjomp_construct *construct;
    unsigned from; /* the track where an arrow begins */
    enum fjomp_slice kind;
};

struct fjomp_page {
    _Atomic(struct fjomp_page *) next;
    _Atomic unsigned count;
    struct event event[PAGE_EVENTS];
};

static struct {
    FJ_OWN_LINE _Atomic uint64_t
        threshold; /* shorter slices are dropped, and all arrows unless 0 */
    _Atomic uint64_t whole_until;
    uint64_t epoch;
    FJ_OWN_LINE _Atomic int pages_left;
} trace;

void fjomp_trace_restart(void)
{
    trace = (__typeof__(trace)){.epoch = fj_os_stopwatch(), .pages_left = PAGES};
}

static struct fjomp_page *take_page(struct fjomp_track *track)
{
    if (fj_load(&trace.pages_left, relaxed) <= 0)
        return NULL;
    int left = fj_sub(&trace.pages_left, 1, relaxed) - 1;
    if (left == PAGES / 2)
        fj_store(&trace.whole_until, track->now, relaxed);
    uint64_t threshold = FIRST_THRESHOLD_NS;
    for (int mark = PAGES / 2; mark >= left && mark > 0; mark /= 2, threshold *= 10)
        if (mark == left)
            fj_store(&trace.threshold, threshold, relaxed);
    struct fjomp_events *events = &track->events;
    struct fjomp_page *page = fj_allocate_lines(sizeof *page);
    fj_store(events->last ? &events->last->next : &events->first, page, release);
    return events->last = page;
}

static void add(struct fjomp_track *track, struct event event, uint64_t length)
{
    struct fjomp_page *page = track->events.last;
    if (length < fj_load(&trace.threshold, relaxed))
        page = NULL;
    else if (!page || fj_load(&page->count, relaxed) == PAGE_EVENTS)
        page = take_page(track);
    if (!page) {
        fjomp_count(track, FJOMP_DROPPED, 1);
        return;
    }
    unsigned count = fj_load(&page->count, relaxed);
    page->event[count] = event;
    fj_store(&page->count, count + 1, release);
}

void fjomp_trace_slice(struct fjomp_track *track, enum fjomp_slice kind,
                       struct fjomp_construct *construct, uint64_t began)
{
    if (fjomp_observed_by(FJOMP_TRACE))
        add(track, (struct event){began, track->now, construct, 0, kind}, track->now - began);
}

/* A viewer ties each end to the slice around it, so both move just inside their own. */
void fjomp_trace_arrow(struct fjomp_track *track, enum fjomp_slice kind, struct fjomp_moment from)
{
    if (fjomp_observed_by(FJOMP_TRACE) && from.time > trace.epoch + 2)
        add(track, (struct event){from.time - 1, track->now + 1, NULL, from.track, kind}, 0);
}

char *fjomp_trace_losses(void)
{
    uint64_t dropped = fjomp_tracks_sum(FJOMP_DROPPED);
    if (!dropped)
        return NULL;
    return fjomp_text("dropped %" PRIu64 " events after the first %" PRIu64 " ms: all arrows, and "
                      "short slices (by the end, those under %" PRIu64 " us)",
                      dropped, (fj_load(&trace.whole_until, relaxed) - trace.epoch) / 1000000,
                      fj_load(&trace.threshold, relaxed) / 1000);
}

/* The length of the well-formed UTF-8 sequence of two to four bytes at TEXT, or 0. */
static int sequence_length(const unsigned char *text)
{
    static const uint32_t least[] = {[2] = 0x80, 0x800, 0x10000};
    int length = *text >= 0xf8 ? 0 : *text >= 0xf0 ? 4 : *text >= 0xe0 ? 3 : *text >= 0xc0 ? 2 : 0;
    uint32_t code = *text & 0x7fU >> length;
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    return code < least[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff) ? 0
                                                                                         : length;
}

static void write_string(FILE *file, const char *text)
{
    putc_unlocked('"', file);
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        int length = *at < 0x80 ? 1 : sequence_length(at);
        if (length == 0 || *at < ' ' || *at == '"' || *at == '\\')
            fprintf(file, "\\u%04x", length ? *at : 0xfffd);
        else
            fwrite_unlocked(at, 1, (size_t)length, file);
        at += FJ_MAX(length, 1);
    }
    putc_unlocked('"', file);
}

/* Microseconds, with a point whatever the locale. */
static void write_time(FILE *file, const char *key, uint64_t ns)
{
    fprintf(file, ",\"%s\":%" PRIu64 ".%03u", key, ns / 1000, (unsigned)(ns % 1000));
}

static void begin_event(FILE *file, char phase, int pid, unsigned track, const char *name)
{
    /* Viewers take thread 0 for the kernel's idle task. */
    fprintf(file, ",\n{\"ph\":\"%c\",\"pid\":%d,\"tid\":%u,\"name\":", phase, pid, track + 1);
    write_string(file, name);
}

static void write_event(FILE *file, int pid, unsigned track, const struct event *event, uint64_t id)
{
    static const char *const names[] = {"region",   "implicit task", "task", "barrier",
                                        "taskwait", "taskgroup",     "idle", "create",
                                        "steal",    "dependence"};
    const char *name = names[event->kind];
    /* In a child process, a slice may have begun before the fork. */
    uint64_t began = FJ_MAX(event->began, trace.epoch) - trace.epoch;
    uint64_t ended = FJ_MAX(event->ended, trace.epoch) - trace.epoch;
    if (event->kind >= FJOMP_STEAL_ARROW) {
        for (int head = 0; head < 2; head++) {
            begin_event(file, head ? 'f' : 's', pid, head ? track : event->from, name);
            write_time(file, "ts", head ? ended : began);
            fprintf(file, ",\"cat\":\"%s\",\"id\":%" PRIu64 "%s}", name, id,
                    head ? ",\"bp\":\"e\"" : "");
        }
        return;
    }
    if (event->kind == FJOMP_CREATE_MARK) {
        track = event->from;
        ended = began + 1;
        began--;
    }
    struct fjomp_construct *construct = event->construct;
    if (construct)
        fjomp_construct_name(construct);
    begin_event(file, 'X', pid, track, construct ? construct->name : name);
    write_time(file, "ts", began);
    write_time(file, "dur", ended - began);
    fprintf(file, ",\"cat\":\"%s\"", construct || event->kind == FJOMP_CREATE_MARK ? name : "wait");
    if (construct && construct->source) {
        fputs(",\"args\":{\"source\":", file);
        write_string(file, construct->source);
        fputc('}', file);
    }
    fputc('}', file);
}

uint64_t fjomp_trace_write(FILE *file)
{
    int pid = fj_os_process_id();
    uint64_t written = 0;
    char *losses = fjomp_trace_losses();
    fprintf(file, ",\"dropped\":%" PRIu64 ",\"note\":\"%s\"},\n", fjomp_tracks_sum(FJOMP_DROPPED),
            losses ? losses : "complete");
    free(losses);
    fprintf(file,
            "\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
            "{\"ph\":\"M\",\"pid\":%d,\"name\":\"process_name\",\"args\":{\"name\":",
            pid);
    write_string(file, program_invocation_short_name);
    fputs("}}", file);
    for (const struct fjomp_track *track = fjomp_first_track(); track;
         track = fjomp_next_track(track)) {
        begin_event(file, 'M', pid, track->number, "thread_name");
        fprintf(file, ",\"args\":{\"name\":\"worker %u\"}}", track->number);
        for (const struct fjomp_page *page = fj_load(&track->events.first, acquire); page;
             page = fj_load(&page->next, acquire))
            for (unsigned i = 0, count = fj_load(&page->count, acquire); i < count; i++)
                write_event(file, pid, track->number, &page->event[i], ++written);
    }
    fputs("\n]}\n", file);
    return written;
}
