/* Programs that each lose nearly half of two threads' time, to one cause. They sleep for their
 * work, so that a busy machine changes little. A comment marks the line that is to blame. */
#include "tests/observe/scenes.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STEPS = 30, STEP_US = 10000 };

static int x;

static void work(int steps)
{
    usleep(steps * STEP_US);
}

SCENE(serial_code)
{
#pragma omp parallel
    work(1);
    work(STEPS);
#pragma omp parallel /* serial_code */
    work(1);
}

SCENE(small_team)
{
#pragma omp parallel
    work(1);
#pragma omp parallel num_threads(1) /* small_team */
    work(STEPS);
}

SCENE(uneven_threads)
{
#pragma omp parallel
    work(2);
#pragma omp parallel /* uneven_threads */
    work(omp_get_thread_num() == 0 ? STEPS : 1);
}

SCENE(uneven_phase)
{
#pragma omp parallel
    {
        work(omp_get_thread_num() == 1 ? STEPS : 1);
#pragma omp barrier /* uneven_phase */
        work(1);
    }
}

SCENE(hot_lock)
{
    omp_lock_t lock;
    omp_init_lock(&lock);
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < STEPS; i++) {
        omp_set_lock(&lock); /* hot_lock */
        work(1);
        omp_unset_lock(&lock);
    }
}

SCENE(long_chain)
{
#pragma omp parallel /* long_chain */
#pragma omp single nowait
    for (int i = 0; i < STEPS; i++) {
#pragma omp task depend(inout : x) /* the chain */
        work(1);
#pragma omp task
        usleep(1);
    }
}

/* Far more data than may wait in queues, behind one slow task. */
SCENE(eager_maker)
{
    static _Atomic int started;
    struct {
        char bytes[1 << 16];
    } data = {{1}};
    ONE_OF_TEAM
    {
#pragma omp task depend(out : x)
        work((started = 1) * 2 * STEPS);
        while (!started)
            usleep(100);
        for (int i = 0; i < 1000; i++)
#pragma omp task depend(in : x) firstprivate(data) /* eager_maker */
            EXPECT(data.bytes[0] == 1);
    }
}

SCENE(killed)
{
    ONE_OF_TEAM
    {
#pragma omp task
        work(1);
#pragma omp taskwait
#pragma omp task
        {
            puts("ready");
            fflush(stdout);
            for (;;)
                pause();
        }
    }
}

static void leave(int signal)
{
    _exit(signal);
}

SCENE(handles_its_signal)
{
    struct sigaction before;
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = leave}, &before);
    EXPECT(before.sa_handler == SIG_DFL);
    killed();
}

/* As Python's multiprocessing does. */
SCENE(children_that_skip_exit)
{
    for (int child = 1; child <= 2; child++)
        if (fork() == 0) {
            ONE_OF_TEAM
            for (int i = 0; i < child; i++)
#pragma omp task
                work(1);
            _exit(0);
        }
    while (wait(NULL) > 0)
        continue;
}
