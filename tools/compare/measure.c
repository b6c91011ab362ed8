#include "tools/compare/measure.h"

#include "tools/compare/files.h"
#include "tools/compare/input.h"
#include "tools/compare/teams.h"
#include "tools/preload.h"
#include "tools/program.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* How long a program has to act on a signal before it is killed. */
static const double GRACE_SECONDS = 2;

static sigset_t watched; /* blocked and read from a descriptor while a program runs */
static int fatal_signal;

static void die_by_signal(void)
{
    if (fatal_signal) {
        raise(fatal_signal);
        sigprocmask(SIG_UNBLOCK, &watched, NULL);
    }
}

void measure_init(void)
{
    /* Keep our own descriptors off the numbers of any standard ones that are closed. */
    for (int standard = 0; standard <= STDERR_FILENO; standard++)
        if (fcntl(standard, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0)
            err(EXIT_TROUBLE, "cannot open /dev/null");
    input_init();

    static const int fatal[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    sigemptyset(&watched);
    for (size_t i = 0; i < FJ_LENGTH(fatal); i++) {
        struct sigaction action;
        if (sigaction(fatal[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&watched, fatal[i]);
    }
    sigaddset(&watched, SIGPIPE);
    sigaddset(&watched, SIGCHLD);
    signal(SIGCHLD, SIG_DFL);
    atexit(die_by_signal);
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double seconds(struct timeval time)
{
    return (double)time.tv_sec + 1e-6 * (double)time.tv_usec;
}

static _Noreturn void start(const struct launch *launch, const int standard[3])
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (int i = 0; i <= STDERR_FILENO; i++)
        dup2(standard[i], i);
    if (launch->preload)
        preload(launch->preload);
    if (launch->threads)
        set_variable("OMP_NUM_THREADS", format("%d", launch->threads));
    if (launch->binding_log) {
        set_variable("LD_DEBUG", "bindings");
        set_variable("LD_DEBUG_OUTPUT", format("%s/process", launch->binding_log));
        request_team_sizes();
    }
    _exit(become(launch->options->command));
}

/* Feeds CHILD its input until it ends. It leads a process group, which a signal or the deadline
 * ends as a whole. Returns whether that happened. */
static bool attend(pid_t child, int signals, double deadline)
{
    for (bool killed = false;;) {
        struct pollfd events[] = {{.fd = signals, .events = POLLIN}, input_need()};
        double left = deadline - now();
        if (left <= 0) {
            killed = kill(-child, SIGKILL) == 0;
            left = deadline = INFINITY;
        }
        if (poll(events, 2, (int)fmin(ceil(1e3 * left), 1e9)) < 0 && errno != EINTR)
            err(EXIT_TROUBLE, "cannot wait for the program");
        if (events[1].revents)
            input_feed();

        struct signalfd_siginfo got;
        if (!events[0].revents || read(signals, &got, sizeof got) != sizeof got)
            continue;
        if (got.ssi_signo != SIGCHLD && got.ssi_signo != SIGPIPE) {
            fatal_signal = (int)got.ssi_signo;
            kill(-child, fatal_signal);
            deadline = fmin(deadline, now() + GRACE_SECONDS);
        }
        siginfo_t ended = {0};
        if (waitid(P_PID, child, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid)
            return killed;
    }
}

struct run measure(const struct launch *launch)
{
    const struct options *options = launch->options;
    struct timespec marks[MAX_FILES];
    for (int i = 0; i < options->file_count; i++)
        marks[i] = file_mark(options->files[i]);
    int standard[] = {input_begin(), temporary_file(), temporary_file()};
    sigset_t usual;
    sigprocmask(SIG_BLOCK, &watched, &usual);
    int signals = signalfd(-1, &watched, SFD_CLOEXEC);

    /* Not posix_spawn: a child that shares our memory inherits our peak use of it. */
    double began = now();
    pid_t child = signals < 0 ? -1 : fork();
    if (child < 0)
        err(EXIT_TROUBLE, "cannot start a process");
    if (child == 0) {
        sigprocmask(SIG_SETMASK, &usual, NULL);
        start(launch, standard);
    }
    setpgid(child, child);
    close(standard[0]);

    struct run run = {0};
    run.timed_out = attend(child, signals, began + (options->time_limit ?: INFINITY));
    run.wall = now() - began;
    if (fatal_signal) {
        kill(-child, SIGKILL);
        exit(128 + fatal_signal);
    }
    struct rusage usage;
    wait4(child, &run.status, 0, &usage);
    run.cpu = seconds(usage.ru_utime) + seconds(usage.ru_stime);
    run.peak_bytes = usage.ru_maxrss * 1024;
    run.outputs[0] = map_file(standard[1]);
    for (int i = 0; i < options->file_count && !launch->binding_log; i++)
        run.outputs[1 + i] = file_snapshot(options->files[i], marks[i]);
    run.errors = map_file(standard[2]);
    close(standard[1]);
    close(standard[2]);
    close(signals);
    input_end();

    /* Drop the signal from a last write to the program's input. */
    sigset_t broken_pipe;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    sigtimedwait(&broken_pipe, NULL, &(struct timespec){0});
    sigprocmask(SIG_SETMASK, &usual, NULL);
    return run;
}
