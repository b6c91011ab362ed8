/* What GCC calls for regions, tasks and synchronization. Part of gomp_shim/abi.h. */
#ifndef GOMP_SHIM_ABI_CONSTRUCTS_H
#define GOMP_SHIM_ABI_CONSTRUCTS_H

#include "libfj/base/base.h"

/* THREADS is 0 when there is no num_threads clause. FLAGS holds the proc_bind clause. */
void GOMP_parallel(void (*fn)(void *), void *data, unsigned threads, unsigned flags);
unsigned GOMP_parallel_reductions(void (*fn)(void *), void *data, unsigned threads, unsigned flags);
void GOMP_parallel_start(void (*fn)(void *), void *data, unsigned threads);
void GOMP_parallel_end(void);

void GOMP_barrier(void);
bool GOMP_barrier_cancel(void);
bool GOMP_cancel(int construct, bool condition);
bool GOMP_cancellation_point(int construct);

void GOMP_critical_start(void);
void GOMP_critical_end(void);
void GOMP_critical_name_start(void **name);
void GOMP_critical_name_end(void **name);
void GOMP_atomic_start(void);
void GOMP_atomic_end(void);

bool GOMP_single_start(void);
void *GOMP_single_copy_start(void);
void GOMP_single_copy_end(void *data);
void GOMP_scope_start(uintptr_t *reductions);

/* Sections are numbered from 1. 0 means that none is left. */
unsigned GOMP_sections_start(unsigned count);
unsigned GOMP_sections2_start(unsigned count, uintptr_t *reductions, void **memory);
unsigned GOMP_sections_next(void);
void GOMP_sections_end(void);
void GOMP_sections_end_nowait(void);
bool GOMP_sections_end_cancel(void);
void GOMP_parallel_sections(void (*fn)(void *), void *data, unsigned threads, unsigned count,
                            unsigned flags);
void GOMP_parallel_sections_start(void (*fn)(void *), void *data, unsigned threads, unsigned count);

/* SIZE and ALIGNMENT describe the task's own data, which COPY (or memcpy) makes from DATA. */
void GOMP_task(void (*fn)(void *), void *data, void (*copy)(void *, void *), long size,
               long alignment, bool if_clause, unsigned flags, void **depend, int priority,
               void *detach);
void GOMP_taskloop(void (*fn)(void *), void *data, void (*copy)(void *, void *), long size,
                   long alignment, unsigned flags, unsigned long tasks, int priority, long start,
                   long end, long step);
void GOMP_taskloop_ull(void (*fn)(void *), void *data, void (*copy)(void *, void *), long size,
                       long alignment, unsigned flags, unsigned long tasks, int priority,
                       unsigned long long start, unsigned long long end, unsigned long long step);
void GOMP_taskwait(void);
void GOMP_taskwait_depend(void **depend);
void GOMP_taskwait_depend_nowait(void **depend);
void GOMP_taskyield(void);
void GOMP_taskgroup_start(void);
void GOMP_taskgroup_end(void);

void GOMP_taskgroup_reduction_register(uintptr_t *reductions);
void GOMP_taskgroup_reduction_unregister(uintptr_t *reductions);
void GOMP_task_reduction_remap(size_t count, size_t original_count, void **addresses);
void GOMP_workshare_task_reduction_unregister(bool cancelled);

void *GOMP_alloc(size_t alignment, size_t size, uintptr_t allocator);
void GOMP_free(void *memory, uintptr_t allocator);

/* gfortran notes which of its arrays came from an OpenMP allocator, and asks before it frees one.
 */
void GOMP_add_alloc(void *memory);
bool GOMP_is_alloc(void *memory);

/* The error directive. MESSAGE may be NULL. LENGTH is SIZE_MAX for a C string. */
void GOMP_warning(const char *message, size_t length);
void GOMP_error(const char *message, size_t length);

#endif
