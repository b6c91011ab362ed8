/* The report for people. */
#include "tools/compare/report.h"

#include <ctype.h>
#include <string.h>
#include <sys/wait.h>

enum { EXCERPT_BYTES = 100, ERROR_LINES = 5 };

/* Control characters are spelled out, so the program's bytes cannot drive the terminal. */
static void print_escaped(FILE *stream, struct text line, size_t from, size_t most)
{
    size_t length = line.length - (line.length && line.start[line.length - 1] == '\n');
    fputs(from ? "..." : "", stream);
    for (size_t i = from; i < FJ_MIN(length, from + most); i++) {
        unsigned char c = line.start[i];
        fprintf(stream, iscntrl(c) && c != '\t' ? "\\x%02x" : "%c", c);
    }
    fputs(length > from + most ? "..." : "", stream);
}

void print_errors(FILE *stream, struct text errors)
{
    const char *end = errors.start + errors.length, *start = end;
    for (int lines = 0; lines < ERROR_LINES && start > errors.start; lines++) {
        const char *newline = memrchr(errors.start, '\n', start - 1 - errors.start);
        start = newline ? newline + 1 : errors.start;
    }
    while (start < end) {
        const char *newline = memchr(start, '\n', end - start), *next = newline ? newline + 1 : end;
        fputs("    ", stream);
        print_escaped(stream, (struct text){start, next - start}, 0, 3 * (size_t)EXCERPT_BYTES);
        fputc('\n', stream);
        start = next;
    }
}

static void print_time(double seconds)
{
    if (seconds < 1)
        printf(" %8.1f ms", 1e3 * seconds);
    else
        printf(" %8.2f s ", seconds);
}

static void print_row(const struct trial *trial, enum runtime runtime, double time_limit)
{
    const struct series *series = &trial->on[runtime];
    printf("  %-8s", runtime_names[runtime]);
    if (series->timed_out) {
        printf(" stopped at the time limit of %g s\n", time_limit);
        return;
    }
    print_time(geometric_mean(series->wall, series->timed));
    print_time(geometric_mean(series->cpu, series->timed));
    printf(" %9.1f MB", 1e-6 * (double)series->peak_bytes);
    struct speed_up gain;
    if (speed_up_over(trial, runtime, &gain))
        printf("   %.2fx (%.2f to %.2f), %s", gain.ratio, gain.low, gain.high,
               gain.noise       ? "only noise"
               : gain.ratio > 1 ? "faster"
                                : "slower");
    putchar('\n');
}

static void print_status(int status)
{
    if (WIFSIGNALED(status))
        printf("signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)));
    else
        printf("exit status %d", WEXITSTATUS(status));
}

/* Long lines are shown from shortly before their first difference. */
static void print_differing_lines(struct output_verdict verdict, enum runtime runtime)
{
    struct text lines[] = {verdict.expected, verdict.found};
    size_t common = 0;
    while (common < FJ_MIN(lines[0].length, lines[1].length) &&
           lines[0].start[common] == lines[1].start[common])
        common++;
    size_t from = common < EXCERPT_BYTES ? 0 : common - EXCERPT_BYTES / 2;
    for (int i = 0; i < 2; i++) {
        printf("    %-8s ", runtime_names[i ? runtime : LIBGOMP]);
        print_escaped(stdout, lines[i], from, EXCERPT_BYTES);
        if (!lines[i].start)
            fputs("(no such line)", stdout);
        else if (lines[i].start[lines[i].length - 1] != '\n')
            fputs(" (no newline)", stdout);
        putchar('\n');
    }
}

static void print_verdict(const struct trial *trial, enum runtime runtime)
{
    static const char *const outputs[] = {
        [OUTPUT_SAME] = "the same output",
        [OUTPUT_VARIES] = "the same output, apart from what varies on libgomp itself",
        [OUTPUT_UNCHECKED] = "output not checked, since all of it varies on libgomp itself",
        [OUTPUT_REORDERED] = "the same lines of output in another order",
        [OUTPUT_DIFFERS] = "different output",
    };
    const struct series *series = &trial->on[runtime];
    printf("  %s ", runtime_names[runtime]);
    if (!series->judged) {
        puts("was not checked against libgomp: one of them never finished");
        return;
    }
    printf("%s libgomp: ", disagrees(series) ? "DISAGREES with" : "agrees with");
    if (series->odd_status < 0) {
        fputs("the same exit status", stdout);
    } else {
        print_status(series->statuses[series->odd_status]);
        fputs(" instead of ", stdout);
        print_status(trial->on[LIBGOMP].statuses[0]);
    }
    printf(", and %s\n", outputs[series->output.likeness]);
    if (series->output.likeness >= OUTPUT_REORDERED)
        print_differing_lines(series->output, runtime);
    if (series->output.likeness == OUTPUT_DIFFERS && runtime == LIBFJ)
        puts("    (--ignore REGEX leaves out lines that may differ, such as timings)");
    if (series->odd_status >= 0)
        print_errors(stdout, series->errors[series->odd_status]);
}

static void print_trial(const struct trial *trial, double time_limit)
{
    if (trial->threads)
        printf("With %d thread%s:\n", trial->threads, trial->threads == 1 ? "" : "s");
    printf("  %-8s %11s %11s %12s   %s\n", "runtime", "wall time", "CPU time", "peak memory",
           "libfj's speed-up (95% interval)");
    for (enum runtime runtime = 0; runtime < RUNTIMES; runtime++)
        if (trial->on[runtime].wanted)
            print_row(trial, runtime, time_limit);
    putchar('\n');
    for (enum runtime runtime = LIBFJ; runtime < RUNTIMES; runtime++)
        if (trial->on[runtime].wanted)
            print_verdict(trial, runtime);

    const struct series *stock = &trial->on[LIBGOMP];
    for (int i = 0; i < stock->status_count; i++)
        if (stock->statuses[i] != 0) {
            fputs("  On libgomp itself the program ends with ", stdout);
            print_status(stock->statuses[i]);
            putchar('\n');
            print_errors(stdout, stock->errors[i]);
        }
}

void print_table(const struct options *options, const struct trial *trials)
{
    printf("Means of %d interleaved runs on each runtime\n", options->runs);
    for (int i = 0; i < options->thread_counts; i++) {
        putchar('\n');
        print_trial(&trials[i], options->time_limit);
    }
}
