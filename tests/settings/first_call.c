/* The first call of a program that needs OpenMP from its start. late_load.sh has the others. */
// test-ways: preloaded linked beside-libgomp
#include "tests/harness/tap.h"

#include <errno.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static cpu_set_t mask_of(pid_t process)
{
    cpu_set_t mask;
    CHECK_EQ(sched_getaffinity(process, sizeof mask, &mask), 0);
    return mask;
}

static int cpus_of(pid_t process)
{
    cpu_set_t mask = mask_of(process);
    return CPU_COUNT(&mask);
}

TEST_ALONE(changes_to_the_environment_are_ignored, "OMP_NUM_THREADS=2;OMP_DYNAMIC=true")
{
    setenv("OMP_NUM_THREADS", "7", 1);
    setenv("OMP_THREAD_LIMIT", "1", 1);
    unsetenv("OMP_DYNAMIC");
    CHECK_EQ(omp_get_max_threads(), 2);
    CHECK(omp_get_thread_limit() > 1);
    CHECK_EQ(omp_get_dynamic(), 1);
}

TEST_ALONE(the_program_may_overwrite_and_clear_its_environment, "OMP_NUM_THREADS=5")
{
    char *value = getenv("OMP_NUM_THREADS");
    if (value)
        *value = '9';
    clearenv();
    CHECK_EQ(omp_get_max_threads(), 5);
}

TEST_ALONE(it_leaves_errno_alone, "OMP_NUM_THREADS=2;OMP_PLACES=ll_caches")
{
    errno = EDOM;
    omp_get_max_threads();
    CHECK_EQ(errno, EDOM);
}

/* Beside the real libgomp, its constructor has already moved this thread to the first place. */
TEST_ALONE(binding_uses_the_whole_mask, "OMP_PROC_BIND=close")
{
    int cpus = cpus_of(getppid());
    CHECK_EQ(omp_get_num_procs(), cpus);
    CHECK_EQ(omp_get_num_places(), cpus);
#pragma omp parallel num_threads(2)
    {
        CHECK_EQ(omp_get_place_num(), omp_get_thread_num() % cpus);
        CHECK_EQ(cpus_of(0), 1);
        CHECK_EQ(omp_get_num_procs(), cpus);
    }
}

static cpu_set_t pin_self(void)
{
    cpu_set_t mask = mask_of(getppid());
    for (int cpu = 0; CPU_COUNT(&mask) > 1; cpu++)
        CPU_CLR(cpu, &mask);
    CHECK_EQ(sched_setaffinity(0, sizeof mask, &mask), 0);
    return mask;
}

TEST_ALONE(a_mask_that_the_program_set_stands, "")
{
    cpu_set_t mask = pin_self();
    CHECK_EQ(omp_get_num_procs(), 1);
#pragma omp parallel num_threads(3)
    {
        cpu_set_t now = mask_of(0);
        CHECK(CPU_EQUAL(&now, &mask));
    }
}

TEST_ALONE(places_come_from_the_mask_at_the_start, "OMP_PLACES=threads")
{
    pin_self();
    CHECK_EQ(omp_get_num_places(), cpus_of(getppid()));
}

TEST_ALONE(binding_starts_with_the_first_region, "OMP_PLACES=threads")
{
    int cpus = cpus_of(0);
    CHECK_EQ(omp_get_place_num(), 0);
    CHECK_EQ(omp_get_partition_num_places(), cpus_of(getppid()));
    CHECK_EQ(cpus_of(0), cpus);
}

static pthread_barrier_t barrier;

/* The stream of the warning about a bad value, which holds up the first call until the fork. */
static ssize_t stall(void *cookie, const char *text, size_t size)
{
    (void)cookie, (void)text;
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
    return (ssize_t)size;
}

static void *make_first_call(void *unused)
{
    CHECK_EQ(omp_get_max_threads(), 5);
    return unused;
}

TEST_ALONE(a_child_forked_during_it_reads_them_itself, "OMP_NUM_THREADS=5")
{
    SKIP_IF(tap_sanitized(), "a sanitizer's pthread_once does not survive a fork");
    FILE *original = stderr;
    pthread_t thread;
    int status = -1;
    pthread_barrier_init(&barrier, NULL, 2);
    setenv("FJ_STATS", "bad", 1);
    stderr = fopencookie(NULL, "w", (cookie_io_functions_t){.write = stall});
    setlinebuf(stderr);
    pthread_create(&thread, NULL, make_first_call, NULL);
    pthread_barrier_wait(&barrier);
    pid_t child = fork();
    if (child == 0) {
        unsetenv("FJ_STATS");
        _exit(omp_get_max_threads());
    }
    pthread_barrier_wait(&barrier);
    pthread_join(thread, NULL);
    stderr = original;
    waitpid(child, &status, 0);
    CHECK_EQ(status, W_EXITCODE(5, 0));
}
