#include "libfj/sched/threads.h"

#include "libfj/base/thread.h"
#include "libfj/os/os.h"

#include <errno.h>
#include <stdlib.h>

static void *run(void *record)
{
    struct fj_thread *thread = record;
    fj_thread_adopt(thread);
    thread->start.body(thread->start.argument);
    return NULL;
}

int fj_thread_start(pthread_t *handle, size_t stack_size, void (*body)(void *), void *argument)
{
    int saved = errno;
    if (stack_size == 0)
        stack_size = fj_os_default_stack_size();
    struct fj_thread *thread = fj_thread_new(stack_size);
    thread->start.body = body;
    thread->start.argument = argument;
    int error = fj_os_thread_start(handle, stack_size, run, thread);
    if (error)
        free(thread);
    errno = saved;
    return error;
}

void fj_thread_join(pthread_t handle)
{
    fj_os_thread_join(handle);
}
