/* The statistics. */
#include "tools/reports/report.h"

#include <inttypes.h>

static void print_counts(FILE *out, const struct figures *figures)
{
    uint64_t at_once = sum_of(figures, AT_ONCE), created = sum_of(figures, CREATED);
    const struct {
        const char *label, *key;
        uint64_t count;
    } rows[] = {
        {"parallel regions", "regions", sum_of(figures, REGIONS)},
        {"  nested", "nested_regions", sum_of(figures, NESTED_REGIONS)},
        {"largest team", "largest_team", most_of(figures, LARGEST_TEAM)},
        {"tasks created", "tasks_created", created},
        {"  deferred", "tasks_deferred", elapsed(at_once, created)},
        {"  run at once", "tasks_run_at_once", at_once},
        {"tasks moved", "tasks_moved", sum_of(figures, MOVED)},
        {sum_of(figures, POOL_VISITS) ? "queued pool tasks" : NULL, "pool_tasks",
         sum_of(figures, POOL_TASKS)},
        {"steals", "steals", sum_of(figures, STEALS)},
        {"sleeps", "sleeps", sum_of(figures, SLEEPS)},
    };
    for (size_t i = 0; i < FJ_LENGTH(rows); i++)
        if (figures->json)
            fprintf(out, "\"%s\":%" PRIu64 ",", rows[i].key, rows[i].count);
        else if (rows[i].label)
            fprintf(out, "  %-22s %12" PRIu64 "\n", rows[i].label, rows[i].count);
}

static void print_worker(FILE *out, const struct summary *summary, const struct track *track)
{
    uint64_t value[COUNTERS];
    for (enum counter counter = 0; counter < COUNTERS; counter++)
        value[counter] = counter_of(track, counter, summary->ended);
    double busy = (double)value[BUSY], idle = (double)value[IDLE];
    uint64_t ran = value[RAN] + value[POOL_TASKS];
    if (summary->figures->json)
        fprintf(out,
                "%s{\"busy_seconds\":%.9f,\"idle_seconds\":%.9f,\"tasks_run\":%" PRIu64
                ",\"steals\":%" PRIu64 ",\"sleeps\":%" PRIu64 "}",
                track->number ? "," : "", busy / 1e9, idle / 1e9, ran, value[STEALS],
                value[SLEEPS]);
    else
        fprintf(out, "  %6u %10s %10s %6.0f %12" PRIu64 " %10" PRIu64 " %10" PRIu64 "\n",
                track->number, duration(busy).are, duration(idle).are,
                100 * ratio(busy, busy + idle), ran, value[STEALS], value[SLEEPS]);
}

void print_stats(FILE *out, const struct summary *summary)
{
    const struct figures *figures = summary->figures;
    if (figures->json)
        fputs(",\"stats\":{", out);
    else
        print_heading(out, summary, "statistics");
    print_counts(out, figures);
    if (figures->json)
        fputs("\"workers\":[", out);
    else
        fprintf(out, "\n  %6s %10s %10s %6s %12s %10s %10s\n", "worker", "busy", "idle", "busy%",
                "tasks run", "steals", "sleeps");
    for (EACH_TRACK(track, figures))
        print_worker(out, summary, track);
    if (figures->json)
        fputs("]}", out);
}
