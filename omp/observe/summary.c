#include "omp/observe/summary.h"

#include "libfj/base/fail.h"
#include "libfj/os/machine.h"
#include "omp/observe/track.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

enum { SHORT_TASK_NS = 1000 };

struct text {
    char is[32];
};

static struct text duration(double ns)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    size_t unit = 0;
    for (; ns >= 999.5 && unit + 1 < FJ_LENGTH(units); unit++)
        ns /= 1000;
    struct text text;
    snprintf(text.is, sizeof text.is, "%.*f %s",
             !unit || ns >= 99.95 ? 0
             : ns >= 9.995        ? 1
                                  : 2,
             ns, units[unit]);
    return text;
}

static double ratio(double a, double b)
{
    return b > 0 ? a / b : 0;
}

/* Names come from files, and must not steer the terminal. */
static void print_name(FILE *out, const char *name)
{
    for (; *name; name++)
        fputc((unsigned char)*name < ' ' || *name == '\x7f' ? '?' : *name, out);
}

static void print_heading(FILE *out, const char *report)
{
    fprintf(out, "libfj: %s of ", report);
    print_name(out, program_invocation_short_name);
    fprintf(out, " (process %d)\n", fj_os_process_id());
}

static void print_count(FILE *out, const char *label, uint64_t count)
{
    fprintf(out, "  %-22s %12" PRIu64 "\n", label, count);
}

void fjomp_print_stats(FILE *out)
{
    uint64_t at_once = fjomp_tracks_sum(FJOMP_AT_ONCE), created = fjomp_tracks_sum(FJOMP_CREATED);
    print_heading(out, "statistics");
    print_count(out, "parallel regions", fjomp_tracks_sum(FJOMP_REGIONS));
    print_count(out, "  nested", fjomp_tracks_sum(FJOMP_NESTED_REGIONS));
    print_count(out, "largest team", fjomp_tracks_max(FJOMP_LARGEST_TEAM));
    print_count(out, "tasks created", created);
    print_count(out, "  deferred", created - at_once);
    print_count(out, "  run at once", at_once);
    print_count(out, "tasks moved", fjomp_tracks_sum(FJOMP_MOVED));
    print_count(out, "steals", fjomp_tracks_sum(FJOMP_STEALS));
    print_count(out, "sleeps", fjomp_tracks_sum(FJOMP_SLEEPS));
    fprintf(out, "\n  %6s %10s %10s %6s %12s %10s %10s\n", "worker", "busy", "idle", "busy%",
            "tasks run", "steals", "sleeps");
    for (const struct fjomp_track *track = fjomp_first_track(); track;
         track = fjomp_next_track(track)) {
        double busy = (double)fjomp_track_read(track, FJOMP_BUSY),
               idle = (double)fjomp_track_read(track, FJOMP_IDLE);
        fprintf(out, "  %6u %10s %10s %6.0f %12" PRIu64 " %10" PRIu64 " %10" PRIu64 "\n",
                track->number, duration(busy).is, duration(idle).is, 100 * ratio(busy, busy + idle),
                fjomp_track_read(track, FJOMP_RAN), fjomp_track_read(track, FJOMP_STEALS),
                fjomp_track_read(track, FJOMP_SLEEPS));
    }
}

static void print_parallelism(FILE *out, const char *label, double work, double span)
{
    fprintf(out, "  %-18s %10s %10s %12.2f\n", label, duration(work).is, duration(span).is,
            ratio(work, span));
}

/* No schedule beats the upper bound, and any that leaves no core idle in vain meets the lower. */
static void print_speed_ups(FILE *out, double work, double span)
{
    static const int cores[] = {2, 4, 8, 16, 32, 64, 256};
    static const char *const labels[] = {"cores", "speed-up at most", "with no overhead, at least"};
    for (size_t row = 0; row < FJ_LENGTH(labels); row++) {
        fprintf(out, "\n  %-26s", labels[row]);
        for (size_t i = 0; i < FJ_LENGTH(cores); i++) {
            double time =
                row == 1 ? FJ_MAX(work / cores[i], span) : (work - span) / cores[i] + span;
            fprintf(out, " %6.*f", row > 0, row > 0 ? ratio(work, time) : cores[i]);
        }
    }
    fputc('\n', out);
}

static int by_work(const void *a, const void *b)
{
    uint64_t left = (*(struct fjomp_construct *const *)a)->work;
    uint64_t right = (*(struct fjomp_construct *const *)b)->work;
    return (left < right) - (left > right);
}

/* Sums the tracks' tallies. Returns the constructs with the most work first. */
static struct fjomp_construct **gather_constructs(size_t *count)
{
    struct fjomp_construct **list = fj_allocate(0);
    for (const struct fjomp_track *track = fjomp_first_track(); track;
         track = fjomp_next_track(track))
        for (const struct fjomp_tally *tally = fj_load(&track->tallies.first, acquire); tally;
             tally = tally->next) {
            struct fjomp_construct *construct = tally->construct;
            uint64_t longest = fj_load(&tally->longest, relaxed);
            if (!construct->name) {
                fjomp_construct_name(construct);
                list = fj_reallocate(list, *count + 1, sizeof *list);
                list[(*count)++] = construct;
            }
            construct->count += fj_load(&tally->count, relaxed);
            construct->work += fj_load(&tally->work, relaxed);
            construct->longest = FJ_MAX(construct->longest, longest);
        }
    qsort(list, *count, sizeof *list, by_work);
    return list;
}

static void print_constructs(FILE *out)
{
    size_t count = 0;
    struct fjomp_construct **list = gather_constructs(&count);
    double tasks = 0, task_work = 0;
    if (count)
        fprintf(out, "\n  %-9s %11s %10s %10s %10s  name\n", "construct", "count", "work", "mean",
                "longest");
    for (size_t i = 0; i < count; i++) {
        const struct fjomp_construct *construct = list[i];
        double work = (double)construct->work;
        fprintf(out, "  %-9s %11" PRIu64 " %10s %10s %10s  ",
                construct->is_region ? "parallel" : "task", construct->count, duration(work).is,
                duration(ratio(work, (double)construct->count)).is,
                duration((double)construct->longest).is);
        print_name(out, construct->name);
        if (construct->source) {
            fputs(" at ", out);
            print_name(out, construct->source);
        }
        fputc('\n', out);
        tasks += construct->is_region ? 0 : (double)construct->count;
        task_work += construct->is_region ? 0 : work;
    }
    free(list);
    if (task_work < tasks * SHORT_TASK_NS)
        fputs("\n  Tasks average under a microsecond, so reading the clock is a large part of "
              "their work.\n",
              out);
}

/* Application threads count as running side by side. */
static uint64_t span_of_regions(uint64_t whole_span)
{
    uint64_t longest = 0;
    for (const struct fjomp_track *track = fjomp_first_track(); track;
         track = fjomp_next_track(track)) {
        uint64_t span = fjomp_track_read(track, FJOMP_REGION_SPAN),
                 open = fjomp_track_read(track, FJOMP_OPEN_SPAN);
        if (open && open <= whole_span)
            span += whole_span - open + 1;
        longest = FJ_MAX(longest, span);
    }
    return longest;
}

void fjomp_print_profile(FILE *out, uint64_t inherited_span)
{
    uint64_t whole_span = fjomp_tracks_max(FJOMP_SPAN);
    double span = (double)(whole_span - FJ_MIN(whole_span, inherited_span));
    double region_work = (double)fjomp_tracks_sum(FJOMP_REGION_WORK);
    double work = region_work + (double)fjomp_tracks_sum(FJOMP_SERIAL_WORK);
    print_heading(out, "profile");
    fprintf(out, "  %-18s %10s %10s %12s\n", "", "work", "span", "parallelism");
    print_parallelism(out, "whole program", work, span);
    print_parallelism(out, "parallel regions", region_work, (double)span_of_regions(whole_span));
    print_speed_ups(out, work, span);
    print_constructs(out);
    uint64_t in_pieces = fjomp_tracks_sum(FJOMP_DIVISIBLE_WORK);
    if (region_work > 2 * (double)in_pieces)
        fprintf(out,
                "\n  Most work in regions is in neither tasks nor dynamic loops, so it counts as "
                "one piece\n"
                "  for each thread (%" PRIu64
                " here). To predict N cores, profile with OMP_NUM_THREADS=N.\n",
                fjomp_tracks_max(FJOMP_LARGEST_TEAM));
}
