/* The report for programs. fjrun(1) describes its fields. */
#include "tools/compare/report.h"

#include <string.h>
#include <sys/wait.h>

/* The length of the UTF-8 character at START, or 0 if it is malformed. */
static size_t character_length(const unsigned char *start, size_t room)
{
    static const uint32_t least[] = {[2] = 0x80, 0x800, 0x10000};
    if (*start < 0x80)
        return 1;
    size_t length = *start >= 0xf0 ? 4 : *start >= 0xe0 ? 3 : 2;
    if (*start < 0xc0 || *start > 0xf4 || length > room)
        return 0;
    uint32_t code = *start & (0x7f >> length);
    for (size_t i = 1; i < length; i++) {
        if (start[i] >> 6 != 2)
            return 0;
        code = code << 6 | (start[i] & 0x3f);
    }
    bool is_surrogate = code >> 11 == 0xd800 >> 11;
    return code >= least[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

static void print_string(struct text text)
{
    if (!text.start) {
        fputs("null", stdout);
        return;
    }
    putchar('"');
    for (size_t i = 0; i < text.length;) {
        const unsigned char *next = (const unsigned char *)text.start + i;
        size_t length = character_length(next, text.length - i);
        if (!length || *next < ' ' || *next == '"' || *next == '\\')
            printf("\\u%04x", length ? *next : 0xfffd);
        else
            fwrite(next, 1, length, stdout);
        i += FJ_MAX(length, 1);
    }
    putchar('"');
}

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
        print_string(series->output.expected);
        fputs(", \"found_line\": ", stdout);
        print_string(series->output.found);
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
        print_string((struct text){*word, strlen(*word)});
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
