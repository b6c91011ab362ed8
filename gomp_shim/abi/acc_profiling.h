/* What libfj uses of OpenACC 2.6's profiling interface, whose layouts and numbers the standard
 * fixes. Part of gomp_shim/abi/openacc.h. */
#ifndef GOMP_SHIM_ABI_ACC_PROFILING_H
#define GOMP_SHIM_ABI_ACC_PROFILING_H

#include "gomp_shim/abi/acc_routines.h"

enum { FJOMP_ACC_PROFILING_VERSION = 201711 };

typedef unsigned acc_event_t;
enum {
    acc_ev_none,
    acc_ev_device_init_start,
    acc_ev_enter_data_start = 10,
    acc_ev_enter_data_end,
    acc_ev_exit_data_start,
    acc_ev_exit_data_end,
    acc_ev_update_start = 14,
    acc_ev_compute_construct_start = 16,
    acc_ev_wait_start = 24,
    acc_ev_last = 26,
};

typedef unsigned acc_construct_t;
enum {
    acc_construct_parallel,
    acc_construct_data = 3,
    acc_construct_enter_data,
    acc_construct_exit_data,
    acc_construct_host_data,
    acc_construct_update = 12,
    acc_construct_wait = 14,
    acc_construct_runtime_api,
};

typedef struct {
    acc_event_t event_type;
    int valid_bytes, version;
    acc_device_t device_type;
    int device_number, thread_id;
    long async, async_queue;
    const char *src_file, *func_name;
    int line_no, end_line_no, func_line_no, func_end_line_no;
} acc_prof_info;

/* A union, of which the host's events need one member. The longest has four more words. */
typedef union {
    acc_event_t event_type;
    struct {
        acc_event_t event_type;
        int valid_bytes;
        acc_construct_t parent_construct;
        int implicit;
        void *tool_info;
    } other_event;
    char longest[4 * sizeof(int) + 5 * sizeof(void *)];
} acc_event_info;

enum { acc_device_api_none };

typedef struct {
    int device_api, valid_bytes;
    acc_device_t device_type;
    int vendor;
    const void *device_handle, *context_handle, *async_handle;
} acc_api_info;

typedef enum { acc_reg, acc_toggle, acc_toggle_per_thread } acc_register_t;
typedef void (*acc_prof_callback)(acc_prof_info *general, acc_event_info *event, acc_api_info *api);
typedef void (*acc_prof_reg)(acc_event_t event, acc_prof_callback callback, acc_register_t what);
typedef void (*acc_query_fn)(void);
typedef acc_query_fn (*acc_prof_lookup_func)(const char *name);

void acc_prof_register(acc_event_t event, acc_prof_callback callback, acc_register_t what);
void acc_prof_unregister(acc_event_t event, acc_prof_callback callback, acc_register_t what);
acc_query_fn acc_prof_lookup(const char *name);
void acc_register_library(acc_prof_reg add, acc_prof_reg remove, acc_prof_lookup_func lookup);

#endif
