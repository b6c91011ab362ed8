#include "libfj/os/machine.h"

#include "libfj/base/fail.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

static int open_path(int flags, const char *format, va_list arguments)
{
    char path[PATH_MAX];
    int length = vsnprintf(path, sizeof path, format, arguments);
    if (length < 0 || length >= PATH_MAX)
        return -1;
    return (int)TEMP_FAILURE_RETRY(open(path, flags | O_CLOEXEC));
}

static char *read_and_close(int file, bool ends_at_short_read)
{
    if (file < 0)
        return NULL;
    char *text = NULL;
    size_t length = 0;
    size_t room = 0;
    ssize_t got;
    do {
        if (length == room) {
            room = room ? 2 * room : 1000;
            text = fj_reallocate(text, room + 1, 1);
        }
        got = TEMP_FAILURE_RETRY(read(file, text + length, room - length));
        length += (size_t)FJ_MAX(got, 0);
    } while (got > 0 && (length == room || !ends_at_short_read));
    close(file);
    if (got < 0) {
        free(text);
        return NULL;
    }
    text[length] = '\0';
    return text;
}

char *fj_os_read_file(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int state = fj_os_hold_cancellation();
    char *text = read_and_close(open_path(O_RDONLY, format, arguments), true);
    fj_os_restore_cancellation(state);
    va_end(arguments);
    return text;
}

char *fj_os_read_table(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int state = fj_os_hold_cancellation();
    char *text = read_and_close(open_path(O_RDONLY, format, arguments), false);
    fj_os_restore_cancellation(state);
    va_end(arguments);
    return text;
}

bool fj_os_exists(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int state = fj_os_hold_cancellation();
    int file = open_path(O_PATH, format, arguments);
    bool exists = file >= 0 && close(file) == 0;
    fj_os_restore_cancellation(state);
    va_end(arguments);
    return exists;
}

int fj_os_get_affinity(int thread, unsigned long *words, size_t size)
{
    return sched_getaffinity(thread, size, (cpu_set_t *)words) == 0 ? 0 : errno;
}

/* The loader fills this in before it calls a resolver, which is not so of the procedure table. */
static long (*const volatile early_syscall)(long, ...) = syscall;

bool fj_os_get_affinity_early(unsigned long *words, size_t size)
{
    return early_syscall(SYS_sched_getaffinity, 0L, size, words) > 0;
}

void *fj_os_map_early(size_t size)
{
#ifdef SYS_mmap2
    const long number = SYS_mmap2;
#else
    const long number = SYS_mmap;
#endif
    long address = early_syscall(number, NULL, size, (long)(PROT_READ | PROT_WRITE),
                                 (long)(MAP_PRIVATE | MAP_ANONYMOUS), -1L, 0L);
    return address == -1 ? NULL : (void *)address;
}

int fj_os_set_affinity(const unsigned long *words, size_t size)
{
    return sched_setaffinity(0, size, (const cpu_set_t *)words) == 0 ? 0 : errno;
}

unsigned fj_os_online_cpus(void)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return (unsigned)FJ_MAX(count, 1);
}

/* glibc has had it since 2.29. Whatever wraps sched_getcpu wraps this too, and so they agree. */
/* NOLINTNEXTLINE(readability-redundant-declaration) */
extern int getcpu(unsigned *, unsigned *) __attribute__((weak, visibility("default")));

bool fj_os_current_cpu(unsigned *cpu, unsigned *node)
{
    return (getcpu ? getcpu(cpu, node) : syscall(SYS_getcpu, cpu, node, NULL)) == 0;
}

int fj_os_thread_id(void)
{
    return (int)syscall(SYS_gettid);
}

int fj_os_process_id(void)
{
    return getpid();
}

void fj_os_host_name(char *name, size_t size)
{
    struct utsname system;
    snprintf(name, size, "%s", uname(&system) == 0 ? system.nodename : "");
}

bool fj_os_limits_addresses(void)
{
    struct rlimit addresses, data;
    char *overcommit = fj_os_read_file("/proc/sys/vm/overcommit_memory");
    bool is_strict = overcommit && *overcommit == '2';
    free(overcommit);
    return is_strict || getrlimit(RLIMIT_AS, &addresses) != 0 ||
           getrlimit(RLIMIT_DATA, &data) != 0 || addresses.rlim_cur != RLIM_INFINITY ||
           data.rlim_cur != RLIM_INFINITY;
}

void *fj_os_map_pinned(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
    if (mlock(memory, size) == 0)
        return memory;
    fj_os_unmap_pinned(memory, size);
    return NULL;
}

void fj_os_unmap_pinned(void *memory, size_t size)
{
    munmap(memory, size);
}
