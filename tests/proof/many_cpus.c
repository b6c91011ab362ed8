/* Linked into a program, this makes the runtime believe in 256 processors and no CPU quota, so that
 * large teams take the paths that they would take on a large machine. */
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { CPUS = 256 };

/* libfj's constructor calls this before a sanitizer is ready. */
__attribute__((no_sanitize("address", "thread"))) int sched_getaffinity(pid_t pid, size_t size,
                                                                        cpu_set_t *set)
{
    (void)pid;
    for (size_t i = 0; i < size; i++)
        ((volatile unsigned char *)set)[i] = i < CPUS / 8 ? 0xff : 0;
    return 0;
}

/* These programs create no file, so there is no mode to pass on. */
int open(const char *path, int flags, ...)
{
    if (strcmp(path, "/proc/self/cgroup") != 0)
        return (int)syscall(SYS_openat, AT_FDCWD, path, flags);
    errno = ENOENT;
    return -1;
}
