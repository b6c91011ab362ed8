#include "tools/compare/compare.h"

#include "tools/compare/bindings.h"
#include "tools/compare/report.h"
#include "tools/preload.h"

#include <stdlib.h>
#include <unistd.h>

struct comparison {
    const struct options *options;
    enum fit fit;
    char *preloads[ROWS];
    unsigned stock; /* the runtimes that the program has without libfj */
};

static struct run run_once(const struct comparison *comparison, const struct trial *trial,
                           enum row row, const char *binding_log)
{
    const struct options *options = comparison->options;
    bool show_progress = isatty(STDERR_FILENO);
    if (show_progress) {
        fprintf(stderr, "%s: ", trial->on[row].name);
        if (trial->threads)
            fprintf(stderr, "team of %d, ", trial->threads);
        if (binding_log)
            fputs("warming up", stderr);
        else
            fprintf(stderr, "run %d of %d", trial->on[row].timed + 1, options->runs);
    }
    struct run run =
        measure(&(struct launch){options, comparison->preloads[row], binding_log, trial->threads});
    if (show_progress)
        fputs("\r\033[K", stderr);
    return run;
}

static struct served run_logged(const struct comparison *comparison, const struct trial *trial,
                                enum row row, struct run *run)
{
    *run = run_once(comparison, trial, row, bindings_begin());
    return bindings_end();
}

static _Noreturn void refuse(const struct comparison *comparison, enum row row, unsigned served,
                             struct run run)
{
    const char *name = comparison->options->command[0];
    if (served)
        warnx("'%s' cannot be put on %s: it ran on %s", name,
              row == OURS ? "libfj" : "another runtime", name_of_runtimes(served));
    else if (comparison->fit >= FIT_NO_OPENMP)
        explain_fit(name, comparison->fit);
    else
        warnx("'%s' made no call to a shared OpenMP runtime", name);
    if (run.status != 0) {
        warnx("the program failed%s", run.errors.length ? ", saying:" : "");
        print_errors(stderr, run.errors);
    }
    errx(EXIT_TROUBLE, "nothing to compare");
}

/* The warm-ups fill the caches, and make sure that no runtime is timed under another's name. */
static void warm_up_stock(struct comparison *comparison, struct trial *trial)
{
    struct run run;
    struct served served = run_logged(comparison, trial, STOCK, &run);
    if (served.by == LIBFJ && !comparison->preloads[STOCK]) {
        /* The program finds libfj by itself, so its compiler's runtime is the one to preload. */
        comparison->preloads[STOCK] =
            served.uses_kmp ? find_libomp(comparison->options->libomp) : find_libgomp();
        unmap_file(run.outputs[0]);
        unmap_file(run.errors);
        served = run_logged(comparison, trial, STOCK, &run);
    }
    /* A run that was stopped may have got nowhere. */
    if (served.by == LIBFJ || (!served.by && !run.timed_out))
        refuse(comparison, STOCK, served.by, run);
    comparison->stock = served.by;
    trial->on[STOCK].name = served.by ? name_of_runtimes(served.by) : "unknown";
    record_warm_up(&trial->on[STOCK], run);
}

static void warm_up(const struct comparison *comparison, struct trial *trial, enum row row)
{
    struct run run;
    unsigned served = run_logged(comparison, trial, row, &run).by;
    /* So may one that failed where the stock runtime's did not. */
    bool cut_short = !served && (run.timed_out || run.status != 0);
    if (row == OTHER && served != LIBOMP && served != LIBIOMP && !cut_short) {
        warnx("libomp is left out: it does not serve all of this program's OpenMP calls");
        trial->on[OTHER].wanted = false;
    } else if (row == OTHER && served) {
        trial->on[OTHER].name = served == comparison->stock ? "other" : name_of_runtimes(served);
    } else if (!(served & LIBFJ) && !cut_short) {
        refuse(comparison, row, served, run);
    } else if (served & ~LIBFJ) {
        warnx("in the runs on libfj, part of the program stays on %s",
              name_of_runtimes(served & ~LIBFJ));
    }
    record_warm_up(&trial->on[row], run);
}

/* The order turns from round to round. The stock runtime runs both first and last, so a clock in
 * the output that ticks at any time is seen to vary on it. */
static void run_trial(struct comparison *comparison, struct trial *trial)
{
    const struct options *options = comparison->options;
    warm_up_stock(comparison, trial);
    warm_up(comparison, trial, OURS);
    trial->on[OTHER].wanted =
        comparison->preloads[OTHER] && (comparison->stock != LIBOMP || options->libomp);
    if (trial->on[OTHER].wanted)
        warm_up(comparison, trial, OTHER);
    int rows = trial->on[OTHER].wanted ? ROWS : ROWS - 1;
    for (int left = options->runs; left > 0; left--)
        for (int turn = 0; turn < rows; turn++) {
            enum row row = (left % options->runs + turn) % rows;
            if (!trial->on[row].timed_out)
                record(&trial->on[row], run_once(comparison, trial, row, NULL));
        }
}

/* Another libomp's faults are reported, but the status is about libfj. */
static int exit_status(const struct options *options, const struct trial *trials)
{
    int status = EXIT_SUCCESS;
    for (const struct trial *trial = trials; trial < trials + options->thread_counts; trial++) {
        if (trial->on[OURS].judged && agreement(&trial->on[OURS], options) == DISAGREES)
            return EXIT_FAILURE;
        if (trial->on[STOCK].timed_out || trial->on[OURS].timed_out)
            status = EXIT_TIMED_OUT;
    }
    return status;
}

int compare(const struct options *options, enum fit fit)
{
    static struct trial trials[MAX_THREAD_COUNTS];
    static struct comparison comparison;
    comparison = (struct comparison){.options = options, .fit = fit};
    /* A static program gets its chance, since it may be a launcher. */
    if (fit >= FIT_NO_OPENMP && fit != FIT_STATIC)
        refuse(&comparison, OURS, 0, (struct run){0});

    forget_libfj();
    comparison.preloads[OURS] = find_libfj();
    comparison.preloads[OTHER] = options->no_libomp ? NULL : find_libomp(options->libomp);
    measure_init();
    for (int i = 0; i < options->thread_counts; i++) {
        trials[i].threads = options->threads[i];
        trials[i].on[STOCK].wanted = trials[i].on[OURS].wanted = true;
        trials[i].on[STOCK].name = "the program's own runtime";
        trials[i].on[OURS].name = "libfj";
        trials[i].on[OTHER].name = "libomp";
        run_trial(&comparison, &trials[i]);
    }
    /* Only now, since a program's peak memory starts from ours. */
    for (int i = 0; i < options->thread_counts; i++)
        judge(&trials[i], options);

    (options->json ? print_json : print_table)(options, trials);
    if (fflush(stdout) == EOF || ferror(stdout))
        err(EXIT_TROUBLE, "cannot write the results");
    return exit_status(options, trials);
}
