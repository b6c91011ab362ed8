#include "tools/supervise.h"

#include "tools/preload.h"
#include "tools/reports/collect.h"
#include "tools/util.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Only a child's death is signalled. This bounds the error in the time of any other's. */
static const struct timespec BETWEEN_LOOKS = {0, 100000000};

static fj_reports_collect_fn *load_collector(const char *library)
{
    char *path =
        format("%.*s/../libfj-reports.so", (int)(strrchr(library, '/') - library), library);
    void *reports = dlopen(path, RTLD_NOW),
         *collect = reports ? dlsym(reports, "fj_reports_collect") : NULL;
    if (!collect)
        errx(EXIT_TROUBLE, "cannot make reports: %s", dlerror());
    free(path);
    return collect;
}

/* The terminal signals its whole group, but for a hang-up, which only a session's leader gets. */
static bool is_only_ours(const siginfo_t *signal)
{
    return signal->si_code != SI_KERNEL || signal->si_signo == SIGALRM ||
           (signal->si_signo == SIGHUP && getsid(0) == getpid());
}

static _Noreturn void end_as(int status)
{
    if (WIFSIGNALED(status)) {
        sigset_t fatal;
        sigemptyset(&fatal);
        sigaddset(&fatal, WTERMSIG(status));
        setrlimit(RLIMIT_CORE,
                  &(struct rlimit){0, 0}); /* the program's own dump is the one to keep */
        signal(WTERMSIG(status), SIG_DFL);
        raise(WTERMSIG(status));
        sigprocmask(SIG_UNBLOCK, &fatal, NULL);
    }
    exit(WEXITSTATUS(status));
}

void supervise(const char *library)
{
    fj_reports_collect_fn *collect = load_collector(library);
    char *spool = temporary_subfolder();
    if (!spool)
        return warn("only processes that exit normally will report: cannot create a folder in %s",
                    temporary_folder());
    set_variable("FJ_REPORT_SPOOL", spool);

    /* Job control stops and continues both processes. */
    sigset_t awaited, usual;
    sigfillset(&awaited);
    sigdelset(&awaited, SIGTSTP);
    sigdelset(&awaited, SIGTTIN);
    sigdelset(&awaited, SIGTTOU);
    sigprocmask(SIG_BLOCK, &awaited, &usual);
    sighandler_t on_child = signal(SIGCHLD, SIG_DFL);
    pid_t child = fork();
    if (child < 0)
        err(EXIT_TROUBLE, "cannot start a process");
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        signal(SIGCHLD, on_child);
        sigprocmask(SIG_SETMASK, &usual, NULL);
        free(spool);
        return;
    }

    int status;
    bool was_ended = false;
    while (waitpid(child, &status, WNOHANG) != child) {
        siginfo_t got;
        int number = sigtimedwait(&awaited, &got, &BETWEEN_LOOKS);
        was_ended |= number == SIGTERM;
        if (number < 0)
            collect(spool, FJ_WHILE_RUNNING);
        else if (number != SIGCHLD && is_only_ours(&got) && got.si_pid != child &&
                 got.si_pid != getpid())
            kill(child, number);
    }
    collect(spool, was_ended || WIFSIGNALED(status) ? FJ_AFTER_SIGNAL : FJ_AFTER_EXIT);
    rmdir(spool);
    end_as(status);
}
