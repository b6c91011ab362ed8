#include "libfj/base/thread.h"

#include "libfj/base/fail.h"
#include "libfj/base/watch.h"
#include "libfj/os/os.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_ALLOWANCE = 2 << 10, MOST_ALLOWANCE = 256 << 10 };

static const struct fj_thread unattached = {.native.floor = UINTPTR_MAX};
static pthread_key_t exit_key;

__thread struct fj_thread *fj_self __attribute__((tls_model("initial-exec"))) =
    (struct fj_thread *)&unattached;

static void detach(void *record)
{
    struct fj_thread *thread = record;
    for (int face = FJ_FACES; face-- > 0;)
        if (thread->at_exit[face])
            thread->at_exit[face]();
    fj_watch(FJ_EXITS);
    fj_self = (struct fj_thread *)&unattached;
    free(thread);
}

static void create_exit_key(void)
{
    int error = pthread_key_create(&exit_key, detach);
    if (error)
        fj_fatal("cannot create a thread-specific key: %s", strerror(error));
}

struct fj_thread *fj_thread_new(size_t stack_size)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_exit_key);
    struct fj_thread *thread = fj_allocate_lines(sizeof *thread);
    thread->native = unattached.native;
    size_t share = (stack_size ? stack_size : fj_os_default_stack_size()) / 32;
    thread->stack_allowance = FJ_MAX(LEAST_ALLOWANCE, FJ_MIN(share, MOST_ALLOWANCE));
    return thread;
}

void fj_thread_adopt(struct fj_thread *thread)
{
    thread->first_frame = fj_os_stack_pointer();
    pthread_setspecific(exit_key, thread);
    fj_self = thread;
}

bool fj_thread_is_attached(void)
{
    return fj_self != &unattached;
}

struct fj_thread *fj_thread_attach(void)
{
    if (!fj_thread_is_attached())
        fj_thread_adopt(fj_thread_new(fj_os_stack_size()));
    return fj_self;
}
