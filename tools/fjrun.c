/* fjrun: run an OpenMP program on libfj. */
#include "tools/compare/compare.h"
#include "tools/merge.h"
#include "tools/options.h"
#include "tools/preload.h"
#include "tools/program.h"
#include "tools/supervise.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A report is written at exit, wherever the program has moved to by then. Nobody should wait for
 * that to learn of a bad path. */
static void request_file(const char *option, const char *variable, const char *file)
{
    char *here = getcwd(NULL, 0);
    if (!here && file[0] != '/')
        err(EXIT_TROUBLE, "cannot find the current folder");
    char *path = file[0] == '/' ? format("%s", file) : format("%s/%s", here, file);
    set_variable(variable, path);
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists ? S_ISDIR(status.st_mode) : path[strlen(path) - 1] == '/')
        errx(EXIT_TROUBLE, "--%s takes a file, and '%s' names a folder", option, file);
    if ((!exists && errno != ENOENT) || access(exists ? path : dirname(path), W_OK) != 0)
        err(EXIT_TROUBLE, "cannot write the %s to '%s'", option, file);
    free(path);
    free(here);
}

int main(int argc, char **argv)
{
    struct options options = parse_options(argc, argv);
    if (options.merge) {
        merge_traces(options.command);
        return EXIT_SUCCESS;
    }
    const char *name = options.command[0];
    enum fit fit = inspect_program(name);
    if (options.compare)
        return compare(&options, fit);

    if (options.stats)
        set_variable("FJ_STATS", "1");
    if (options.profile)
        set_variable("FJ_PROFILE", "1");
    if (options.trace)
        request_file("trace", "FJ_TRACE", options.trace);
    if (options.output)
        request_file("output", "FJ_REPORT_FILE", options.output);
    if (options.json)
        set_variable("FJ_REPORT_JSON", "1");

    /* A mere doubt is worth a line to a person, but not in every log of a Python job. */
    bool reporting = options.stats || options.profile || options.trace;
    if (fit != FIT_INDIRECT || reporting || isatty(STDERR_FILENO))
        explain_fit(name, fit);
    /* Other misfits keep the preload for their children. This one it could harm. */
    if (fit != FIT_FOREIGN) {
        char *library = find_libfj();
        if (reporting)
            supervise(library);
        preload(library);
        free(library);
    }
    return become(options.command);
}
