#include "tools/reports/system.h"

#include "tools/util.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { NS_PER_SECOND = 1000000000, HIGH_DESCRIPTOR = 200, KERNEL_LINE = 1024 };

static uint64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

uint64_t stopwatch(void)
{
    return read_clock(CLOCK_MONOTONIC_RAW);
}

uint64_t time_of_day(void)
{
    return read_clock(CLOCK_REALTIME);
}

uint64_t time_run(void)
{
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

/* LINE is empty if the file cannot be read. */
static const char *read_line(const char *path, char line[KERNEL_LINE])
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = file < 0 ? 0 : read(file, line, KERNEL_LINE - 1);
    if (file >= 0)
        close(file);
    line[FJ_MAX(length, 0)] = '\0';
    return line;
}

static uint64_t number_in(const char *path, const char *pattern)
{
    char line[KERNEL_LINE];
    uint64_t number = 0;
    sscanf(read_line(path, line), pattern, &number);
    return number;
}

uint64_t time_preempted(void)
{
    return number_in("/proc/thread-self/schedstat", "%*s %" SCNu64);
}

struct birth newest_birth(void)
{
    int pid = (int)number_in("/proc/loadavg", "%*s %*s %*s %*s %" SCNu64);
    return (struct birth){read_clock(CLOCK_BOOTTIME) / (NS_PER_SECOND / sysconf(_SC_CLK_TCK)), pid};
}

struct birth birth_of(int pid, int *parent)
{
    struct birth birth = {0, pid};
    int ppid = 0;
    char state = 0, path[32], line[KERNEL_LINE];
    snprintf(path, sizeof path, "/proc/%d/stat", pid);
    const char *after_name = strrchr(read_line(path, line), ')');
    if (after_name)
        sscanf(
            after_name,
            ") %c %d %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %" SCNu64,
            &state, &ppid, &birth.tick);
    if (parent)
        *parent = ppid;
    if (state == 'Z')
        birth.tick = 0;
    return birth;
}

static bool started_with(int pid, const char *wanted)
{
    char path[32], *entry = NULL;
    snprintf(path, sizeof path, "/proc/%d/environ", pid);
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    bool found = false;
    for (size_t size = 0; !found && getdelim(&entry, &size, 0, file) > 0;)
        found = strcmp(entry, wanted) == 0;
    free(entry);
    fclose(file);
    return found;
}

struct birth eldest_with(const char *name, const char *value)
{
    char *entry = format("%s=%s", name, value);
    struct birth eldest;
    int pid = getpid();
    do
        eldest = birth_of(pid, &pid);
    while (pid > 0 && started_with(pid, entry));
    free(entry);
    return eldest;
}

int mpi_rank(void)
{
    static const char *const names[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK",   "PMI_RANK",
                                        "MV2_COMM_WORLD_RANK",  "PALS_RANKID", "SLURM_PROCID"};
    for (size_t i = 0; i < FJ_LENGTH(names); i++) {
        char *text = getenv(names[i]), *end;
        long rank = text ? strtol(text, &end, 10) : -1;
        if (rank >= 0 && rank <= INT_MAX && end != text && !*end)
            return (int)rank;
    }
    return -1;
}

static bool is_open_as(int descriptor, const struct stat *file)
{
    struct stat status;
    return fstat(descriptor, &status) == 0 && status.st_dev == file->st_dev &&
           status.st_ino == file->st_ino;
}

FILE *open_locked(const char *path)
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

/* The descriptor that PATH stands for, or -1. */
static int descriptor_of(const char *path)
{
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    struct stat file;
    if (stat(path, &file) != 0)
        return -1;
    for (size_t i = 0; i < FJ_LENGTH(folders); i++)
        if (starts_with(path, folders[i]))
            return (int)strtol(path + strlen(folders[i]), NULL, 10);
    return is_open_as(STDOUT_FILENO, &file)   ? STDOUT_FILENO
           : is_open_as(kept_stderr(), &file) ? kept_stderr()
                                              : -1;
}

/* Whether PATH leads through one of the kernel's links to some process's open file. */
static bool is_link_to_open_file(const char *path)
{
    char hop[2][PATH_MAX];
    struct stat link, proc;
    for (int i = 0; i < 8 && lstat(path, &link) == 0 && S_ISLNK(link.st_mode); i++) {
        if (stat("/proc/self", &proc) == 0 && link.st_dev == proc.st_dev)
            return true;
        ssize_t length = readlink(path, hop[i % 2], PATH_MAX - 1);
        hop[i % 2][FJ_MAX(length, 0)] = '\0';
        path = hop[i % 2];
    }
    return false;
}

bool is_stream(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode) &&
           (!S_ISREG(status.st_mode) || descriptor_of(path) >= 0 || is_link_to_open_file(path));
}

/* A copy of the descriptor shares its position, so neither writer overwrites the other. */
FILE *open_stream(const char *path)
{
    int descriptor = descriptor_of(path);
    if (descriptor < 0)
        return fopen(path, "ae");
    if (descriptor == STDOUT_FILENO && ftrylockfile(stdout) == 0) {
        fflush(stdout);
        funlockfile(stdout);
    }
    return fdopen(fcntl(descriptor, F_DUPFD_CLOEXEC, 0), "w");
}

static int kept = -1;
static struct stat kept_file; /* the program may close the copy too, and reuse its number */

void keep_stderr(void)
{
    if (fstat(STDERR_FILENO, &kept_file) == 0)
        kept = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, HIGH_DESCRIPTOR);
}

void drop_kept_stderr(void)
{
    if (is_open_as(kept, &kept_file))
        close(kept);
    kept = -1;
}

int kept_stderr(void)
{
    return is_open_as(kept, &kept_file) ? kept : STDERR_FILENO;
}
