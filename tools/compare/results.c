#include "tools/compare/results.h"

#include <sys/wait.h>

static bool has_status(const struct series *series, int status)
{
    for (int i = 0; i < series->status_count; i++)
        if (series->statuses[i] == status)
            return true;
    return false;
}

static bool has_output(const struct series *series, struct text output)
{
    for (int i = 0; i < series->output_count; i++)
        if (same_text(series->outputs[i], output))
            return true;
    return false;
}

void record(struct series *series, struct run run)
{
    series->timed_out = run.timed_out;
    if (!run.timed_out && series->finished++ > 0) {
        series->wall[series->timed] = run.wall;
        series->cpu[series->timed++] = run.cpu;
        series->peak_bytes = FJ_MAX(series->peak_bytes, run.peak_bytes);
    }

    if (run.timed_out || has_output(series, run.output))
        unmap_file(run.output);
    else
        series->outputs[series->output_count++] = run.output;

    int status = run.status & ~WCOREFLAG;
    if (run.timed_out || has_status(series, status)) {
        unmap_file(run.errors);
    } else {
        series->errors[series->status_count] = run.errors;
        series->statuses[series->status_count++] = status;
    }
}

static void judge_outputs(struct series *series, const struct series *stock, const regex_t *ignore)
{
    /* The usual case needs no index of lines, however long the output. */
    if (stock->output_count == 1 && series->output_count == 1 &&
        has_output(stock, series->outputs[0]))
        return;
    struct baseline *baseline = baseline_create(stock->outputs, stock->output_count, ignore);
    for (int i = 0; i < series->output_count; i++) {
        struct output_verdict verdict = baseline_judge(baseline, series->outputs[i]);
        if (verdict.likeness > series->output.likeness)
            series->output = verdict;
    }
    baseline_destroy(baseline);
}

void judge(struct trial *trial, const regex_t *ignore)
{
    const struct series *stock = &trial->on[LIBGOMP];
    for (struct series *series = &trial->on[LIBFJ]; series < trial->on + RUNTIMES; series++) {
        series->judged = series->wanted && series->finished && stock->finished;
        if (!series->judged)
            continue;
        series->odd_status = -1;
        for (int i = 0; i < series->status_count; i++)
            if (!has_status(stock, series->statuses[i]))
                series->odd_status = i;
        judge_outputs(series, stock, ignore);
    }
}

bool disagrees(const struct series *series)
{
    return series->judged &&
           (series->odd_status >= 0 || series->output.likeness >= OUTPUT_REORDERED);
}

bool speed_up_over(const struct trial *trial, enum runtime peer, struct speed_up *result)
{
    const struct series *theirs = &trial->on[peer], *ours = &trial->on[LIBFJ];
    if (peer == LIBFJ || !theirs->wanted || theirs->timed_out || ours->timed_out)
        return false;
    *result = speed_up(theirs->wall, ours->wall, ours->timed);
    return true;
}
