#include "libfj/os/reports.h"

#include "libfj/os/machine.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { NS_PER_SECOND = 1000000000, HIGH_DESCRIPTOR = 200 };

static uint64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

uint64_t fj_os_stopwatch(void)
{
    return read_clock(CLOCK_MONOTONIC_RAW);
}

uint64_t fj_os_time_run(void)
{
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

static uint64_t number_in(const char *path, const char *format)
{
    int saved = errno;
    uint64_t number = 0;
    char *text = fj_os_read_file("%s", path);
    if (text)
        sscanf(text, format, &number);
    free(text);
    errno = saved;
    return number;
}

uint64_t fj_os_time_preempted(void)
{
    return number_in("/proc/thread-self/schedstat", "%*s %" SCNu64);
}

struct fj_birth fj_os_newest_birth(void)
{
    int pid = (int)number_in("/proc/loadavg", "%*s %*s %*s %*s %" SCNu64);
    return (struct fj_birth){read_clock(CLOCK_BOOTTIME) / (NS_PER_SECOND / sysconf(_SC_CLK_TCK)),
                             pid};
}

struct fj_birth fj_os_birth(int pid, int *parent)
{
    struct fj_birth birth = {0, pid};
    int ppid = 0;
    char state = 0, *text = fj_os_read_file("/proc/%d/stat", pid);
    const char *after_name = text ? strrchr(text, ')') : NULL;
    if (after_name)
        sscanf(
            after_name,
            ") %c %d %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %" SCNu64,
            &state, &ppid, &birth.tick);
    free(text);
    if (parent)
        *parent = ppid;
    if (state == 'Z')
        birth.tick = 0;
    return birth;
}

bool fj_os_started_with(int pid, const char *name, const char *value)
{
    char path[32], *entry = NULL;
    size_t size, length = strlen(name);
    snprintf(path, sizeof path, "/proc/%d/environ", pid);
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    bool found = false;
    while (!found && getdelim(&entry, &size, 0, file) > 0)
        found = !strncmp(entry, name, length) && entry[length] == '=' &&
                !strcmp(entry + length + 1, value);
    free(entry);
    fclose(file);
    return found;
}

struct fj_bytes fj_os_map_file(const char *path)
{
    struct stat status;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return (struct fj_bytes){0};
    unsigned char *at =
        fstat(descriptor, &status) == 0
            ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0)
            : MAP_FAILED;
    close(descriptor);
    return at == MAP_FAILED ? (struct fj_bytes){0} : (struct fj_bytes){at, at + status.st_size};
}

static bool is_open_as(int descriptor, const struct stat *file)
{
    struct stat status;
    return fstat(descriptor, &status) == 0 && status.st_dev == file->st_dev &&
           status.st_ino == file->st_ino;
}

FILE *fj_os_open_locked(const char *path)
{
    for (FILE *file; (file = fopen(path, "a+e")) != NULL; fclose(file)) {
        /* Unlike flock's, this kind of lock does not pass to a child that is forked meanwhile. */
        struct flock whole = {.l_type = F_WRLCK};
        while (fcntl(fileno(file), F_SETLKW, &whole) != 0 && errno == EINTR)
            continue;
        /* The last holder may have renamed it. */
        struct stat named;
        if (stat(path, &named) == 0 && is_open_as(fileno(file), &named))
            return file;
    }
    return NULL;
}

void fj_os_empty_file(FILE *file)
{
    if (ftruncate(fileno(file), 0) == 0)
        rewind(file);
}

bool fj_os_is_stream(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

static int kept_stderr = -1;
static struct stat kept_file; /* the program may close the copy too, and reuse its number */

void fj_os_keep_stderr(void)
{
    if (fstat(STDERR_FILENO, &kept_file) == 0)
        kept_stderr = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, HIGH_DESCRIPTOR);
}

void fj_os_drop_stderr(void)
{
    if (is_open_as(kept_stderr, &kept_file))
        close(kept_stderr);
    kept_stderr = -1;
}

void fj_os_write_stderr(const char *text)
{
    dprintf(is_open_as(kept_stderr, &kept_file) ? kept_stderr : STDERR_FILENO, "%s", text);
}
