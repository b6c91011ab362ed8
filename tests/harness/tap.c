/* Linked into every test program with --wrap=main, so that none can skip the runtime check. */
#include "tests/harness/tap.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FAILURES_SHOWN = 10, CHILD_SECONDS = 30, SLOW_CHILD_SECONDS = 900 };

int tap_main(int argc, char **argv, char **envp) __asm__("__wrap_main");
int own_main(int argc, char **argv, char **envp) __asm__("__real_main") __attribute__((weak));

int tap_threads;
static struct tap_case *cases;
static const char *program, *skip_reason;
static int results;
static bool any_failed;
/* Relaxed, so that checking adds no ordering that could hide a missing one in the runtime. */
static atomic_int failures;
static atomic_bool checked;

static bool is_set(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value;
}

bool tap_emulated(void)
{
    return is_set("FJ_TEST_EMULATOR");
}

bool tap_sanitized(void)
{
    return is_set("FJ_TEST_SANITIZED");
}

long tap_size(long usual, long large)
{
    return is_set("FJ_TEST_LARGE") ? large : usual;
}

/* Whether to describe this check. */
static bool record(bool passed)
{
    if (!atomic_load_explicit(&checked, memory_order_relaxed))
        atomic_store_explicit(&checked, true, memory_order_relaxed);
    return !passed &&
           atomic_fetch_add_explicit(&failures, 1, memory_order_relaxed) < FAILURES_SHOWN;
}

static void comment(const char *text)
{
    while (*text) {
        int length = (int)strcspn(text, "\n");
        printf("#   %.*s\n", length, text);
        text += length + (text[length] != '\0');
    }
}

bool tap_check(bool passed, const char *text, const char *file, int line)
{
    if (record(passed))
        printf("# %s:%d: failed: %s\n", file, line, text);
    return passed;
}

bool tap_check_equal(long long got, long long want, const char *text, const char *file, int line)
{
    if (record(got == want))
        printf("# %s:%d: %s is %lld, not %lld\n", file, line, text, got, want);
    return got == want;
}

bool tap_check_has(const char *text, const char *part, const char *file, int line)
{
    bool found = strstr(text, part);
    if (record(found)) {
        printf("# %s:%d: no \"%s\" in:\n", file, line, part);
        comment(text);
    }
    return found;
}

void tap_skip(const char *reason)
{
    skip_reason = reason;
}

bool tap_failed(void)
{
    return failures != 0;
}

bool tap_ok(bool passed, const char *format, ...)
{
    passed &= atomic_exchange(&failures, 0) == 0;
    any_failed |= !passed;
    printf("%sok %d - ", passed ? "" : "not ", ++results);
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    if (skip_reason && passed)
        printf(" # SKIP %s", skip_reason);
    putchar('\n');
    skip_reason = NULL;
    checked = false;
    return passed;
}

static void read_back(FILE *file, char *text, size_t size)
{
    text[fseek(file, 0, SEEK_SET) ? 0 : fread(text, 1, size - 1, file)] = '\0';
    fclose(file);
}

/* The child finds `body` by its distance from a function that both processes have. */
static void become_child(void (*body)(void), const char *settings)
{
    static char added[8192];
    snprintf(added, sizeof added, "FJ_TEST_CHILD=%ld %d;%s",
             (long)((intptr_t)body - (intptr_t)tap_add), tap_threads, settings ? settings : "");
    for (char *rest = added, *setting; (setting = strsep(&rest, ";"));)
        if (*setting)
            putenv(setting);
    alarm(tap_emulated() || tap_sanitized() || tap_size(0, 1) ? SLOW_CHILD_SECONDS : CHILD_SECONDS);
    if (tap_emulated()) {
        unsetenv("LD_PRELOAD"); /* QEMU_SET_ENV carries it past the host's programs */
        execl("/bin/sh", "sh", "-c", "exec $FJ_TEST_EMULATOR \"$0\"", program, NULL);
    } else {
        execl(program, program, NULL);
    }
    _exit(127);
}

struct tap_child tap_run_child(void (*body)(void), const char *settings)
{
    FILE *out = tmpfile(), *err = tmpfile();
    pid_t id = out && err ? fork() : -1;
    if (id == 0) {
        dup2(fileno(out), STDOUT_FILENO);
        dup2(fileno(err), STDERR_FILENO);
        become_child(body, settings);
    }
    int status;
    if (id < 0 || TEMP_FAILURE_RETRY(waitpid(id, &status, 0)) < 0) {
        perror("cannot run a child process");
        exit(EXIT_FAILURE);
    }
    struct tap_child child;
    child.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    read_back(out, child.out, sizeof child.out);
    read_back(err, child.err, sizeof child.err);
    return child;
}

static void run_here(void (*body)(void))
{
    if (tap_threads)
        ((void (*)(int))dlsym(RTLD_DEFAULT, "omp_set_num_threads"))(tap_threads);
    body();
}

static void run_alone(const struct tap_case *test)
{
    struct tap_child child = tap_run_child(test->body, test->settings);
    if (!CHECK_EQ(child.status, 0) || !CHECK(!*child.err)) {
        comment(child.out);
        comment(child.err);
    }
    static char reason[256];
    if (sscanf(child.out, "# SKIP %255[^\n]", reason) == 1)
        tap_skip(reason);
}

static void run_once(const struct tap_case *test, int threads)
{
    tap_threads = threads;
    if (test->settings)
        run_alone(test);
    else
        run_here(test->body);
    tap_check(checked || skip_reason, "the case checks something", test->name, test->line);
    tap_ok(true, threads ? "%s, team of %d" : "%s", test->name, threads);
    tap_threads = 0;
}

void tap_run(const struct tap_case *test)
{
    static const int sizes[] = {1, 2, 3, 8, 64};
    const char *only = getenv("FJ_TEST_ONLY");
    if (only && !strstr(test->name, only))
        return;
    if (!test->on_teams)
        run_once(test, 0);
    for (size_t i = 0; test->on_teams && i < sizeof sizes / sizeof *sizes; i++)
        run_once(test, sizes[i]);
}

void tap_add(struct tap_case *added)
{
    struct tap_case **place = &cases;
    while (*place && (*place)->line <= added->line)
        place = &(*place)->next;
    added->next = *place;
    *place = added;
}

bool tap_is_runtime_under_test(const void *function)
{
    const char *expected = getenv("FJ_TEST_RUNTIME");
    Dl_info found;
    struct stat got, want;
    return dladdr(function, &found) && expected && !stat(found.dli_fname, &got) &&
           !stat(expected, &want) && got.st_dev == want.st_dev && got.st_ino == want.st_ino;
}

/* A program with no runtime yet will dlopen one, and checks that itself. */
static void check_runtime(void)
{
    const void *entry = dlsym(RTLD_DEFAULT, "GOMP_parallel");
    if (entry && is_set("FJ_TEST_RUNTIME") && !tap_is_runtime_under_test(entry)) {
        fprintf(stderr, "GOMP_parallel does not come from %s\n", getenv("FJ_TEST_RUNTIME"));
        exit(99);
    }
}

static int child_main(const char *order)
{
    char *rest;
    long distance = strtol(order, &rest, 10);
    tap_threads = (int)strtol(rest, NULL, 10);
    unsetenv("FJ_TEST_CHILD");
    run_here((void (*)(void))((const char *)tap_add + distance));
    if (skip_reason)
        printf("# SKIP %s\n", skip_reason);
    return tap_failed();
}

void tap_plan(void)
{
    if (results || cases)
        printf("1..%d\n", results);
}

int tap_main(int argc, char **argv, char **envp)
{
    program = argv[0];
    setvbuf(stdout, NULL, _IOLBF, 0);
    check_runtime();
    const char *order = getenv("FJ_TEST_CHILD");
    if (order)
        return child_main(order);
    for (const struct tap_case *test = cases; test; test = test->next)
        tap_run(test);
    int status = own_main ? own_main(argc, argv, envp) : 0;
    tap_plan();
    return status ? status : any_failed || failures;
}
