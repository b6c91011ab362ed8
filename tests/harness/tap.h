/* Test cases for C and C++, reported as TAP. See tests/README.md. */
#ifndef TESTS_TAP_H
#define TESTS_TAP_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/syscall.h>
#include <unistd.h>

#if !__GLIBC_PREREQ(2, 30)
#define gettid() ((pid_t)syscall(SYS_gettid))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Cases run in the order written, before main() if there is one. A case that checks nothing fails.
   TEST runs once. TEST_TEAMS runs with default teams of 1, 2, 3, 8 and 64. TEST_ALONE runs in a
   fresh process with `settings` ("A=b;C=d") added to its environment. */
#define TEST(name) TAP_CASE(name, false, NULL)
#define TEST_TEAMS(name) TAP_CASE(name, true, NULL)
#define TEST_ALONE(name, settings) TAP_CASE(name, false, settings)
#define TEST_TEAMS_ALONE(name, settings) TAP_CASE(name, true, settings)

/* Any thread may check. A failure is reported and the case goes on. Each returns its verdict. */
#define CHECK(condition) tap_check(!!(condition), #condition, __FILE__, __LINE__)
#define CHECK_EQ(got, want) \
    tap_check_equal((long long)(got), (long long)(want), #got, __FILE__, __LINE__)
#define CHECK_HAS(text, part) tap_check_has(text, part, __FILE__, __LINE__)

/* Ends the running case as skipped. */
#define SKIP_IF(condition, reason) \
    do {                           \
        if (condition) {           \
            tap_skip(reason);      \
            return;                \
        }                          \
    } while (0)

extern int tap_threads; /* the team size of the running TEST_TEAMS case */

/* One result, for table-driven tests with their own main(). Failed checks since the last result
   fail it too. */
bool tap_ok(bool passed, const char *format, ...) __attribute__((format(printf, 2, 3)));
void tap_plan(void); /* for a main() that never returns, as flang's does not */
void tap_skip(const char *reason);
bool tap_failed(void); /* whether a check has failed since the last result */

struct tap_child {
    int status; /* as a shell gives it: the exit code, or 128 plus the signal */
    char out[16384], err[16384];
};

/* Runs `body` in a fresh copy of this program, with `settings` ("A=b;C=d") added to its
   environment. It exits with 1 if a check failed, and dies of SIGALRM if it hangs. */
struct tap_child tap_run_child(void (*body)(void), const char *settings);

bool tap_is_runtime_under_test(const void *function);
bool tap_emulated(void);
bool tap_sanitized(void);
/* `usual`, or `large` under `make check-large`. */
long tap_size(long usual, long large);

struct tap_case {
    const char *name;
    void (*body)(void);
    bool on_teams;
    const char *settings;
    int line;
    struct tap_case *next;
};

#define TAP_CASE(name, on_teams, settings)                                             \
    static void name(void);                                                            \
    __attribute__((constructor)) static void add_##name(void)                          \
    {                                                                                  \
        static struct tap_case added = {#name, name, on_teams, settings, __LINE__, 0}; \
        tap_add(&added);                                                               \
    }                                                                                  \
    static void name(void)

void tap_add(struct tap_case *added);
void tap_run(const struct tap_case *test);
bool tap_check(bool passed, const char *text, const char *file, int line);
bool tap_check_equal(long long got, long long want, const char *text, const char *file, int line);
bool tap_check_has(const char *text, const char *part, const char *file, int line);

#ifdef __cplusplus
}
#endif

#endif
