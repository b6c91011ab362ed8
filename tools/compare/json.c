/* The report for programs. fjrun(1) describes its fields. */
#include "tools/json.h"
#include "tools/compare/report.h"

#include <string.h>
#include <sys/wait.h>

static const char *boolean(bool value)
{
    return value ? "true" : "false";
}

static void print_times(const char *name, const double *seconds, int count)
{
    printf(",\n      \"%s_seconds\": %.6f, \"%s_samples\": [", name, geometric_mean(seconds, count),
           name);
    for (int i = 0; i < count; i++)
        printf("%s%.6f", i ? ", " : "", seconds[i]);
    putchar(']');
}

static void print_verdict(const struct series *series)
{
    static const char *const outputs[] = {"same", "varies", "unchecked", "reordered", "differs"};
    printf(",\n      \"agrees\": %s, \"output\": \"%s\"", boolean(!disagrees(series)),
           outputs[series->output.likeness]);
    if (series->output.likeness >= OUTPUT_REORDERED) {
        fputs(", \"expected_line\": ", stdout);
        json_text(stdout, series->output.expected);
        fputs(", \"found_line\": ", stdout);
        json_text(stdout, series->output.found);
    }
}

static void print_series(const struct trial *trial, enum runtime runtime)
{
    const struct series *series = &trial->on[runtime];
    printf("    \"%s\": {\n      \"timed_out\": %s, \"exit_statuses\": [", runtime_names[runtime],
           boolean(series->timed_out));
    for (int i = 0; i < series->status_count; i++) {
        int status = series->statuses[i];
        printf("%s%d", i ? ", " : "",
               WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status));
    }
    putchar(']');
    if (!series->timed_out) {
        print_times("wall", series->wall, series->timed);
        print_times("cpu", series->cpu, series->timed);
        printf(",\n      \"peak_bytes\": %ld", series->peak_bytes);
    }
    struct speed_up gain;
    if (speed_up_over(trial, runtime, &gain))
        printf(",\n      \"libfj_speed_up\": {\"ratio\": %.6g, \"low\": %.6g, \"high\": %.6g, "
               "\"noise\": %s}",
               gain.ratio, gain.low, gain.high, boolean(gain.noise));
    if (series->judged)
        print_verdict(series);
    putchar('}');
}

void print_json(const struct options *options, const struct trial *trials)
{
    fputs("{\"command\": [", stdout);
    for (char **word = options->command; *word; word++) {
        fputs(word == options->command ? "" : ", ", stdout);
        json_string(stdout, *word);
    }
    printf("], \"runs\": %d, \"trials\": [", options->runs);
    for (int i = 0; i < options->thread_counts; i++) {
        printf("%s\n  {\"threads\": ", i ? "," : "");
        if (trials[i].threads)
            printf("%d", trials[i].threads);
        else
            fputs("null", stdout);
        for (enum runtime runtime = 0; runtime < RUNTIMES; runtime++)
            if (trials[i].on[runtime].wanted) {
                fputs(",\n", stdout);
                print_series(&trials[i], runtime);
            }
        putchar('}');
    }
    puts("]}");
}
