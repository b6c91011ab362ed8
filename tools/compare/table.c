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

static void print_row(const struct trial *trial, enum row row, double time_limit)
{
    const struct series *series = &trial->on[row];
    printf("  %-8s", series->name);
    if (series->timed_out) {
        printf(" stopped at the time limit of %g s\n", time_limit);
        return;
    }
    printf(series->team ? " %5d" : "     ?", series->team);
    print_time(geometric_mean(series->wall, series->timed));
    print_time(geometric_mean(series->cpu, series->timed));
    printf(" %9.1f MB", 1e-6 * (double)series->peak_bytes);
    struct speed_up gain;
    if (speed_up_over(trial, row, &gain))
        printf("   %.2fx (%.2f to %.2f), %s", gain.ratio, gain.low, gain.high,
               gain.noise       ? "only noise"
               : gain.ratio > 1 ? "faster"
                                : "slower");
    else if (has_failed(series))
        fputs("   none: the program failed", stdout);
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
static void print_differing_lines(const struct trial *trial, enum row row,
                                  struct output_verdict verdict)
{
    struct text lines[] = {verdict.expected, verdict.found};
    size_t common = 0;
    while (lines[0].start && lines[1].start && common < FJ_MIN(lines[0].length, lines[1].length) &&
           lines[0].start[common] == lines[1].start[common])
        common++;
    size_t from = common < EXCERPT_BYTES ? 0 : common - EXCERPT_BYTES / 2;
    for (int i = 0; i < 2; i++) {
        printf("    %-8s ", trial->on[i ? row : STOCK].name);
        print_escaped(stdout, lines[i], from, EXCERPT_BYTES);
        if (!lines[i].start)
            fputs("(no such line)", stdout);
        else if (lines[i].start[lines[i].length - 1] != '\n')
            fputs(" (no newline)", stdout);
        putchar('\n');
    }
}

/* NAME is NULL for standard output. */
static void print_output(const struct trial *trial, enum row row, struct output_verdict verdict,
                         const char *name)
{
    const char *stock = trial->on[STOCK].name;
    const char *what = name ? "contents" : "output";
    if (name)
        printf("    %s: ", name);
    switch (verdict.likeness) {
    case OUTPUT_NONE:
        puts(name ? "NOT compared, since neither run wrote anything there" : "no output");
        return;
    case OUTPUT_SAME:
        printf("the same %s\n", what);
        return;
    case OUTPUT_VARIES:
        printf("the same %s, apart from what varies on %s itself\n", what, stock);
        return;
    case OUTPUT_PARTLY:
        printf("%zu of %zu lines; the rest were NOT compared, since their number varies on %s "
               "itself\n",
               verdict.compared, verdict.lines, stock);
        return;
    case OUTPUT_UNCHECKED:
        printf("%s NOT compared, since all of it varies on %s itself\n", what, stock);
        return;
    case OUTPUT_REORDERED:
        printf("the same lines of %s in another order\n", what);
        break;
    case OUTPUT_DIFFERS:
        printf("different %s\n", what);
    }
    if (!verdict.expected.start && !verdict.found.start)
        return;
    print_differing_lines(trial, row, verdict);
    if (verdict.likeness == OUTPUT_DIFFERS && row == OURS)
        puts("    (--ignore REGEX leaves out lines that may differ, such as timings)");
}

static void print_verdict(const struct options *options, const struct trial *trial, enum row row)
{
    static const char *const verdicts[] = {[AGREES] = "agrees with",
                                           [AGREES_IN_PART] = "was compared only in part with",
                                           [NOTHING_COMPARED] = "has no result to compare with",
                                           [DISAGREES] = "DISAGREES with"};
    const struct series *series = &trial->on[row], *stock = &trial->on[STOCK];
    if (!series->judged) {
        printf("  %s was not checked against %s: one of them never finished\n", series->name,
               stock->name);
        return;
    }
    enum agreement verdict = agreement(series, options);
    printf("  %s %s %s: ", series->name, verdicts[verdict], stock->name);
    if (series->odd_status < 0) {
        fputs("the same exit status", stdout);
    } else {
        print_status(series->statuses[series->odd_status]);
        fputs(" instead of ", stdout);
        print_status(stock->statuses[0]);
    }
    fputs(", and ", stdout);
    for (int i = 0; i <= options->file_count; i++)
        print_output(trial, row, series->outputs[i].verdict, i ? options->files[i - 1] : NULL);
    if (verdict == NOTHING_COMPARED && row == OURS && !options->file_count)
        puts("    (--file FILE compares a file that the program writes)");
    if (series->odd_status >= 0)
        print_errors(stdout, series->errors[series->odd_status]);
}

static void print_trial(const struct options *options, const struct trial *trial)
{
    if (trial->threads)
        printf("With %d thread%s:\n", trial->threads, trial->threads == 1 ? "" : "s");
    printf("  %-8s %5s %11s %11s %12s   %s\n", "runtime", "team", "wall time", "CPU time",
           "peak memory", "libfj's speed-up (95% interval)");
    for (enum row row = 0; row < ROWS; row++)
        if (trial->on[row].wanted)
            print_row(trial, row, options->time_limit);
    putchar('\n');
    for (enum row row = OURS; row < ROWS; row++)
        if (trial->on[row].wanted)
            print_verdict(options, trial, row);

    const struct series *stock = &trial->on[STOCK];
    if (trial->threads && stock->team && stock->team != trial->threads)
        printf("  The program chose a team of %d itself, whatever OMP_NUM_THREADS said.\n",
               stock->team);
    for (int i = 0; i < stock->status_count; i++)
        if (stock->statuses[i] != 0) {
            printf("  On %s itself the program ends with ", stock->name);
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
        print_trial(options, &trials[i]);
    }
}
