#include "tools/compare/compare.h"

#include "tools/compare/report.h"
#include "tools/preload.h"

#include <stdlib.h>
#include <unistd.h>

struct comparison {
    const struct options *options;
    enum fit fit;
    char *preloads[RUNTIMES];
};

static struct run run_once(const struct comparison *comparison, const struct trial *trial,
                           enum runtime runtime, const char *binding_log)
{
    const struct options *options = comparison->options;
    bool show_progress = isatty(STDERR_FILENO);
    if (show_progress) {
        fprintf(stderr, "%s: ", runtime_names[runtime]);
        if (trial->threads)
            fprintf(stderr, "team of %d, ", trial->threads);
        if (binding_log)
            fputs("warming up", stderr);
        else
            fprintf(stderr, "run %d of %d", trial->on[runtime].finished, options->runs);
    }
    struct run run = measure(&(struct launch){.command = options->command,
                                              .preload = comparison->preloads[runtime],
                                              .binding_log = binding_log,
                                              .threads = trial->threads,
                                              .time_limit = options->time_limit});
    if (show_progress)
        fputs("\r\033[K", stderr);
    return run;
}

/* Returns the runtimes that really served the run. */
static unsigned run_logged(const struct comparison *comparison, const struct trial *trial,
                           enum runtime runtime, struct run *run)
{
    *run = run_once(comparison, trial, runtime, bindings_begin());
    return bindings_end();
}

static _Noreturn void refuse(const struct comparison *comparison, enum runtime runtime,
                             unsigned served, struct run run)
{
    const char *name = comparison->options->command[0];
    if (served)
        warnx("'%s' cannot be put on %s: it ran on %s", name, runtime_names[runtime],
              runtime_names[__builtin_ctz(served)]);
    else if (comparison->fit >= FIT_NO_OPENMP)
        explain_fit(name, comparison->fit);
    else
        warnx("libfj is not used: '%s' made no call to a shared OpenMP runtime", name);
    if (run.status != 0) {
        warnx("the program failed%s", run.errors.length ? ", saying:" : "");
        print_errors(stderr, run.errors);
    }
    errx(EXIT_TROUBLE, "nothing to compare");
}

/* Fills the caches, and makes sure that no runtime is timed under another's name. */
static void warm_up(struct comparison *comparison, struct trial *trial, enum runtime runtime)
{
    struct run run;
    unsigned served = run_logged(comparison, trial, runtime, &run), own = 1U << runtime;
    if (runtime == LIBGOMP && !comparison->preloads[LIBGOMP] && served == 1U << LIBFJ) {
        /* The program is linked with libfj, so libgomp is the one to preload. */
        comparison->preloads[LIBGOMP] = format("libgomp.so.1");
        unmap_file(run.output);
        unmap_file(run.errors);
        served = run_logged(comparison, trial, runtime, &run);
    }
    /* A run that was stopped, or that failed where libgomp's did not, may have got nowhere. */
    bool cut_short = !served && (run.timed_out || (runtime != LIBGOMP && run.status != 0));
    if (runtime == LIBOMP && served != own && !cut_short) {
        warnx("libomp is left out: it does not serve all of this program's OpenMP calls");
        trial->on[LIBOMP].wanted = false;
    } else if (!(served & own) && !cut_short) {
        refuse(comparison, runtime, served, run);
    } else if (served & ~own) {
        warnx("in the runs on %s, part of the program stays on %s", runtime_names[runtime],
              runtime_names[__builtin_ctz(served & ~own)]);
    }
    record(&trial->on[runtime], run);
}

/* The order turns from round to round. libgomp runs both first and last, so a clock in the output
 * that ticks at any time is seen to vary on libgomp. */
static void run_trial(struct comparison *comparison, struct trial *trial)
{
    for (enum runtime runtime = 0; runtime < RUNTIMES; runtime++)
        if (trial->on[runtime].wanted)
            warm_up(comparison, trial, runtime);
    int players = trial->on[LIBOMP].wanted ? RUNTIMES : RUNTIMES - 1;
    for (int left = comparison->options->runs; left > 0; left--)
        for (int turn = 0; turn < players; turn++) {
            enum runtime runtime = (left + turn) % players;
            if (!trial->on[runtime].timed_out)
                record(&trial->on[runtime], run_once(comparison, trial, runtime, NULL));
        }
}

/* libomp's faults are reported, but the status is about libfj. */
static int exit_status(const struct trial *trials, int count)
{
    int status = EXIT_SUCCESS;
    for (const struct trial *trial = trials; trial < trials + count; trial++) {
        if (disagrees(&trial->on[LIBFJ]))
            return EXIT_FAILURE;
        if (trial->on[LIBGOMP].timed_out || trial->on[LIBFJ].timed_out)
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
        refuse(&comparison, LIBFJ, 0, (struct run){0});

    forget_libfj();
    comparison.preloads[LIBFJ] = find_libfj();
    comparison.preloads[LIBOMP] = options->no_libomp ? NULL : find_libomp(options->libomp);
    measure_init();
    for (int i = 0; i < options->thread_counts; i++) {
        trials[i].threads = options->threads[i];
        for (enum runtime runtime = 0; runtime < RUNTIMES; runtime++)
            trials[i].on[runtime].wanted = runtime != LIBOMP || comparison.preloads[LIBOMP];
        run_trial(&comparison, &trials[i]);
    }
    /* Only now, since a program's peak memory starts from ours. */
    for (int i = 0; i < options->thread_counts; i++)
        judge(&trials[i], options->ignore);

    (options->json ? print_json : print_table)(options, trials);
    if (fflush(stdout) == EOF || ferror(stdout))
        err(EXIT_TROUBLE, "cannot write the results");
    return exit_status(trials, options->thread_counts);
}
