#include "libfj/sched/threads.h"

#include "libfj/base/thread.h"
#include "libfj/os/locality.h"
#include "libfj/os/machine.h"
#include "libfj/os/mask.h"
#include "libfj/os/os.h"
#include "libfj/sync/backoff.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>

/* Linux may queue a new thread behind its creator and leave it there for milliseconds, but looks
 * for an idle CPU when it wakes one. So a thread that starts on its creator's CPU sleeps until this
 * count changes. Each creator yields to such threads, and then raises it. It orders no memory. */
static _Atomic uint32_t releases;

static void release_new_threads(void)
{
    fj_os_yield();
    fj_add(&releases, 1, relaxed);
    fj_os_wake(&releases, INT_MAX);
}

static void *run(void *record)
{
    struct fj_thread *thread = record;
    fj_thread_adopt(thread);
    if (fj_cpu() == thread->start.creators_cpu)
        fj_os_sleep(&releases, thread->start.releases, FJ_FOREVER);
    thread->start.body(thread->start.argument);
    return NULL;
}

/* Much of a creation holds the process's lock on its address space, so more creators gain nothing.
 */
enum { MOST_HELPERS = 3, THREADS_PER_HELPER = 12 };

struct batch {
    struct fj_thread_request *requests;
    unsigned count;
    size_t stack_size;
    void (*body)(void *);
    uint32_t releases; /* before the batch's own */
    _Atomic unsigned next;
    _Atomic int error;
    _Atomic uint32_t helpers; /* that still use this record; lowering it releases their results */
};

struct helper {
    struct batch *batch;
    void *argument;
};

static bool start(struct batch *batch, unsigned number, void (*body)(void *), void *argument)
{
    struct fj_thread_request *request = &batch->requests[number];
    int saved = errno;
    size_t stack_size = batch->stack_size ? batch->stack_size : fj_os_default_stack_size();
    struct fj_thread *thread = fj_thread_new(stack_size);
    thread->start.body = body;
    thread->start.argument = argument;
    thread->start.creators_cpu = fj_cpu();
    thread->start.releases = batch->releases;
    int error = fj_os_thread_start(&request->handle, stack_size, run, thread);
    if (error) {
        free(thread);
        fj_store(&batch->error, error, relaxed);
    }
    errno = saved;
    return request->has_started = !error;
}

static void start_the_rest(struct batch *batch)
{
    for (unsigned number; !fj_load(&batch->error, relaxed) &&
                          (number = fj_add(&batch->next, 1, relaxed)) < batch->count;)
        start(batch, number, batch->body, batch->requests[number].argument);
}

static void help(void *record)
{
    struct helper helper = *(struct helper *)record;
    void (*body)(void *) = helper.batch->body;
    start_the_rest(helper.batch);
    if (fj_sub(&helper.batch->helpers, 1, release) == 1)
        fj_os_wake(&helper.batch->helpers, 1);
    body(helper.argument);
}

/* A launcher such as likwid-pin wraps pthread_create, and pins threads in the order of the calls,
 * which it expects from one thread. It shows by the masks of the caller and of its FIRST thread.
 * And a helper's malloc reserves 64 MB of addresses, which a program under `ulimit -v` may need. */
static unsigned helpers_for(unsigned count, pthread_t first)
{
    if (count < THREADS_PER_HELPER || fj_os_limits_addresses())
        return 0;
    struct fj_cpu_set *mask = fj_mask_now();
    unsigned others = fj_os_thread_has_mask(first, mask->words, fj_cpu_set_bytes(mask))
                          ? fj_cpu_set_count(mask) - 1
                          : 0;
    free(mask);
    return FJ_MIN(others, FJ_MIN(count / THREADS_PER_HELPER, MOST_HELPERS));
}

int fj_threads_start(struct fj_thread_request *requests, unsigned count, size_t stack_size,
                     void (*body)(void *))
{
    struct batch batch = {requests, count, stack_size, body,
                          .releases = fj_load(&releases, relaxed)};
    struct helper helpers[MOST_HELPERS];
    if (count == 0 || !start(&batch, 0, body, requests[0].argument))
        return fj_load(&batch.error, relaxed);
    unsigned wanted = helpers_for(count, requests[0].handle);
    fj_store(&batch.next, 1 + wanted, relaxed);
    fj_store(&batch.helpers, wanted, relaxed);
    for (unsigned i = 0; i < wanted; i++) {
        helpers[i] = (struct helper){&batch, requests[1 + i].argument};
        if (!start(&batch, 1 + i, help, &helpers[i]))
            fj_sub(&batch.helpers, 1, relaxed);
    }
    start_the_rest(&batch);
    release_new_threads();
    struct fj_backoff backoff = {.crowded = true};
    for (uint32_t left; (left = fj_load(&batch.helpers, acquire)) > 0;)
        if (!fj_backoff_step(&backoff))
            fj_os_sleep(&batch.helpers, left, FJ_FOREVER);
    return fj_load(&batch.error, relaxed);
}
