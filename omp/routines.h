/* OpenMP's types and routines, as the library defines them. It stands in for the compiler's omp.h,
 * which grows with each release. The numbers are libgomp's. Whatever is declared here is exported.
 */
#ifndef FJOMP_ROUTINES_H
#define FJOMP_ROUTINES_H

#include "libfj/base/base.h"

/* Only the sizes of the two locks are part of the ABI. */
typedef struct {
    uint32_t opaque;
} omp_lock_t;

typedef struct {
    uint32_t opaque[2];
    void *opaque_pointer;
} omp_nest_lock_t;

typedef unsigned omp_sched_t;
enum { omp_sched_static = 1, omp_sched_dynamic, omp_sched_guided, omp_sched_auto };
enum { omp_sched_trapezoidal = 101 }; /* libomp's, whose chunks shrink as guided ones do */
#define omp_sched_monotonic 0x80000000U

typedef enum {
    omp_proc_bind_false,
    omp_proc_bind_true,
    omp_proc_bind_primary,
    omp_proc_bind_close,
    omp_proc_bind_spread,
} omp_proc_bind_t;

typedef enum { omp_pause_soft = 1, omp_pause_hard, omp_pause_stop_tool } omp_pause_resource_t;

typedef unsigned omp_sync_hint_t;
typedef uintptr_t omp_event_handle_t;

typedef uintptr_t omp_memspace_handle_t;
enum {
    omp_default_mem_space,
    omp_large_cap_mem_space,
    omp_const_mem_space,
    omp_high_bw_mem_space,
    omp_low_lat_mem_space,
};

typedef uintptr_t omp_allocator_handle_t;
enum {
    omp_null_allocator,
    omp_default_mem_alloc,
    omp_large_cap_mem_alloc,
    omp_const_mem_alloc,
    omp_high_bw_mem_alloc,
    omp_low_lat_mem_alloc,
    omp_cgroup_mem_alloc,
    omp_pteam_mem_alloc,
    omp_thread_mem_alloc,
};

typedef enum {
    omp_atk_sync_hint = 1,
    omp_atk_alignment,
    omp_atk_access,
    omp_atk_pool_size,
    omp_atk_fallback,
    omp_atk_fb_data,
    omp_atk_pinned,
    omp_atk_partition,
} omp_alloctrait_key_t;

enum {
    omp_atv_default = -1,
    omp_atv_false,
    omp_atv_true,
    omp_atv_contended = 3,
    omp_atv_uncontended,
    omp_atv_serialized,
    omp_atv_private,
    omp_atv_all,
    omp_atv_thread,
    omp_atv_pteam,
    omp_atv_cgroup,
    omp_atv_default_mem_fb,
    omp_atv_null_fb,
    omp_atv_abort_fb,
    omp_atv_allocator_fb,
    omp_atv_environment,
    omp_atv_nearest,
    omp_atv_blocked,
    omp_atv_interleaved,
};

typedef struct {
    omp_alloctrait_key_t key;
    uintptr_t value;
} omp_alloctrait_t;

typedef intptr_t omp_intptr_t;
typedef uintptr_t omp_interop_t;
typedef int omp_interop_property_t;
typedef int omp_interop_rc_t;

#pragma GCC visibility push(default)

/* Teams and tasks. */
int omp_get_thread_num(void);
int omp_get_num_threads(void);
int omp_in_parallel(void);
int omp_get_level(void);
int omp_get_active_level(void);
int omp_get_ancestor_thread_num(int level);
int omp_get_team_size(int level);
int omp_in_final(void);
int omp_in_explicit_task(void);
void omp_fulfill_event(omp_event_handle_t event);
int omp_control_tool(int command, int modifier, void *argument);
int omp_pause_resource(omp_pause_resource_t kind, int device);
int omp_pause_resource_all(omp_pause_resource_t kind);
double omp_get_wtime(void);
double omp_get_wtick(void);

/* Control variables. */
void omp_set_num_threads(int count);
int omp_get_max_threads(void);
int omp_get_thread_limit(void);
void omp_set_dynamic(int dynamic);
int omp_get_dynamic(void);
void omp_set_nested(int nested);
int omp_get_nested(void);
void omp_set_max_active_levels(int levels);
int omp_get_max_active_levels(void);
int omp_get_supported_active_levels(void);
void omp_set_schedule(omp_sched_t schedule, int chunk);
void omp_get_schedule(omp_sched_t *schedule, int *chunk);
int omp_get_cancellation(void);
int omp_get_max_task_priority(void);
void omp_display_env(int verbose);

/* Processors and places. */
int omp_get_num_procs(void);
omp_proc_bind_t omp_get_proc_bind(void);
int omp_get_num_places(void);
int omp_get_place_num_procs(int place);
void omp_get_place_proc_ids(int place, int *ids);
int omp_get_place_num(void);
int omp_get_partition_num_places(void);
void omp_get_partition_place_nums(int *places);
void omp_set_affinity_format(const char *format);
size_t omp_get_affinity_format(char *buffer, size_t size);
size_t omp_capture_affinity(char *buffer, size_t size, const char *format);
void omp_display_affinity(const char *format);

/* Memory. */
omp_allocator_handle_t omp_init_allocator(omp_memspace_handle_t space, int count,
                                          const omp_alloctrait_t given[]);
void omp_destroy_allocator(omp_allocator_handle_t handle);
void omp_set_default_allocator(omp_allocator_handle_t allocator);
omp_allocator_handle_t omp_get_default_allocator(void);
void *omp_alloc(size_t size, omp_allocator_handle_t allocator);
void *omp_aligned_alloc(size_t alignment, size_t size, omp_allocator_handle_t allocator);
void *omp_calloc(size_t count, size_t size, omp_allocator_handle_t allocator);
void *omp_aligned_calloc(size_t alignment, size_t count, size_t size,
                         omp_allocator_handle_t allocator);
void *omp_realloc(void *memory, size_t size, omp_allocator_handle_t allocator,
                  omp_allocator_handle_t old_allocator);
void omp_free(void *memory, omp_allocator_handle_t allocator);

/* Leagues. */
int omp_get_num_teams(void);
int omp_get_team_num(void);
void omp_set_num_teams(int teams);
int omp_get_max_teams(void);
void omp_set_teams_thread_limit(int limit);
int omp_get_teams_thread_limit(void);

/* Devices. The routines that take depend objects belong to the compiler that lays those out. */
int omp_get_num_devices(void);
int omp_get_device_num(void);
int omp_get_initial_device(void);
int omp_is_initial_device(void);
void omp_set_default_device(int device);
int omp_get_default_device(void);
int omp_get_device_from_uid(const char *uid);
const char *omp_get_uid_from_device(int device);
void *omp_target_alloc(size_t size, int device);
void omp_target_free(void *pointer, int device);
int omp_target_is_present(const void *pointer, int device);
int omp_target_is_accessible(const void *pointer, size_t size, int device);
void *omp_get_mapped_ptr(const void *pointer, int device);
int omp_target_associate_ptr(const void *pointer, const void *device_pointer, size_t size,
                             size_t offset, int device);
int omp_target_disassociate_ptr(const void *pointer, int device);
void *omp_target_memset(void *pointer, int value, size_t size, int device);
int omp_target_memcpy(void *to, const void *from, size_t size, size_t to_offset, size_t from_offset,
                      int to_device, int from_device);
int omp_target_memcpy_rect(void *to, const void *from, size_t element_size, int rank,
                           const size_t *volume, const size_t *to_offsets,
                           const size_t *from_offsets, const size_t *to_extents,
                           const size_t *from_extents, int to_device, int from_device);

/* Interoperability objects. */
int omp_get_num_interop_properties(omp_interop_t interop);
omp_intptr_t omp_get_interop_int(omp_interop_t interop, omp_interop_property_t property,
                                 omp_interop_rc_t *status);
void *omp_get_interop_ptr(omp_interop_t interop, omp_interop_property_t property,
                          omp_interop_rc_t *status);
const char *omp_get_interop_str(omp_interop_t interop, omp_interop_property_t property,
                                omp_interop_rc_t *status);
const char *omp_get_interop_name(omp_interop_t interop, omp_interop_property_t property);
const char *omp_get_interop_type_desc(omp_interop_t interop, omp_interop_property_t property);
const char *omp_get_interop_rc_desc(omp_interop_t interop, omp_interop_rc_t status);

#pragma GCC visibility pop

#endif
