/* The parts of pthreads that block. glibc's own would stop the real thread, and so every fiber. */
#include "bench/scaling/machine/machine.h"

#include <errno.h>
#include <pthread.h>

enum { FREE, HELD, CONTENDED };

static uint32_t exchange(void *word, uint32_t value)
{
    modify(word);
    uint32_t old = *(uint32_t *)word;
    *(uint32_t *)word = value;
    return old;
}

static bool take_if_free(void *word)
{
    modify(word);
    bool is_free = *(uint32_t *)word == FREE;
    if (is_free)
        *(uint32_t *)word = HELD;
    return is_free;
}

int pthread_mutex_trylock(pthread_mutex_t *mutex)
{
    return take_if_free(mutex) ? 0 : EBUSY;
}

int pthread_mutex_lock(pthread_mutex_t *mutex)
{
    if (!take_if_free(mutex))
        while (exchange(mutex, CONTENDED) != FREE)
            sleep_on(mutex, CONTENDED, NEVER);
    return 0;
}

int pthread_mutex_unlock(pthread_mutex_t *mutex)
{
    if (exchange(mutex, FREE) == CONTENDED)
        wake(mutex, 1);
    return 0;
}

static int notify(pthread_cond_t *condition, int most)
{
    modify(condition);
    ++*(uint32_t *)condition;
    wake(condition, most);
    return 0;
}

int pthread_cond_signal(pthread_cond_t *condition)
{
    return notify(condition, 1);
}

int pthread_cond_broadcast(pthread_cond_t *condition)
{
    return notify(condition, MOST_THREADS);
}

int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex)
{
    uint32_t seen = *(uint32_t *)condition;
    pthread_mutex_unlock(mutex);
    sleep_on(condition, seen, NEVER);
    return pthread_mutex_lock(mutex);
}

int pthread_once(pthread_once_t *once, void (*function)(void))
{
    enum { DONE = CONTENDED + 1 };
    if (*once != DONE && take_if_free(once)) {
        function();
        if (exchange(once, DONE) == CONTENDED)
            wake(once, MOST_THREADS);
    }
    while (*once != DONE) {
        *once = CONTENDED;
        sleep_on(once, CONTENDED, NEVER);
    }
    return 0;
}
