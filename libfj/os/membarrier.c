#include "libfj/os/membarrier.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Old kernel headers lack all of these. */
enum { PRIVATE_EXPEDITED = 1 << 3, REGISTER_PRIVATE_EXPEDITED = 1 << 4 };
#ifndef SYS_membarrier
#if defined(__x86_64__)
#define SYS_membarrier 324
#elif defined(__aarch64__)
#define SYS_membarrier 283
#endif
#endif

extern char __libc_single_threaded __attribute__((weak));

static bool membarrier(long command)
{
    int saved = errno;
    bool done = syscall(SYS_membarrier, command, 0L, 0L) == 0;
    errno = saved;
    return done;
}

bool fj_os_membarrier_register(void)
{
    return membarrier(REGISTER_PRIVATE_EXPEDITED);
}

bool fj_os_membarrier(void)
{
    return membarrier(PRIVATE_EXPEDITED);
}

bool fj_os_is_single_threaded(void)
{
    return &__libc_single_threaded && __libc_single_threaded;
}

bool fj_os_run_in_background(void *(*body)(void *))
{
    int saved = errno;
    pthread_t thread;
    pthread_attr_t detached;
    pthread_attr_init(&detached);
    pthread_attr_setdetachstate(&detached, PTHREAD_CREATE_DETACHED);
    sigset_t all, old;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &old);
    bool started = pthread_create(&thread, &detached, body, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &old, NULL);
    pthread_attr_destroy(&detached);
    errno = saved;
    return started;
}
