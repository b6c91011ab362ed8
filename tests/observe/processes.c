/* Programs whose regions and tasks can be counted, for the statistics and the trace. */
#include "tests/observe/scenes.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static atomic_int ran;

static void make_tasks(int count)
{
    ONE_OF_TEAM
    for (int i = 0; i < count; i++)
#pragma omp task
        ran++;
}

static long fib(int n)
{
    long a, b;
    if (n < 2)
        return n;
#pragma omp task shared(a)
    a = fib(n - 1);
#pragma omp task shared(b)
    b = fib(n - 2);
#pragma omp taskwait
    return a + b;
}

SCENE(recursion)
{
    ONE_OF_TEAM
    EXPECT(fib(25) == 75025);
}

SCENE(few)
{
    make_tasks(10);
}

SCENE(flood)
{
    make_tasks(1500000);
#pragma omp parallel
    usleep(200000);
}

SCENE(every_kind)
{
    ONE_OF_TEAM
    {
        omp_event_handle_t event;
#pragma omp task detach(event) depend(out : ran)
        ran++;
        omp_fulfill_event(event);
#pragma omp task depend(in : ran) if (0)
        ran++;
#pragma omp task final(1)
#pragma omp task
        ran++;
#pragma omp taskloop grainsize(1)
        for (int i = 0; i < 50000; i++)
            ran++;
#pragma omp taskloop num_tasks(700) nogroup
        for (int i = 0; i < 5000; i++)
            ran++;
#pragma omp taskloop num_tasks(30) if (0)
        for (int i = 0; i < 5000; i++)
            ran++;
#pragma omp parallel
        ran += omp_get_thread_num() == 0;
    }
    EXPECT(ran == 60004);
}

/* Its maker is busy until another thread has taken the first task. */
SCENE(theft)
{
    int x = 0;
#pragma omp parallel num_threads(2)
    {
#pragma omp barrier
#pragma omp master
        {
#pragma omp task depend(out : x)
            ran++;
            while (!ran)
                sched_yield();
#pragma omp task depend(in : x) if (0)
            ran += x;
#pragma omp taskwait
        }
    }
}

static bool is_in_futex(int thread)
{
    char path[64];
    long call = -1;
    snprintf(path, sizeof path, "/proc/self/task/%d/syscall", thread);
    FILE *file = fopen(path, "r");
    bool found = fscanf(file, "%ld", &call) == 1 && call == SYS_futex;
    fclose(file);
    return found;
}

SCENE(sleeper)
{
    int worker = 0;
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 1)
        worker = gettid();
    while (!is_in_futex(worker))
        usleep(1000);
}

static void *make_few(void *unused)
{
    few();
    return unused;
}

SCENE(threads_in_turn)
{
    for (int i = 0; i < 20; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, make_few, NULL);
        pthread_join(thread, NULL);
    }
}

SCENE(nothing)
{
}

SCENE(untidy)
{
    few();
    EXPECT(chdir("/") == 0);
    fclose(stderr);
}

SCENE(crash)
{
    few();
    _exit(3);
}

/* With no SCENE, the child stays in this program and makes COUNT tasks. */
static void run_child(const char *scene, int count)
{
    if (fork() == 0) {
        if (scene)
            execl("./processes", "processes", scene, NULL);
        if (count)
            make_tasks(count);
        exit(0);
    }
    wait(NULL);
}

SCENE(children)
{
    run_child("few", 0);
    make_tasks(1);
    run_child("few", 0);
    run_child("nothing", 0);
    run_child(NULL, 7);
    run_child(NULL, 0);
    make_tasks(2);
}

SCENE(wrapper)
{
    run_child("children", 0);
    run_child("few", 0);
}

SCENE(own_setting)
{
    setenv("FJ_TRACE", "own/t", 1);
    make_tasks(3);
    run_child("few", 0);
}

/* The child keeps standard output, so whoever reads that waits for it. */
SCENE(orphan)
{
    make_tasks(3);
    pid_t parent = getpid();
    if (fork() == 0) {
        while (getppid() == parent)
            usleep(1000);
        execl("./processes", "processes", "few", NULL);
    }
}
