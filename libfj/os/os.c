#include "libfj/os/os.h"

#include "libfj/os/machine.h"

#include <errno.h>
#include <linux/futex.h>
#include <sched.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { NS_PER_SECOND = 1000000000, USUAL_STACK_SIZE = 8 << 20 };

static uint64_t nanoseconds(struct timespec time)
{
    return (uint64_t)time.tv_sec * NS_PER_SECOND + (uint64_t)time.tv_nsec;
}

uint64_t fj_os_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return nanoseconds(now);
}

uint64_t fj_os_clock_resolution(void)
{
    struct timespec resolution;
    clock_getres(CLOCK_MONOTONIC, &resolution);
    return nanoseconds(resolution);
}

/* Returns whether the call timed out. */
static bool futex(_Atomic uint32_t *word, int operation, uint32_t value, struct timespec *timeout)
{
    int saved = errno;
    bool timed_out = syscall(SYS_futex, word, operation, value, timeout) < 0 && errno == ETIMEDOUT;
    errno = saved;
    return timed_out;
}

bool fj_os_sleep(_Atomic uint32_t *word, uint32_t value, uint64_t timeout_ns)
{
    struct timespec timeout = {(time_t)(timeout_ns / NS_PER_SECOND),
                               (long)(timeout_ns % NS_PER_SECOND)};
    return futex(word, FUTEX_WAIT_PRIVATE, value, timeout_ns == FJ_FOREVER ? NULL : &timeout);
}

void fj_os_wake(_Atomic uint32_t *word, int sleepers)
{
    futex(word, FUTEX_WAKE_PRIVATE, (uint32_t)sleepers, NULL);
}

void fj_os_yield(void)
{
    sched_yield();
}

int fj_os_thread_start(pthread_t *thread, size_t stack_size, void *(*body)(void *), void *argument)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    int error = stack_size ? pthread_attr_setstacksize(&attributes, stack_size) : 0;
    if (!error)
        error = pthread_create(thread, &attributes, body, argument);
    pthread_attr_destroy(&attributes);
    return error;
}

void fj_os_thread_detach(pthread_t thread)
{
    pthread_detach(thread);
}

void fj_os_thread_join(pthread_t thread)
{
    int state = fj_os_hold_cancellation();
    pthread_join(thread, NULL);
    fj_os_restore_cancellation(state);
}

bool fj_os_thread_has_mask(pthread_t thread, const unsigned long *words, size_t size)
{
    cpu_set_t mask[8] = {0}; /* the largest kernels have 8,192 processors */
    return size <= sizeof mask && pthread_getaffinity_np(thread, sizeof mask, mask) == 0 &&
           memcmp(mask, words, size) == 0 &&
           CPU_COUNT_S(sizeof mask, mask) == CPU_COUNT_S(size, mask);
}

void fj_os_thread_set_name(const char *name)
{
    pthread_setname_np(pthread_self(), name);
}

size_t fj_os_default_stack_size(void)
{
    size_t size = 0;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_getstacksize(&attributes, &size);
    pthread_attr_destroy(&attributes);
    /* Without a limit glibc gives 2 MB, so whoever lifted the limit to get more would get less. */
    return size < USUAL_STACK_SIZE && fj_os_stack_is_unlimited() ? USUAL_STACK_SIZE : size;
}

bool fj_os_stack_is_unlimited(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur == RLIM_INFINITY;
}

size_t fj_os_stack_size(void)
{
    size_t size = 0;
    pthread_attr_t attributes;
    struct rlimit limit;
    /* For the main thread, pthread_getattr_np would parse all of /proc/self/maps. */
    if (syscall(SYS_gettid) == getpid()) {
        if (getrlimit(RLIMIT_STACK, &limit) == 0)
            size = limit.rlim_cur;
    } else if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstacksize(&attributes, &size);
        pthread_attr_destroy(&attributes);
    }
    return size;
}
