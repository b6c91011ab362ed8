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

static void print_output(struct output_verdict verdict)
{
    static const char *const names[] = {"same",      "same",      "varies", "partly",
                                        "unchecked", "reordered", "differs"};
    printf("\"output\": \"%s\"", names[verdict.likeness]);
    if (verdict.likeness == OUTPUT_PARTLY)
        printf(", \"lines\": %zu, \"lines_compared\": %zu", verdict.lines, verdict.compared);
    if (verdict.likeness >= OUTPUT_REORDERED) {
        fputs(", \"expected_line\": ", stdout);
        json_text(stdout, verdict.expected);
        fputs(", \"found_line\": ", stdout);
        json_text(stdout, verdict.found);
    }
}

static void print_verdict(const struct options *options, const struct series *series)
{
    enum agreement verdict = agreement(series, options);
    printf(",\n      \"agrees\": %s, ", verdict == AGREES      ? "true"
                                        : verdict == DISAGREES ? "false"
                                                               : "null");
    print_output(series->outputs[0].verdict);
    fputs(", \"files\": [", stdout);
    for (int i = 0; i < options->file_count; i++) {
        struct output_verdict file = series->outputs[1 + i].verdict;
        file.likeness = file.likeness == OUTPUT_NONE ? OUTPUT_UNCHECKED : file.likeness;
        printf("%s{\"name\": ", i ? ", " : "");
        json_string(stdout, options->files[i]);
        fputs(", ", stdout);
        print_output(file);
        putchar('}');
    }
    putchar(']');
}

static void print_series(const struct options *options, const struct trial *trial, enum row row)
{
    const struct series *series = &trial->on[row];
    printf("    \"%s\": {\n      \"timed_out\": %s, \"exit_statuses\": [", series->name,
           boolean(series->timed_out));
    for (int i = 0; i < series->status_count; i++) {
        int status = series->statuses[i];
        printf("%s%d", i ? ", " : "",
               WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status));
    }
    putchar(']');
    printf(series->team ? ", \"team\": %d" : ", \"team\": null", series->team);
    if (!series->timed_out) {
        print_times("wall", series->wall, series->timed);
        print_times("cpu", series->cpu, series->timed);
        printf(",\n      \"peak_bytes\": %ld", series->peak_bytes);
    }
    struct speed_up gain;
    if (speed_up_over(trial, row, &gain))
        printf(",\n      \"libfj_speed_up\": {\"ratio\": %.6g, \"low\": %.6g, \"high\": %.6g, "
               "\"noise\": %s}",
               gain.ratio, gain.low, gain.high, boolean(gain.noise));
    if (series->judged)
        print_verdict(options, series);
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
        printf(", \"baseline\": \"%s\"", trials[i].on[STOCK].name);
        for (enum row row = 0; row < ROWS; row++)
            if (trials[i].on[row].wanted) {
                fputs(",\n", stdout);
                print_series(options, &trials[i], row);
            }
        putchar('}');
    }
    puts("]}");
}
