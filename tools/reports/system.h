/* What the reports ask of the system. */
#ifndef REPORTS_SYSTEM_H
#define REPORTS_SYSTEM_H

#include "libfj/base/base.h"

#include <stdio.h>

/* In nanoseconds. It is not the scheduler's clock, so a test can replace it alone. */
uint64_t stopwatch(void);
uint64_t time_of_day(void);

/* How long the calling thread has run, and how long it has been ready with no CPU (0 if unknown).
 */
uint64_t time_run(void);
uint64_t time_preempted(void);

/* Moments and processes, in one order: a clock tick since boot, then the newest process id. */
struct birth {
    uint64_t tick;
    int pid;
};

struct birth newest_birth(void);

/* The tick is 0 if there is no such process. Sets *PARENT unless that is NULL. */
struct birth birth_of(int pid, int *parent);

/* The eldest ancestor, or this process, that was started with the variable NAME set to VALUE. */
struct birth eldest_with(const char *name, const char *value);

/* The rank that an MPI launcher gave this process, or -1. */
int mpi_rank(void);

/* Opens or creates the regular file PATH to read and write it, and locks it until it is closed. */
FILE *open_locked(const char *path);

/* Whether PATH must be written on to, and never replaced: a pipe, a terminal, or any file that it
 * names by way of a descriptor or that is standard output or error. */
bool is_stream(const char *path);
FILE *open_stream(const char *path);

/* Some programs close standard error on their way out, so a copy of it is kept. */
void keep_stderr(void);
void drop_kept_stderr(void);
int kept_stderr(void);

#endif
