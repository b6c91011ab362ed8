/* Whole processes, from exec to exit. */
#define GROUP "startup"
#include "bench/kernels/openmp.h"

#include <err.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

KERNEL(child_idle, 1, NULL)
{
    tally(size);
}

KERNEL(child_region, 1, NULL)
{
#pragma omp parallel
    tally_once(size);
}

static void run_children(long count, char *kernel)
{
    /* The driver learns the runtime from this call, so the children need not trace their own. */
    tally(omp_get_max_threads() > 0);
    unsetenv("LD_DEBUG");

    char *arguments[] = {"/proc/self/exe", kernel, NULL};
    posix_spawn_file_actions_t quiet;
    posix_spawn_file_actions_init(&quiet);
    posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    start_clock();
    for (long i = 0; i < count; i++) {
        pid_t child = 0;
        int status = 0;
        if (posix_spawn(&child, arguments[0], &quiet, NULL, arguments, environ) ||
            waitpid(child, &status, 0) != child || status)
            errx(1, "%s failed", kernel);
        tally(1);
    }
    posix_spawn_file_actions_destroy(&quiet);
}

KERNEL(no_region, 60, "processes that load the runtime and never call it")
{
    run_children(size, GROUP "/child_idle");
}

KERNEL(one_region, 25, "processes that run one region")
{
    run_children(size, GROUP "/child_region");
}
