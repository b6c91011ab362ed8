/* What the reports ask of the system. */
#ifndef FJ_OS_REPORTS_H
#define FJ_OS_REPORTS_H

#include "libfj/base/base.h"

#include <stdio.h>

/* In nanoseconds. It is not the scheduler's clock, so a test can replace it alone. */
uint64_t fj_os_stopwatch(void);

/* How long the calling thread has run, and how long it has been ready with no CPU (0 if unknown).
 */
uint64_t fj_os_time_run(void);
uint64_t fj_os_time_preempted(void);

/* Moments and processes, in one order: a clock tick since boot, then the newest process id. */
struct fj_birth {
    uint64_t tick;
    int pid;
};

struct fj_birth fj_os_newest_birth(void);

/* The tick is 0 if there is no such process. Sets *PARENT unless that is NULL. */
struct fj_birth fj_os_birth(int pid, int *parent);

/* Whether that process was started with the environment variable NAME set to VALUE. */
bool fj_os_started_with(int pid, const char *name, const char *value);

struct fj_bytes {
    const unsigned char *at, *end;
};

/* A whole file, which stays mapped. It is empty if the file cannot be read. */
struct fj_bytes fj_os_map_file(const char *path);

/* Opens or creates the regular file PATH to read and write it, and locks it until it is closed. */
FILE *fj_os_open_locked(const char *path);
void fj_os_empty_file(FILE *file);

/* True for a pipe, a terminal and the like. */
bool fj_os_is_stream(const char *path);

/* Some programs close standard error on their way out, so a copy of it is kept for the reports. */
void fj_os_keep_stderr(void);
void fj_os_drop_stderr(void);
void fj_os_write_stderr(const char *text);

#endif
