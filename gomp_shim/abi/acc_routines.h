/* OpenACC's types and routines, with libgomp's numbers. Part of gomp_shim/abi/openacc.h. */
#ifndef GOMP_SHIM_ABI_ACC_ROUTINES_H
#define GOMP_SHIM_ABI_ACC_ROUTINES_H

#include "libfj/base/base.h"

typedef int acc_device_t;
enum {
    acc_device_current = -1,
    acc_device_none,
    acc_device_default,
    acc_device_host,
    acc_device_not_host = 4,
    acc_device_nvidia,
    acc_device_radeon = 8,
    FJOMP_ACC_DEVICE_TYPES,
};

typedef unsigned acc_device_property_t;
enum { acc_property_name = 0x10001, acc_property_vendor, acc_property_driver };

enum { acc_async_sync = -2, acc_async_noval };

void acc_init(acc_device_t type);
void acc_shutdown(acc_device_t type);
int acc_on_device(acc_device_t type);
int acc_get_num_devices(acc_device_t type);
acc_device_t acc_get_device_type(void);
void acc_set_device_type(acc_device_t type);
int acc_get_device_num(acc_device_t type);
void acc_set_device_num(int number, acc_device_t type);
size_t acc_get_property(int number, acc_device_t type, acc_device_property_t property);
const char *acc_get_property_string(int number, acc_device_t type, acc_device_property_t property);

/* Routines of one shape are declared together. */
int acc_async_test(int queue);
int acc_async_test_all(void);
void acc_wait(int queue), acc_async_wait(int queue), acc_wait_all_async(int waiter);
void acc_wait_all(void), acc_async_wait_all(void);
void acc_wait_async(int queue, int waiter);

typedef void *acc_mapping(void *data, size_t size);
typedef void acc_transfer(void *data, size_t size);
typedef void acc_queued_transfer(void *data, size_t size, int queue);
typedef void acc_copy(void *to, void *from, size_t size);
typedef void acc_queued_copy(void *to, void *from, size_t size, int queue);
typedef void acc_attachment(void **pointer);
typedef void acc_queued_attachment(void **pointer, int queue);

acc_mapping acc_copyin, acc_pcopyin, acc_present_or_copyin, acc_create, acc_pcreate,
    acc_present_or_create;
acc_transfer acc_copyout, acc_copyout_finalize, acc_delete, acc_delete_finalize, acc_update_device,
    acc_update_self;
acc_queued_transfer acc_copyin_async, acc_create_async, acc_copyout_async,
    acc_copyout_finalize_async, acc_delete_async, acc_delete_finalize_async,
    acc_update_device_async, acc_update_self_async;
acc_copy acc_map_data, acc_memcpy_device, acc_memcpy_to_device, acc_memcpy_from_device;
acc_queued_copy acc_memcpy_device_async, acc_memcpy_to_device_async, acc_memcpy_from_device_async;
acc_attachment acc_attach, acc_detach, acc_detach_finalize;
acc_queued_attachment acc_attach_async, acc_detach_async, acc_detach_finalize_async;

void *acc_malloc(size_t size);
void acc_free(void *pointer), acc_unmap_data(void *pointer);
void *acc_deviceptr(void *pointer), *acc_hostptr(void *pointer);
int acc_is_present(void *pointer, size_t size);

void *acc_get_current_cuda_device(void), *acc_get_current_cuda_context(void);
void *acc_get_cuda_stream(int queue);
int acc_set_cuda_stream(int queue, void *stream);

#endif
