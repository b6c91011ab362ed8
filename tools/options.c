#include "tools/options.h"

#include <elf.h>
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char help[] =
    "Usage: fjrun [OPTION]... PROGRAM [ARGUMENT]...\n"
    "Run an OpenMP program on libfj, in place of libgomp, libomp or libiomp5.\n"
    "\n"
    "Reports:\n"
    "  --stats            count regions, tasks and steals, and time each worker\n"
    "  --trace FILE       write a timeline that Perfetto opens\n"
    "  --profile          say where the threads' time went, and what limits the speed-up\n"
    "  --output FILE      append --stats and --profile to FILE, not to standard error\n"
    "  --merge TRACE...   print the traces of a job's processes as one, and run nothing\n"
    "\n"
    "Comparing:\n"
    "  --compare          time PROGRAM on its own runtime, libfj and, if installed,\n"
    "                     libomp, and check that its exit status and output agree\n"
    "  --runs N           timed runs on each runtime, after one to warm up (default 5)\n"
    "  --threads LIST     compare at each team size in LIST, such as 1,2,8\n"
    "  --time-limit TIME  stop any run that takes longer, such as 30, 500ms or 2m\n"
    "  --file FILE        also compare this file, which PROGRAM writes; may be repeated\n"
    "  --ignore REGEX     leave matching lines of output out of the check\n"
    "  --libomp FILE      use this copy of LLVM's libomp\n"
    "  --no-libomp        leave libomp out\n"
    "\n"
    "  --json             give --stats, --profile or --compare as JSON\n"
    "  --help             print this help\n"
    "  --version          print the version\n"
    "\n"
    "The exit status is PROGRAM's, or 125 if fjrun fails, 126 if PROGRAM cannot be run\n"
    "and 127 if it is not found. With --compare it is 1 if libfj disagrees with\n"
    "PROGRAM's own runtime, 124 if either reached the time limit, and otherwise 0.\n";

/* Those from RUNS on need --compare. */
enum {
    STATS,
    TRACE,
    PROFILE,
    OUTPUT,
    MERGE,
    JSON,
    COMPARE,
    RUNS,
    THREADS,
    LIMIT,
    OUTPUT_FILE,
    IGNORE,
    LIBOMP,
    NO_LIBOMP
};

static const struct option known[] = {
    {"stats", no_argument, NULL, STATS},
    {"trace", required_argument, NULL, TRACE},
    {"profile", no_argument, NULL, PROFILE},
    {"output", required_argument, NULL, OUTPUT},
    {"merge", no_argument, NULL, MERGE},
    {"json", no_argument, NULL, JSON},
    {"compare", no_argument, NULL, COMPARE},
    {"runs", required_argument, NULL, RUNS},
    {"threads", required_argument, NULL, THREADS},
    {"time-limit", required_argument, NULL, LIMIT},
    {"file", required_argument, NULL, OUTPUT_FILE},
    {"ignore", required_argument, NULL, IGNORE},
    {"libomp", required_argument, NULL, LIBOMP},
    {"no-libomp", no_argument, NULL, NO_LIBOMP},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},
    {0},
};

static int parse_runs(const char *text)
{
    char *end;
    long runs = strtol(text, &end, 10);
    if (end[strspn(end, " ")] || runs < 2 || runs > MAX_RUNS)
        errx(EXIT_TROUBLE, "--runs takes a whole number from 2 to %d, not '%s'", MAX_RUNS, text);
    return (int)runs;
}

static void parse_threads(const char *text, struct options *options)
{
    const char *next = text;
    options->thread_counts = 0;
    do {
        char *end;
        long threads = strtol(next, &end, 10);
        if (threads < 1 || threads > INT_MAX || !strchr(", ", *end))
            errx(EXIT_TROUBLE, "--threads takes team sizes such as 1,2,8, not '%s'", text);
        if (options->thread_counts == MAX_THREAD_COUNTS)
            errx(EXIT_TROUBLE, "--threads takes at most %d team sizes", MAX_THREAD_COUNTS);
        options->threads[options->thread_counts++] = (int)threads;
        next = end + strspn(end, ", ");
    } while (*next);
}

static double parse_time(const char *text)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"", 1}, {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}};
    char *end;
    double amount = strtod(text, &end);
    for (size_t i = 0; i < FJ_LENGTH(units); i++)
        if (amount > 0 && amount < 1e9 && strcasecmp(end + strspn(end, " "), units[i].name) == 0)
            return amount * units[i].seconds;
    errx(EXIT_TROUBLE, "--time-limit takes a time such as 30, 500ms or 2m, not '%s'", text);
}

static const regex_t *parse_pattern(const char *text)
{
    static regex_t pattern;
    int error = regcomp(&pattern, text, REG_EXTENDED | REG_NOSUB | REG_NEWLINE);
    if (error) {
        char reason[100];
        regerror(error, &pattern, reason, sizeof reason);
        errx(EXIT_TROUBLE, "--ignore '%s': %s", text, reason);
    }
    return &pattern;
}

static bool is_program(const char *path)
{
    struct stat status;
    char start[4] = "";
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    if (!file)
        return false;
    bool has_start = fread(start, sizeof start, 1, file) == 1;
    fclose(file);
    return has_start && (memcmp(start, ELFMAG, SELFMAG) == 0 || memcmp(start, "#!", 2) == 0);
}

/* Whoever forgets the file's name gives the next option or the program in its place. */
static const char *parse_destination(const char *option, const char *text)
{
    if (strcmp(text, "-") == 0)
        return "/dev/stdout";
    if (text[0] == '-' || !text[0])
        errx(EXIT_TROUBLE, "--%s takes the name of a file to write, not '%s'", option, text);
    if (is_program(text))
        errx(EXIT_TROUBLE, "--%s takes the name of a file to write, and '%s' is a program", option,
             text);
    return text;
}

static _Noreturn void print_and_exit(const char *text)
{
    if (fputs(text, stdout) == EOF || fflush(stdout) == EOF)
        err(EXIT_TROUBLE, "cannot write");
    exit(EXIT_SUCCESS);
}

static void apply(int option, struct options *options)
{
    switch (option) {
    case STATS:
        options->stats = true;
        break;
    case TRACE:
        options->trace = parse_destination("trace", optarg);
        break;
    case PROFILE:
        options->profile = true;
        break;
    case OUTPUT:
        options->output = parse_destination("output", optarg);
        break;
    case MERGE:
        options->merge = true;
        break;
    case COMPARE:
        options->compare = true;
        break;
    case RUNS:
        options->runs = parse_runs(optarg);
        break;
    case THREADS:
        parse_threads(optarg, options);
        break;
    case LIMIT:
        options->time_limit = parse_time(optarg);
        break;
    case OUTPUT_FILE:
        if (options->file_count == MAX_FILES || !*optarg)
            errx(EXIT_TROUBLE, "--file takes a file's name, and can be given %d times", MAX_FILES);
        options->files[options->file_count++] = optarg;
        break;
    case IGNORE:
        if (options->ignore)
            errx(EXIT_TROUBLE, "give --ignore once, with '|' between the patterns");
        options->ignore = parse_pattern(optarg);
        break;
    case LIBOMP:
        options->libomp = optarg;
        break;
    case NO_LIBOMP:
        options->no_libomp = true;
        break;
    case JSON:
        options->json = true;
        break;
    case 'h':
        print_and_exit(help);
    case 'V':
        print_and_exit("fjrun (libfj) " PACKAGE_VERSION "\n");
    default:
        errx(EXIT_TROUBLE, "try 'fjrun --help'");
    }
}

struct options parse_options(int argc, char **argv)
{
    struct options options = {.runs = 5, .thread_counts = 1};
    const char *needs_compare = NULL;
    argv[0] = "fjrun"; /* getopt's messages start with it */
    for (int option; (option = getopt_long(argc, argv, "+hV", known, NULL)) != -1;) {
        apply(option, &options);
        if (option >= RUNS && option <= NO_LIBOMP)
            needs_compare = known[option].name;
    }
    if (optind >= argc)
        errx(EXIT_TROUBLE, "no %s; try 'fjrun --help'",
             options.merge ? "traces to merge" : "program to run");
    if (options.merge && optind > 2 + (strcmp(argv[optind - 1], "--") == 0))
        errx(EXIT_TROUBLE, "--merge takes no other option");
    if (options.output && !options.stats && !options.profile)
        errx(EXIT_TROUBLE, "--output needs --stats or --profile");
    if (options.output && options.trace && strcmp(options.output, options.trace) == 0)
        errx(EXIT_TROUBLE, "--trace and --output need different files");
    if (options.json && !options.stats && !options.profile && !options.compare)
        errx(EXIT_TROUBLE, "--json needs --compare, --stats or --profile");
    if (needs_compare && !options.compare)
        errx(EXIT_TROUBLE, "--%s needs --compare", needs_compare);
    if (options.compare && (options.stats || options.trace || options.profile))
        errx(EXIT_TROUBLE, "--stats, --trace and --profile would distort --compare's timings");
    options.command = argv + optind;
    return options;
}
