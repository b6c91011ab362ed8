/* OpenACC's data routines. On the host device, all data is present at its own address. */
#include "gomp_shim/abi/openacc.h"
#include "gomp_shim/openacc/host.h"
#include "libfj/base/fail.h"

#include <stdlib.h>
#include <string.h>

/* Many routines come to the same thing here. */
#define SAME(name, original) extern __typeof__(name)(name) __attribute__((alias(#original)))

void *acc_malloc(size_t size)
{
    if (!size)
        return NULL;
    fjomp_acc_start();
    return malloc(size);
}

void acc_free(void *pointer)
{
    free(pointer);
}

void *acc_deviceptr(void *pointer)
{
    fjomp_acc_start();
    return pointer;
}
SAME(acc_hostptr, acc_deviceptr);

int acc_is_present(void *pointer, size_t size)
{
    return pointer && size && acc_deviceptr(pointer);
}

void *acc_copyin(void *pointer, size_t size)
{
    if (!acc_is_present(pointer, size))
        fj_fatal("[%p,+%zu] is a bad range to put on an OpenACC device", pointer, size);
    return pointer;
}
SAME(acc_present_or_copyin, acc_copyin);
SAME(acc_pcopyin, acc_copyin);
SAME(acc_create, acc_copyin);
SAME(acc_present_or_create, acc_copyin);
SAME(acc_pcreate, acc_copyin);

void acc_copyin_async(void *pointer, size_t size, FJ_UNUSED int queue)
{
    acc_copyin(pointer, size);
}
SAME(acc_create_async, acc_copyin_async);

void acc_copyout(FJ_UNUSED void *pointer, FJ_UNUSED size_t size)
{
}
SAME(acc_copyout_finalize, acc_copyout);
SAME(acc_delete, acc_copyout);
SAME(acc_delete_finalize, acc_copyout);

void acc_copyout_async(FJ_UNUSED void *pointer, FJ_UNUSED size_t size, FJ_UNUSED int queue)
{
}
SAME(acc_copyout_finalize_async, acc_copyout_async);
SAME(acc_delete_async, acc_copyout_async);
SAME(acc_delete_finalize_async, acc_copyout_async);

void acc_update_device(FJ_UNUSED void *pointer, FJ_UNUSED size_t size)
{
    fjomp_acc_start();
}
SAME(acc_update_self, acc_update_device);

void acc_update_device_async(void *pointer, size_t size, FJ_UNUSED int queue)
{
    acc_update_device(pointer, size);
}
SAME(acc_update_self_async, acc_update_device_async);

void acc_map_data(void *pointer, void *device_pointer, FJ_UNUSED size_t size)
{
    if (acc_deviceptr(pointer) != device_pointer)
        fj_fatal("cannot map data on shared-memory system: %p can have no other address", pointer);
}

void acc_unmap_data(FJ_UNUSED void *pointer)
{
}

void acc_memcpy_device(void *to, void *from, size_t size)
{
    if (size)
        memmove(to, from, size);
}
SAME(acc_memcpy_to_device, acc_memcpy_device);
SAME(acc_memcpy_from_device, acc_memcpy_device);

void acc_memcpy_device_async(void *to, void *from, size_t size, FJ_UNUSED int queue)
{
    acc_memcpy_device(to, from, size);
}
SAME(acc_memcpy_to_device_async, acc_memcpy_device_async);
SAME(acc_memcpy_from_device_async, acc_memcpy_device_async);

void acc_attach(FJ_UNUSED void **pointer)
{
}
SAME(acc_detach, acc_attach);
SAME(acc_detach_finalize, acc_attach);

void acc_attach_async(FJ_UNUSED void **pointer, int queue)
{
    acc_wait(queue);
}
SAME(acc_detach_async, acc_attach_async);
SAME(acc_detach_finalize_async, acc_attach_async);
