/* OpenACC's activity queues. The host does all work at once, so every queue is always empty. */
#include "gomp_shim/abi/openacc.h"
#include "gomp_shim/openacc/host.h"
#include "libfj/base/fail.h"

#include <stdarg.h>

static bool is_queue(int queue)
{
    return queue >= 0 || queue == acc_async_noval || queue == acc_async_sync;
}

void acc_wait(int queue)
{
    if (!is_queue(queue))
        fj_fatal("invalid async-argument: %d is no OpenACC queue", queue);
}

void acc_wait_all(void)
{
}

void acc_wait_async(int queue, int waiter)
{
    acc_wait(queue);
    acc_wait(waiter);
}

void acc_wait_all_async(int waiter) __attribute__((alias("acc_wait")));
void acc_async_wait(int queue) __attribute__((alias("acc_wait")));
void acc_async_wait_all(void) __attribute__((alias("acc_wait_all")));

int acc_async_test(int queue)
{
    acc_wait(queue);
    return true;
}

int acc_async_test_all(void)
{
    return true;
}

void GOACC_wait(int queue, int waits, ...)
{
    va_list awaited;
    fjomp_acc_start();
    acc_wait(queue);
    va_start(awaited, waits);
    for (int i = 0; i < waits; i++)
        acc_wait(va_arg(awaited, int));
    va_end(awaited);
}

/* No queue has a CUDA stream, and the host is no CUDA device. */

void *acc_get_current_cuda_device(void)
{
    return NULL;
}

void *acc_get_current_cuda_context(void) __attribute__((alias("acc_get_current_cuda_device")));

void *acc_get_cuda_stream(FJ_UNUSED int queue)
{
    return NULL;
}

/* libgomp's results: 0 for bad arguments, and -1 for a device that has no streams. */
int acc_set_cuda_stream(int queue, void *stream)
{
    if (!is_queue(queue) || !stream)
        return 0;
    fjomp_acc_start();
    return -1;
}
