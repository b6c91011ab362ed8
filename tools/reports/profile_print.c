/* The profile, as text and as JSON. */
#include "tools/json.h"
#include "tools/reports/profile.h"

#include <inttypes.h>

enum { MOST_LOSSES = 8, MOST_CONSTRUCTS = 20, SHORT_TASK_NS = 1000 };

/* A part of the total that is not worth a line. */
static const double NEGLIGIBLE = 0.005;

static const struct {
    const char *label, *key;
} uses[USES] = {
    [WORK] = {"work", "work"},
    [SERIAL_CODE] = {"serial code", "serial_code"},
    [IMBALANCE] = {"imbalance at barriers", "imbalance"},
    [LOCKS] = {"waiting for locks", "locks"},
    [NO_TASKS] = {"lack of tasks", "lack_of_tasks"},
    [THROTTLING] = {"throttling", "throttling"},
    [RUNTIME] = {"the runtime's own cost", "runtime"},
    [NO_CPU] = {"waiting for a CPU", "no_cpu"},
    [MEASURING] = {"the profile's own cost", "measuring"},
};

static const char *const kinds[] = {
    [SERIAL_SITE] = "serial",       [START_SITE] = "start-up",     [REGION_SITE] = "parallel",
    [TASK_SITE] = "task",           [BARRIER_SITE] = "barrier",    [TASKWAIT_SITE] = "taskwait",
    [TASKGROUP_SITE] = "taskgroup", [CREATION_SITE] = "creation",  [LOCK_SITE] = "lock",
    [CRITICAL_SITE] = "critical",   [ATOMIC_SITE] = "atomic",      [ORDERED_SITE] = "ordered",
    [POOL_SITE] = "pool",           [BEFORE_POOL_SITE] = "serial",
};

static void print_place(FILE *out, const struct site *site)
{
    if (site->kind == SERIAL_SITE || site->kind == START_SITE)
        fputs(site->function ? "before " : "after the last parallel code", out);
    else if (site->kind >= POOL_SITE)
        fputs(site->kind == POOL_SITE ? "between tasks" : "before calls of a pool", out);
    else if (site->kind > TASK_SITE)
        fputs("in ", out);
    print_name(out, site->function ?: "");
    fputs(site->source ? " at " : "", out);
    print_name(out, site->source ?: "");
    fputc('\n', out);
}

static const struct site *most_of_span(const struct profile *profile)
{
    const struct site *most = NULL;
    for (size_t i = 0; i < profile->construct_count; i++)
        if (profile->constructs[i]->span > (most ? most->span : 0))
            most = profile->constructs[i];
    return most;
}

static void print_losses(FILE *out, const struct profile *profile)
{
    for (size_t i = 0; i < FJ_MIN(profile->loss_count, MOST_LOSSES); i++) {
        const struct loss *loss = &profile->losses[i];
        if (loss->time < NEGLIGIBLE * profile->total)
            break;
        if (i == 0)
            fprintf(out, "\n  %10s %6s  %-22s  where\n", "lost", "share", "to");
        fprintf(out, "  %10s %5.1f%%  %-22s  %s ", duration(loss->time).are,
                100 * ratio(loss->time, profile->total), uses[loss->use].label,
                loss->use == SERIAL_CODE && loss->site->kind == REGION_SITE
                    ? "too small a team in"
                    : kinds[loss->site->kind]);
        print_place(out, loss->site);
    }
}

static void print_answer(FILE *out, const struct profile *profile)
{
    const struct site *longest = profile->has_span ? most_of_span(profile) : NULL;
    double loss = ratio(profile->time[profile->main_loss], profile->total);
    fprintf(out, "  %u thread%s for %s: %.0f%% work", profile->threads,
            profile->threads == 1 ? "" : "s", duration(profile->elapsed).are,
            100 * ratio(profile->work, profile->total));
    if (profile->main_loss != WORK && loss >= NEGLIGIBLE)
        fprintf(out, ". The largest loss is %s, %.0f%%", uses[profile->main_loss].label,
                100 * loss);
    fputs(".\n", out);
    if (longest) {
        fprintf(out, "  No speed-up can pass %.1f, and %.0f%% of the span is %s ",
                ratio(profile->work, profile->span),
                100 * ratio((double)longest->span, profile->attributed_span), kinds[longest->kind]);
        print_place(out, longest);
    }
    print_losses(out, profile);
    fprintf(out, "\n  %-24s %10s %6s\n", "the threads' time", "", "share");
    for (enum use use = 0; use < USES; use++)
        fprintf(out, "    %-22s %10s %5.1f%%\n", uses[use].label, duration(profile->time[use]).are,
                100 * ratio(profile->time[use], profile->total));
}

static void print_parallelism(FILE *out, const char *label, double work, double span)
{
    fprintf(out, "  %-18s %10s %10s %12.2f\n", label, duration(work).are, duration(span).are,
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

static void print_constructs(FILE *out, const struct profile *profile)
{
    fprintf(out, "\n  %-9s %11s %10s %10s %10s %6s  name\n", "construct", "count", "work", "mean",
            "longest", "span");
    for (size_t i = 0; i < profile->construct_count; i++) {
        const struct site *site = profile->constructs[i];
        double work = (double)site->time[WORK],
               share = ratio((double)site->span, profile->attributed_span);
        uint64_t count = FJ_MAX(site->count, 1);
        if (i >= MOST_CONSTRUCTS && share < 0.01)
            continue;
        fprintf(out, "  %-9s %11" PRIu64 " %10s %10s %10s ", kinds[site->kind], count,
                duration(work).are, duration(work / (double)count).are,
                is_serial(site->kind) ? "-" : duration((double)site->longest).are);
        if (profile->has_span)
            fprintf(out, "%5.1f%%  ", 100 * share);
        else
            fprintf(out, "%6s  ", "-");
        print_place(out, site);
    }
    if (profile->construct_count > MOST_CONSTRUCTS)
        fprintf(out, "  The JSON form lists all %zu.\n", profile->construct_count);
}

static void print_advice(FILE *out, const struct figures *figures, const struct profile *profile)
{
    double tasks = 0, task_work = 0;
    for (size_t i = 0; i < profile->construct_count; i++)
        if (profile->constructs[i]->kind == TASK_SITE) {
            tasks += (double)profile->constructs[i]->count;
            task_work += (double)profile->constructs[i]->time[WORK];
        }
    if (task_work < tasks * SHORT_TASK_NS)
        fputs("\n  Tasks average under a microsecond, so reading the clock is a large part of "
              "their work.\n",
              out);
    if (profile->has_span && profile->region_work > 2 * (double)sum_of(figures, DIVISIBLE_WORK))
        fprintf(out,
                "\n  Most work in regions is in neither tasks nor dynamic loops, so it counts as "
                "one piece\n"
                "  for each thread (%" PRIu64
                " here). To predict N cores, profile with OMP_NUM_THREADS=N.\n",
                most_of(figures, LARGEST_TEAM));
#ifndef HAVE_LIBDW
    fputs("\n  For names and source lines, install libdw (libdw-dev), and configure libfj again.\n",
          out);
#endif
}

static void print_text(FILE *out, const struct summary *summary, const struct profile *profile)
{
    print_heading(out, summary, "profile");
    print_answer(out, profile);
    if (profile->has_span) {
        fprintf(out, "\n  %-18s %10s %10s %12s\n", "", "work", "span", "parallelism");
        print_parallelism(out, "whole program", profile->work, profile->span);
        print_parallelism(out, "parallel regions", profile->region_work, profile->region_span);
        print_speed_ups(out, profile->work, profile->span);
    }
    print_constructs(out, profile);
    print_advice(out, summary->figures, profile);
}

static void begin_json_site(FILE *out, const struct site *site, size_t index)
{
    fprintf(out, "%s{\"kind\":\"%s\",\"function\":", index ? "," : "", kinds[site->kind]);
    json_string(out, site->function);
    fputs(",\"source\":", out);
    json_string(out, site->source);
}

static void print_json_span(FILE *out, const struct profile *profile, const char *key, double value)
{
    fprintf(out, profile->has_span ? ",\"%s\":%.9f" : ",\"%s\":null", key, value);
}

static void print_json(FILE *out, const struct profile *profile)
{
    fprintf(out,
            ",\"profile\":{\"threads\":%u,\"elapsed_seconds\":%.9f,\"region_work_seconds\":%.9f",
            profile->threads, profile->elapsed / 1e9, profile->region_work / 1e9);
    print_json_span(out, profile, "span_seconds", profile->span / 1e9);
    print_json_span(out, profile, "region_span_seconds", profile->region_span / 1e9);
    for (enum use use = 0; use < USES; use++)
        fprintf(out, "%s\"%s\":%.9f", use ? "," : ",\"seconds\":{", uses[use].key,
                profile->time[use] / 1e9);
    fputs("},\"losses\":[", out);
    for (size_t i = 0; i < profile->loss_count; i++) {
        begin_json_site(out, profile->losses[i].site, i);
        fprintf(out, ",\"cause\":\"%s\",\"seconds\":%.9f}", uses[profile->losses[i].use].key,
                profile->losses[i].time / 1e9);
    }
    fputs("],\"constructs\":[", out);
    for (size_t i = 0; i < profile->construct_count; i++) {
        const struct site *site = profile->constructs[i];
        begin_json_site(out, site, i);
        fprintf(out, ",\"count\":%" PRIu64 ",\"work_seconds\":%.9f", FJ_MAX(site->count, 1),
                (double)site->time[WORK] / 1e9);
        print_json_span(out, profile, "share_of_span",
                        ratio((double)site->span, profile->attributed_span));
        fputc('}', out);
    }
    fputs("]}", out);
}

void print_profile(FILE *out, const struct summary *summary)
{
    struct profile profile = profile_create(summary);
    if (summary->figures->json)
        print_json(out, &profile);
    else
        print_text(out, summary, &profile);
    profile_destroy(&profile);
}
