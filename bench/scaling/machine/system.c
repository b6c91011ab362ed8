/* The rest of Linux and glibc: clocks, futexes, processors and malloc. */
#include "bench/scaling/machine/machine.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <linux/membarrier.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#define UNUSED __attribute__((unused))

enum { NS_A_SECOND = 1000000000, NS_A_US = 1000, UPTIME_SECONDS = 1000 };

static double nanoseconds(const struct timespec *time)
{
    return time ? (double)time->tv_sec * NS_A_SECOND + (double)time->tv_nsec : NEVER;
}

int sched_yield(void)
{
    fence();
    spend(YIELD_NS);
    return 0;
}

int nanosleep(const struct timespec *time, UNUSED struct timespec *left)
{
    sleep_on(NULL, 0, nanoseconds(time));
    return 0;
}

int usleep(useconds_t microseconds)
{
    sleep_on(NULL, 0, (double)microseconds * NS_A_US);
    return 0;
}

int clock_gettime(UNUSED clockid_t clock, struct timespec *time)
{
    if (self)
        spend(CLOCK_NS);
    long now = self ? (long)self->now : 0;
    *time = (struct timespec){UPTIME_SECONDS + now / NS_A_SECOND, now % NS_A_SECOND};
    return 0;
}

int gettimeofday(struct timeval *time, UNUSED void *zone)
{
    struct timespec exact;
    clock_gettime(CLOCK_REALTIME, &exact);
    TIMESPEC_TO_TIMEVAL(time, &exact);
    return 0;
}

pid_t gettid(void)
{
    return thread_id();
}

int sched_getcpu(void)
{
    return self->core;
}

int getcpu(unsigned *cpu, unsigned *node)
{
    if (cpu)
        *cpu = self->core;
    if (node)
        *node = self->core / machine.shape.socket;
    return 0;
}

int sched_setaffinity(UNUSED pid_t thread, UNUSED size_t size, UNUSED const cpu_set_t *set)
{
    spend(SYSCALL_NS);
    return 0;
}

int pthread_setaffinity_np(UNUSED pthread_t thread, size_t size, const cpu_set_t *set)
{
    return sched_setaffinity(0, size, set);
}

int sched_getaffinity(UNUSED pid_t thread, size_t size, cpu_set_t *set)
{
    boot();
    CPU_ZERO_S(size, set);
    for (int core = 0; core < machine.cores; core++)
        CPU_SET_S(core, size, set);
    return 0;
}

int pthread_getaffinity_np(UNUSED pthread_t thread, size_t size, cpu_set_t *set)
{
    return sched_getaffinity(0, size, set);
}

long sysconf(int name)
{
    boot();
    bool counts_cores = name == _SC_NPROCESSORS_ONLN || name == _SC_NPROCESSORS_CONF;
    return counts_cores ? machine.cores : REAL(sysconf)(name);
}

static long refuse(int error)
{
    errno = error;
    return -1;
}

static long futex(const void *word, int operation, uint32_t value, const struct timespec *timeout)
{
    if ((operation & FUTEX_CMD_MASK) == FUTEX_WAKE)
        return wake(word, (int)value);
    if ((operation & FUTEX_CMD_MASK) != FUTEX_WAIT)
        crash("this futex operation is not modelled");
    int error = sleep_on(word, value, nanoseconds(timeout));
    return error ? refuse(error) : 0;
}

static long membarrier(int command)
{
    if (machine.lacks_membarrier)
        return refuse(ENOSYS);
    if (command == MEMBARRIER_CMD_QUERY)
        return MEMBARRIER_CMD_PRIVATE_EXPEDITED | MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED;
    if (command == MEMBARRIER_CMD_PRIVATE_EXPEDITED)
        interrupt_all();
    return 0;
}

long syscall(long number, ...)
{
    long a[6];
    va_list arguments;
    va_start(arguments, number);
    for (size_t i = 0; i < sizeof a / sizeof *a; i++)
        a[i] = va_arg(arguments, long);
    va_end(arguments);
    switch (number) {
    case SYS_futex:
        return futex((void *)a[0], (int)a[1], a[2], (void *)a[3]);
    case SYS_membarrier:
        return membarrier((int)a[0]);
    case SYS_gettid:
        return gettid();
    case SYS_getcpu:
        return getcpu((void *)a[0], (void *)a[1]);
    case SYS_sched_getaffinity:
        if (!machine.cores)
            return refuse(ENOSYS);
        sched_getaffinity(0, a[1], (void *)a[2]);
        return a[1];
    default:
        return REAL(syscall)(number, a[0], a[1], a[2], a[3], a[4], a[5]);
    }
}

/* How many neighbours a processor's file lists, or 0 if there is no such file. */
static int neighbours_in(const char *file)
{
    if (strcmp(file, "/cache/index3/shared_cpu_list") == 0)
        return machine.shape.cluster;
    if (strcmp(file, "/topology/core_siblings_list") == 0)
        return machine.shape.socket;
    return strcmp(file, "/topology/thread_siblings_list") == 0;
}

/* Of /sys, there are only each processor's lists of neighbours. */
int open(const char *path, int flags, ...)
{
    enum { READ_NS = 5000, LOOK_UP_NS = 1500 };
    static const char processors[] = "/sys/devices/system/cpu/cpu";
    if (strncmp(path, "/sys/", strlen("/sys/")) != 0)
        return openat(AT_FDCWD, path, flags, DEFFILEMODE);
    int cpu = 0, count = 0;
    if (strncmp(path, processors, strlen(processors)) == 0) {
        char *file;
        cpu = (int)strtol(path + strlen(processors), &file, 10);
        count = neighbours_in(file);
    }
    if (self)
        spend(count ? READ_NS : LOOK_UP_NS);
    if (!count)
        return (int)refuse(ENOENT);
    int list = memfd_create("sys", 0), first = cpu / count * count;
    dprintf(list, "%d-%d\n", first, first + count - 1);
    lseek(list, 0, SEEK_SET);
    return list;
}

void *__libc_malloc(size_t size);
void __libc_free(void *block);

void *malloc(size_t size)
{
    if (self)
        self->now += about(MALLOC_NS);
    return __libc_malloc(size);
}

void free(void *block)
{
    if (self && block)
        self->now += about(MALLOC_NS);
    /* Whoever gets the block next has taken malloc's lock after us. */
    if (self && machine.chaotic)
        reveal_stores(self);
    __libc_free(block);
}
