/* What Linux says about the machine and about this process's place on it. */
#ifndef FJ_OS_MACHINE_H
#define FJ_OS_MACHINE_H

#include "libfj/base/base.h"

#include <pthread.h>

#define FJ_PATH_FORMAT __attribute__((format(printf, 1, 2)))

/* The text of the file whose path FORMAT gives, to be freed, or NULL. A short read ends it, which
 * saves a system call, and is right for every kernel file that is not a table of records. */
char *fj_os_read_file(const char *format, ...) FJ_PATH_FORMAT;

/* Likewise, for a table such as mountinfo, which arrives a few records at a time. */
char *fj_os_read_table(const char *format, ...) FJ_PATH_FORMAT;

bool fj_os_exists(const char *format, ...) FJ_PATH_FORMAT;

/* The affinity mask of THREAD, or of the caller for 0. Each returns 0 or an errno: EINVAL if SIZE
 * is too small. */
int fj_os_get_affinity(int thread, unsigned long *words, size_t size);
int fj_os_set_affinity(const unsigned long *words, size_t size);

/* These two work before any constructor has run, even a sanitizer's or the C library's. The first
 * leaves the words beyond the kernel's own mask as they are. The second gives zeroes, or NULL. */
FJ_EARLY bool fj_os_get_affinity_early(unsigned long *words, size_t size);
FJ_EARLY void *fj_os_map_early(size_t size);

unsigned fj_os_online_cpus(void);
bool fj_os_current_cpu(unsigned *cpu, unsigned *node);
int fj_os_process_id(void);
int fj_os_thread_id(void);
void fj_os_host_name(char *name, size_t size);

/* Whether untouched memory counts against a limit, such as `ulimit -v`. */
bool fj_os_limits_addresses(void);

/* Zeroed pages that stay in RAM, or NULL. */
void *fj_os_map_pinned(size_t size);
void fj_os_unmap_pinned(void *memory, size_t size);

/* Around a call at which pthread_cancel could end the thread, in the middle of a region or a wait.
 * The first returns the STATE for the second. */
static inline int fj_os_hold_cancellation(void)
{
    int state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    return state;
}

static inline void fj_os_restore_cancellation(int state)
{
    pthread_setcancelstate(state, &state);
}

#endif
