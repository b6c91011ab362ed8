#include "tools/compare/results.h"

#include "tools/compare/teams.h"

#include <string.h>
#include <sys/wait.h>

static bool has_status(const struct series *series, int status)
{
    for (int i = 0; i < series->status_count; i++)
        if (series->statuses[i] == status)
            return true;
    return false;
}

static bool has_content(const struct contents *contents, struct text text)
{
    for (int i = 0; i < contents->count; i++)
        if (!contents->seen[i].start == !text.start && same_text(contents->seen[i], text))
            return true;
    return false;
}

static void keep(struct series *series, struct run run, bool status_counts, bool outputs_count)
{
    series->timed_out = run.timed_out;
    for (size_t i = 0; i < OUTPUTS; i++) {
        struct contents *contents = &series->outputs[i];
        if (outputs_count && !has_content(contents, run.outputs[i])) {
            contents->seen = resize(contents->seen, contents->count + 1, sizeof *contents->seen);
            contents->seen[contents->count++] = run.outputs[i];
        } else {
            unmap_file(run.outputs[i]);
        }
    }
    int status = run.status & ~WCOREFLAG;
    if (status_counts && !has_status(series, status)) {
        series->errors[series->status_count] = run.errors;
        series->statuses[series->status_count++] = status;
    } else {
        unmap_file(run.errors);
    }
}

void record_warm_up(struct series *series, struct run run)
{
    series->team = largest_team(run.outputs[0], run.errors);
    unmap_file(run.errors);
    run.errors = (struct text){"", 0};
    keep(series, run, !run.timed_out && WIFSIGNALED(run.status), false);
}

void record(struct series *series, struct run run)
{
    if (!run.timed_out) {
        series->wall[series->timed] = run.wall;
        series->cpu[series->timed++] = run.cpu;
        series->peak_bytes = FJ_MAX(series->peak_bytes, run.peak_bytes);
    }
    keep(series, run, !run.timed_out, !run.timed_out);
}

static bool is_binary(struct text text)
{
    return text.length && memchr(text.start, 0, text.length);
}

/* A file that is missing, or that has no lines, is either the same or not. */
static struct output_verdict judge_whole(const struct contents *ours, const struct contents *stock)
{
    if (stock->count > 1)
        return (struct output_verdict){.likeness = OUTPUT_UNCHECKED};
    if (ours->count > 1 || !has_content(stock, ours->seen[0]))
        return (struct output_verdict){.likeness = OUTPUT_DIFFERS};
    return (struct output_verdict){.likeness = stock->seen[0].length ? OUTPUT_SAME : OUTPUT_NONE};
}

static struct output_verdict judge_contents(const struct contents *ours,
                                            const struct contents *stock, const regex_t *ignore)
{
    /* The usual case needs no index of lines, however long the output. */
    bool is_identical = stock->count == 1 && ours->count == 1 && has_content(stock, ours->seen[0]);
    if (is_identical || is_binary(stock->seen[0]) || has_content(stock, (struct text){0}))
        return judge_whole(ours, stock);
    if (has_content(ours, (struct text){0}))
        return (struct output_verdict){.likeness = OUTPUT_DIFFERS};
    struct output_verdict worst = {.likeness = OUTPUT_NONE};
    struct baseline *baseline = baseline_create(stock->seen, stock->count, ignore);
    for (int i = 0; i < ours->count; i++) {
        struct output_verdict verdict = baseline_judge(baseline, ours->seen[i]);
        if (verdict.likeness > worst.likeness)
            worst = verdict;
    }
    baseline_destroy(baseline);
    return worst;
}

void judge(struct trial *trial, const struct options *options)
{
    const struct series *stock = &trial->on[STOCK];
    for (struct series *series = &trial->on[OURS]; series < trial->on + ROWS; series++) {
        series->judged = series->wanted && series->timed && stock->timed;
        if (!series->judged)
            continue;
        series->odd_status = -1;
        for (int i = 0; i < series->status_count; i++)
            if (!has_status(stock, series->statuses[i]))
                series->odd_status = i;
        for (int i = 0; i <= options->file_count; i++)
            series->outputs[i].verdict =
                judge_contents(&series->outputs[i], &stock->outputs[i], options->ignore);
    }
}

enum agreement agreement(const struct series *series, const struct options *options)
{
    bool some = false, all = true;
    for (int i = 0; i <= options->file_count; i++) {
        enum likeness likeness = series->outputs[i].verdict.likeness;
        if (likeness >= OUTPUT_REORDERED || series->odd_status >= 0)
            return DISAGREES;
        some |= likeness != OUTPUT_NONE && likeness != OUTPUT_UNCHECKED;
        all &= likeness <= OUTPUT_VARIES && (likeness != OUTPUT_NONE || i == 0);
    }
    return !some ? NOTHING_COMPARED : all ? AGREES : AGREES_IN_PART;
}

bool has_failed(const struct series *series)
{
    return series->status_count > has_status(series, 0);
}

bool speed_up_over(const struct trial *trial, enum row peer, struct speed_up *result)
{
    const struct series *theirs = &trial->on[peer], *ours = &trial->on[OURS];
    if (peer == OURS || !theirs->wanted || theirs->timed_out || ours->timed_out ||
        has_failed(theirs) || has_failed(ours))
        return false;
    *result = speed_up(theirs->wall, ours->wall, ours->timed);
    return true;
}
