#include "tools/compare/outputs.h"

#include "tools/compare/shapes.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef int order_fn(const void *first, const void *second);

struct baseline {
    const regex_t *ignore;
    order_fn *order; /* that the runs have been sorted in, or NULL */
    /* If the runs' lengths vary: their lines of the shapes whose number does not. Else NULL. */
    struct baseline *steady;
    struct shapes shapes;
    int count;
    struct lines runs[];
};

/* A progress bar ends its lines with a carriage return. */
static struct text next_line(struct text *rest)
{
    struct text line = {rest->start, 0};
    for (bool ended = false; !ended && line.length < rest->length;) {
        char c = line.start[line.length++];
        ended = c == '\n' ||
                (c == '\r' && line.length < rest->length && line.start[line.length] != '\n');
    }
    *rest = (struct text){rest->start + line.length, rest->length - line.length};
    return line;
}

static bool is_ignored(struct text line, const regex_t *ignore)
{
    if (!ignore)
        return false;
    size_t length = line.length - (line.start[line.length - 1] == '\n');
    regmatch_t range = {0, (regoff_t)FJ_MIN(length, INT_MAX)};
    return regexec(ignore, line.start, 1, &range, REG_STARTEND) == 0;
}

static struct lines split(struct text output, const regex_t *ignore)
{
    size_t most = 0;
    for (struct text rest = output; rest.length; next_line(&rest))
        most++;
    struct lines lines = {allocate(most, sizeof(struct text)), 0};
    while (output.length) {
        struct text line = next_line(&output);
        if (!is_ignored(line, ignore))
            lines.at[lines.count++] = line;
    }
    return lines;
}

static int line_order(const void *first, const void *second)
{
    const struct text *a = first, *b = second;
    return memcmp(a->start, b->start, FJ_MIN(a->length, b->length))
               ?: (a->length > b->length) - (a->length < b->length);
}

static struct lines sorted_copy(struct lines lines, order_fn *order)
{
    struct lines copy = {allocate(lines.count, sizeof *lines.at), lines.count};
    memcpy(copy.at, lines.at, lines.count * sizeof *lines.at);
    qsort(copy.at, copy.count, sizeof *copy.at, order);
    return copy;
}

/* Lines count from 0 at the top, and from -1 at the bottom. */
static struct text line_at(struct lines lines, ptrdiff_t index)
{
    size_t place = index < 0 ? lines.count + index : (size_t)index;
    return place < lines.count ? lines.at[place] : (struct text){NULL, 0};
}

static bool is_steady(const struct lines *runs, int count, ptrdiff_t index)
{
    for (int run = 1; run < count; run++)
        if (!same_text(line_at(runs[0], index), line_at(runs[run], index)))
            return false;
    return true;
}

static size_t steady_lines(const struct lines *runs, int count)
{
    size_t steady = 0;
    for (size_t i = 0; i < runs[0].count; i++)
        steady += is_steady(runs, count, (ptrdiff_t)i);
    return steady;
}

/* Sorts the runs in ORDER if that brings more of their lines into agreement. */
static void sort_if_shuffled(struct baseline *baseline, order_fn *order)
{
    struct lines *runs = baseline->runs, *sorted = allocate(baseline->count, sizeof *sorted);
    for (int run = 0; run < baseline->count; run++)
        sorted[run] = sorted_copy(runs[run], order);
    bool shuffled = steady_lines(sorted, baseline->count) > steady_lines(runs, baseline->count);
    for (int run = 0; run < baseline->count; run++) {
        free(shuffled ? runs[run].at : sorted[run].at);
        if (shuffled)
            runs[run] = sorted[run];
    }
    free(sorted);
    baseline->order = shuffled ? order : baseline->order;
}

static struct baseline *new_baseline(int count)
{
    struct baseline *baseline = allocate(1, sizeof *baseline + count * sizeof(struct lines));
    baseline->count = count;
    return baseline;
}

struct baseline *baseline_create(const struct text *outputs, int count, const regex_t *ignore)
{
    struct baseline *baseline = new_baseline(count), *aligned = baseline;
    bool any_length = false;
    baseline->ignore = ignore;
    for (int run = 0; run < count; run++) {
        baseline->runs[run] = split(outputs[run], ignore);
        any_length |= baseline->runs[run].count != baseline->runs[0].count;
    }
    if (any_length) {
        baseline->shapes = steady_shapes(baseline->runs, count);
        baseline->steady = aligned = new_baseline(count);
        for (int run = 0; run < count; run++)
            aligned->runs[run] = lines_with(baseline->shapes, baseline->runs[run]);
    }
    if (count > 1) {
        sort_if_shuffled(aligned, shape_order);
        sort_if_shuffled(aligned, line_order);
    }
    return baseline;
}

void baseline_destroy(struct baseline *baseline)
{
    if (baseline->steady)
        baseline_destroy(baseline->steady);
    for (int run = 0; run < baseline->count; run++)
        free(baseline->runs[run].at);
    free(baseline->shapes.at);
    free(baseline);
}

/* Not '.', ':', '-' or '/': a number, a time or a date is one word, and varies as a whole. */
static bool ends_word(char c)
{
    return strchr(" \t\r\n,;=|\"'()[]{}<>", c) != NULL;
}

/* Empty at the end of the line. */
static struct text next_word(struct text *rest)
{
    const char *start = rest->start, *limit = start + rest->length;
    while (start < limit && ends_word(*start))
        start++;
    const char *end = start;
    while (end < limit && !ends_word(*end))
        end++;
    *rest = (struct text){end, limit - end};
    return (struct text){start, end - start};
}

/* Whether WORD, which REST follows, is a time such as 0:01:30, 0.25u or 12 ms. */
static bool is_timing(struct text word, struct text rest)
{
    static const char *const units[] = {"s", "ms", "us", "ns", "u", "sec", "secs", "seconds"};
    if (!word.length || !isdigit((unsigned char)*word.start))
        return false;
    int colons = 0;
    for (; word.length && strchr("0123456789.:", *word.start); word.start++, word.length--)
        colons += *word.start == ':';
    if (colons == 2 && !word.length)
        return true;
    struct text unit = word.length ? word : next_word(&rest);
    for (size_t i = 0; i < FJ_LENGTH(units); i++)
        if (same_text(unit, (struct text){units[i], strlen(units[i])}))
            return true;
    return false;
}

/* Whether LINE has the words that all runs have at INDEX, up to where one of them ends. Sets
 * *CHECKED if there is such a word. */
static bool has_steady_words(const struct baseline *baseline, ptrdiff_t index, struct text line,
                             bool *checked)
{
    struct text *rests = allocate(baseline->count, sizeof *rests);
    for (int run = 0; run < baseline->count; run++)
        rests[run] = line_at(baseline->runs[run], index);
    bool matches = true;
    for (bool ended = false; matches && !ended;) {
        struct text word = next_word(&rests[0]), found = next_word(&line);
        /* A coarse timing can be steady by chance, and is the very thing a runtime changes. */
        bool steady = !is_timing(word, rests[0]) || !is_timing(found, line);
        ended = word.length == 0;
        for (int run = 1; run < baseline->count; run++) {
            struct text other = next_word(&rests[run]);
            steady &= same_text(word, other);
            ended |= other.length == 0;
        }
        matches = steady ? same_text(word, found) : ended || found.length;
        *checked |= steady && !ended;
    }
    free(rests);
    return matches;
}

static size_t count_words(struct text line)
{
    size_t count = 0;
    while (next_word(&line).length)
        count++;
    return count;
}

static struct text last_word(struct text *rest)
{
    while (rest->length && ends_word(rest->start[rest->length - 1]))
        rest->length--;
    size_t end = rest->length;
    while (rest->length && !ends_word(rest->start[rest->length - 1]))
        rest->length--;
    return (struct text){rest->start + rest->length, end - rest->length};
}

/* Where the runs' lines at INDEX differ in their number of words, as after a row of dots, whether
 * LINE ends with the words that they all end with. A word that repeats may come less often. */
static bool has_steady_ending(const struct baseline *baseline, ptrdiff_t index, struct text line)
{
    struct text *rests = allocate(baseline->count, sizeof *rests);
    bool steady = false, matches = true;
    for (int run = 0; run < baseline->count; run++) {
        rests[run] = line_at(baseline->runs[run], index);
        steady |= count_words(rests[run]) != count_words(rests[0]);
    }
    for (struct text later = {0}; steady && matches;) {
        struct text word = last_word(&rests[0]), found = last_word(&line);
        steady = word.length && !same_text(word, later) && !is_timing(word, later);
        for (int run = 1; run < baseline->count; run++)
            steady &= same_text(word, last_word(&rests[run]));
        matches = !steady || same_text(word, found);
        later = word;
    }
    free(rests);
    return matches;
}

static struct output_verdict differs_at(const struct baseline *baseline, struct lines lines,
                                        ptrdiff_t index)
{
    return (struct output_verdict){
        .likeness = OUTPUT_DIFFERS, line_at(baseline->runs[0], index), line_at(lines, index)};
}

/* Whether LINE fits the runs' lines at INDEX. Sets *CHECKED if they have anything in common. */
static bool fits(const struct baseline *baseline, ptrdiff_t index, struct text line, bool *checked)
{
    if (!is_steady(baseline->runs, baseline->count, index))
        return line.start && has_steady_words(baseline, index, line, checked) &&
               has_steady_ending(baseline, index, line);
    *checked = true;
    return same_text(line, line_at(baseline->runs[0], index));
}

static struct output_verdict judge_every_line(const struct baseline *baseline, struct lines lines)
{
    bool checked = false, varies = baseline->order;
    for (ptrdiff_t i = 0; i < (ptrdiff_t)FJ_MAX(lines.count, baseline->runs[0].count); i++) {
        if (!fits(baseline, i, line_at(lines, i), &checked))
            return differs_at(baseline, lines, i);
        varies |= !is_steady(baseline->runs, baseline->count, i);
    }
    if (!varies)
        return (struct output_verdict){.likeness = OUTPUT_SAME};
    return (struct output_verdict){.likeness = checked ? OUTPUT_VARIES : OUTPUT_UNCHECKED};
}

/* Whether the runs' lines at INDEX have anything in common. */
static bool is_shared(const struct baseline *baseline, ptrdiff_t index)
{
    bool shared = false;
    for (int run = 0; run < baseline->count; run++)
        if (!line_at(baseline->runs[run], index).start)
            return false;
    return fits(baseline, index, line_at(baseline->runs[0], index), &shared) && shared;
}

/* Walks in from each end, as far as the runs are alike. A line that repeats ends the walk too,
 * since a faster runtime may print fewer of it than the stock one ever did. */
static struct output_verdict judge_both_ends(const struct baseline *baseline, struct lines lines)
{
    bool checked = false;
    for (int step = 1; step >= -1; step -= 2)
        for (ptrdiff_t i = FJ_MIN(step, 0); is_shared(baseline, i); i += step) {
            if (!fits(baseline, i, line_at(lines, i), &checked))
                return differs_at(baseline, lines, i);
            if (same_text(line_at(baseline->runs[0], i), line_at(baseline->runs[0], i + step)))
                break;
        }
    return (struct output_verdict){.likeness = checked ? OUTPUT_VARIES : OUTPUT_UNCHECKED};
}

static bool same_once_sorted(struct lines a, struct lines b)
{
    if (a.count != b.count)
        return false;
    struct lines both[] = {sorted_copy(a, line_order), sorted_copy(b, line_order)};
    bool same = steady_lines(both, 2) == a.count;
    free(both[0].at);
    free(both[1].at);
    return same;
}

static struct output_verdict judge_aligned(const struct baseline *baseline, struct lines lines)
{
    if (baseline->order)
        qsort(lines.at, lines.count, sizeof *lines.at, baseline->order);
    return judge_every_line(baseline, lines);
}

static struct output_verdict judge_any_length(const struct baseline *baseline, struct lines lines)
{
    struct output_verdict ends = judge_both_ends(baseline, lines);
    struct lines steady = lines_with(baseline->shapes, lines);
    struct output_verdict verdict =
        ends.likeness == OUTPUT_DIFFERS ? ends : judge_aligned(baseline->steady, steady);
    bool checked =
        ends.likeness == OUTPUT_VARIES || (steady.count && verdict.likeness <= OUTPUT_VARIES);
    free(steady.at);
    if (verdict.likeness == OUTPUT_DIFFERS)
        return verdict;
    return (struct output_verdict){.likeness = checked ? OUTPUT_PARTLY : OUTPUT_UNCHECKED,
                                   .compared = steady.count,
                                   .lines = lines.count};
}

struct output_verdict baseline_judge(const struct baseline *baseline, struct text output)
{
    struct lines lines = split(output, baseline->ignore);
    struct output_verdict verdict =
        (baseline->steady ? judge_any_length : judge_aligned)(baseline, lines);
    if (verdict.likeness == OUTPUT_DIFFERS && same_once_sorted(lines, baseline->runs[0]))
        verdict.likeness = OUTPUT_REORDERED;
    free(lines.at);
    return verdict;
}
