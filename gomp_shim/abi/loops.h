/* What GCC calls for worksharing loops. Part of gomp_shim/abi.h. */
#ifndef GOMP_SHIM_ABI_LOOPS_H
#define GOMP_SHIM_ABI_LOOPS_H

#include "libfj/base/base.h"

typedef unsigned long long fjomp_ull;

/*
 * A loop runs from START by STEP, and stops before END. A "start" or "next" function stores the
 * caller's next chunk as [*FROM, *TO), or returns false. A doacross nest is DEPTH loops that each
 * count from 0 to their entry in COUNTS.
 */
#define FJOMP_DECLARE_NEXT(kind)                        \
    bool GOMP_loop_##kind##_next(long *from, long *to); \
    bool GOMP_loop_ull_##kind##_next(fjomp_ull *from, fjomp_ull *to)

#define FJOMP_DECLARE_CHUNKED(kind)                                                            \
    bool GOMP_loop_##kind##_start(long start, long end, long step, long chunk, long *from,     \
                                  long *to);                                                   \
    bool GOMP_loop_ull_##kind##_start(bool up, fjomp_ull start, fjomp_ull end, fjomp_ull step, \
                                      fjomp_ull chunk, fjomp_ull *from, fjomp_ull *to);        \
    FJOMP_DECLARE_NEXT(kind)

#define FJOMP_DECLARE_RUNTIME(kind)                                                            \
    bool GOMP_loop_##kind##_start(long start, long end, long step, long *from, long *to);      \
    bool GOMP_loop_ull_##kind##_start(bool up, fjomp_ull start, fjomp_ull end, fjomp_ull step, \
                                      fjomp_ull *from, fjomp_ull *to);                         \
    FJOMP_DECLARE_NEXT(kind)

#define FJOMP_DECLARE_COMBINED_CHUNKED(kind)                                                     \
    void GOMP_parallel_loop_##kind(void (*fn)(void *), void *data, unsigned threads, long start, \
                                   long end, long step, long chunk, unsigned flags);             \
    FJOMP_DECLARE_CHUNKED(kind)

#define FJOMP_DECLARE_COMBINED_RUNTIME(kind)                                                     \
    void GOMP_parallel_loop_##kind(void (*fn)(void *), void *data, unsigned threads, long start, \
                                   long end, long step, unsigned flags);                         \
    FJOMP_DECLARE_RUNTIME(kind)

#define FJOMP_DECLARE_SCHEDULE(kind)                                                               \
    void GOMP_parallel_loop_##kind##_start(void (*fn)(void *), void *data, unsigned threads,       \
                                           long start, long end, long step, long chunk);           \
    bool GOMP_loop_doacross_##kind##_start(unsigned depth, long *counts, long chunk, long *from,   \
                                           long *to);                                              \
    bool GOMP_loop_ull_doacross_##kind##_start(unsigned depth, fjomp_ull *counts, fjomp_ull chunk, \
                                               fjomp_ull *from, fjomp_ull *to);                    \
    FJOMP_DECLARE_COMBINED_CHUNKED(kind);                                                          \
    FJOMP_DECLARE_CHUNKED(ordered_##kind)

FJOMP_DECLARE_SCHEDULE(static);
FJOMP_DECLARE_SCHEDULE(dynamic);
FJOMP_DECLARE_SCHEDULE(guided);
FJOMP_DECLARE_COMBINED_CHUNKED(nonmonotonic_dynamic);
FJOMP_DECLARE_COMBINED_CHUNKED(nonmonotonic_guided);

FJOMP_DECLARE_COMBINED_RUNTIME(runtime);
FJOMP_DECLARE_COMBINED_RUNTIME(nonmonotonic_runtime);
FJOMP_DECLARE_COMBINED_RUNTIME(maybe_nonmonotonic_runtime);
FJOMP_DECLARE_RUNTIME(ordered_runtime);
void GOMP_parallel_loop_runtime_start(void (*fn)(void *), void *data, unsigned threads, long start,
                                      long end, long step);
bool GOMP_loop_doacross_runtime_start(unsigned depth, long *counts, long *from, long *to);
bool GOMP_loop_ull_doacross_runtime_start(unsigned depth, fjomp_ull *counts, fjomp_ull *from,
                                          fjomp_ull *to);

/* For loops with task reductions, or that need shared MEMORY for scans and lastprivate values. */
bool GOMP_loop_start(long start, long end, long step, long schedule, long chunk, long *from,
                     long *to, uintptr_t *reductions, void **memory);
bool GOMP_loop_ordered_start(long start, long end, long step, long schedule, long chunk, long *from,
                             long *to, uintptr_t *reductions, void **memory);
bool GOMP_loop_doacross_start(unsigned depth, long *counts, long schedule, long chunk, long *from,
                              long *to, uintptr_t *reductions, void **memory);
bool GOMP_loop_ull_start(bool up, fjomp_ull start, fjomp_ull end, fjomp_ull step, long schedule,
                         fjomp_ull chunk, fjomp_ull *from, fjomp_ull *to, uintptr_t *reductions,
                         void **memory);
bool GOMP_loop_ull_ordered_start(bool up, fjomp_ull start, fjomp_ull end, fjomp_ull step,
                                 long schedule, fjomp_ull chunk, fjomp_ull *from, fjomp_ull *to,
                                 uintptr_t *reductions, void **memory);
bool GOMP_loop_ull_doacross_start(unsigned depth, fjomp_ull *counts, long schedule, fjomp_ull chunk,
                                  fjomp_ull *from, fjomp_ull *to, uintptr_t *reductions,
                                  void **memory);

void GOMP_loop_end(void);
void GOMP_loop_end_nowait(void);
bool GOMP_loop_end_cancel(void);

void GOMP_ordered_start(void);
void GOMP_ordered_end(void);
void GOMP_doacross_post(long *iteration);
void GOMP_doacross_wait(long first, ...);
void GOMP_doacross_ull_post(fjomp_ull *iteration);
void GOMP_doacross_ull_wait(fjomp_ull first, ...);

#endif
