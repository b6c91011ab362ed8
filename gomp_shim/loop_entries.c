/* The loop entry points: every schedule, in signed and unsigned, plain, ordered and doacross forms.
 */
#include "gomp_shim/abi.h"
#include "gomp_shim/reduction_descriptor.h"
#include "omp/team.h"

#define CALLER __builtin_return_address(0)

static bool next(void *from, void *to)
{
    return fjomp_loop_next(from, to);
}

static struct fjomp_loop scheduled(struct fjomp_loop loop, long schedule, uint64_t chunk,
                                   bool ordered)
{
    schedule &= ~(long)(unsigned)omp_sched_monotonic;
    /* GCC passes "auto" for schedule(nonmonotonic: runtime). */
    loop.schedule = (unsigned char)schedule == FJOMP_AUTO ? FJOMP_RUNTIME : (unsigned char)schedule;
    loop.chunk = chunk;
    loop.ordered = ordered;
    return loop;
}

/* With no FROM, the caller divides the loop itself. */
static bool begin(struct fjomp_loop loop, struct fjomp_loop_extras extras, void *from, void *to)
{
    fjomp_loop_enter(fjomp_member(), &loop, &extras);
    return !from || next(from, to);
}

static bool begin_nest(unsigned depth, const void *counts, long schedule, uint64_t chunk,
                       void *from, void *to, uintptr_t *reductions, void **memory)
{
    struct fjomp_loop loop = fjomp_loop_unsigned(true, 0, *(const fjomp_bound *)counts, 1);
    struct fjomp_loop_extras extras = {NULL, gcc_reductions(reductions), memory, depth, counts,
                                       false};
    return begin(scheduled(loop, schedule, chunk, false), extras, from, to);
}

static void begin_team(void (*fn)(void *), void *data, unsigned threads, struct fjomp_loop loop,
                       unsigned flags)
{
    fjomp_loop_start_team(&(struct fjomp_combined_loop){fn, loop, false}, data, threads, flags);
}

/* A runtime schedule has no chunk parameter. These give the parameter, or nothing, and its value.
 */
#define CHUNKED_PARAMETER(type) , type chunk
#define CHUNKED_VALUE chunk
#define RUNTIME_PARAMETER(type)
#define RUNTIME_VALUE 0

#define SIGNED_LOOP(schedule, chunk, ordered) \
    scheduled(fjomp_loop_signed(start, end, step), schedule, chunk, ordered)
#define UNSIGNED_LOOP(schedule, chunk, ordered) \
    scheduled(fjomp_loop_unsigned(up, start, end, step), schedule, chunk, ordered)

#define DEFINE_LOOP(kind, form, schedule, ordered)                                                 \
    bool GOMP_loop_##kind##_start(long start, long end, long step form##_PARAMETER(long),          \
                                  long *from, long *to)                                            \
    {                                                                                              \
        FJOMP_ENTRY();                                                                             \
        return begin(SIGNED_LOOP(schedule, form##_VALUE, ordered),                                 \
                     (struct fjomp_loop_extras){.site = CALLER}, from, to);                        \
    }                                                                                              \
    bool GOMP_loop_ull_##kind##_start(bool up, fjomp_ull start, fjomp_ull end,                     \
                                      fjomp_ull step form##_PARAMETER(fjomp_ull), fjomp_ull *from, \
                                      fjomp_ull *to)                                               \
    {                                                                                              \
        FJOMP_ENTRY();                                                                             \
        return begin(UNSIGNED_LOOP(schedule, form##_VALUE, ordered),                               \
                     (struct fjomp_loop_extras){.site = CALLER}, from, to);                        \
    }                                                                                              \
    bool GOMP_loop_##kind##_next(long *from, long *to)                                             \
    {                                                                                              \
        return next(from, to);                                                                     \
    }                                                                                              \
    bool GOMP_loop_ull_##kind##_next(fjomp_ull *from, fjomp_ull *to)                               \
    {                                                                                              \
        return next(from, to);                                                                     \
    }

#define DEFINE_COMBINED(kind, form, schedule)                                                    \
    DEFINE_LOOP(kind, form, schedule, false)                                                     \
    void GOMP_parallel_loop_##kind(void (*fn)(void *), void *data, unsigned threads, long start, \
                                   long end, long step form##_PARAMETER(long), unsigned flags)   \
    {                                                                                            \
        FJOMP_ENTRY();                                                                           \
        begin_team(fn, data, threads, SIGNED_LOOP(schedule, form##_VALUE, false), flags);        \
        FJOMP_BODY();                                                                            \
        fn(data);                                                                                \
        GOMP_parallel_end();                                                                     \
    }

#define DEFINE_SCHEDULE(kind, form, schedule)                                                      \
    DEFINE_COMBINED(kind, form, schedule)                                                          \
    DEFINE_LOOP(ordered_##kind, form, schedule, true)                                              \
    void GOMP_parallel_loop_##kind##_start(void (*fn)(void *), void *data, unsigned threads,       \
                                           long start, long end, long step form##_PARAMETER(long)) \
    {                                                                                              \
        FJOMP_ENTRY();                                                                             \
        begin_team(fn, data, threads, SIGNED_LOOP(schedule, form##_VALUE, false), 0);              \
    }                                                                                              \
    bool GOMP_loop_doacross_##kind##_start(unsigned depth, long *counts form##_PARAMETER(long),    \
                                           long *from, long *to)                                   \
    {                                                                                              \
        FJOMP_ENTRY();                                                                             \
        return begin_nest(depth, counts, schedule, form##_VALUE, from, to, NULL, NULL);            \
    }                                                                                              \
    bool GOMP_loop_ull_doacross_##kind##_start(unsigned depth,                                     \
                                               fjomp_ull *counts form##_PARAMETER(fjomp_ull),      \
                                               fjomp_ull *from, fjomp_ull *to)                     \
    {                                                                                              \
        FJOMP_ENTRY();                                                                             \
        return begin_nest(depth, counts, schedule, form##_VALUE, from, to, NULL, NULL);            \
    }

DEFINE_SCHEDULE(static, CHUNKED, FJOMP_STATIC)
DEFINE_SCHEDULE(dynamic, CHUNKED, FJOMP_DYNAMIC)
DEFINE_SCHEDULE(guided, CHUNKED, FJOMP_GUIDED)
DEFINE_SCHEDULE(runtime, RUNTIME, FJOMP_RUNTIME)
DEFINE_COMBINED(nonmonotonic_dynamic, CHUNKED, FJOMP_DYNAMIC)
DEFINE_COMBINED(nonmonotonic_guided, CHUNKED, FJOMP_GUIDED)
DEFINE_COMBINED(nonmonotonic_runtime, RUNTIME, FJOMP_RUNTIME)
DEFINE_COMBINED(maybe_nonmonotonic_runtime, RUNTIME, FJOMP_RUNTIME)

#define DEFINE_GENERAL(prefix, ordered)                                                         \
    bool GOMP_loop_##prefix(long start, long end, long step, long schedule, long chunk,         \
                            long *from, long *to, uintptr_t *reductions, void **memory)         \
    {                                                                                           \
        FJOMP_ENTRY();                                                                          \
        return begin(SIGNED_LOOP(schedule, chunk, ordered),                                     \
                     (struct fjomp_loop_extras){CALLER, gcc_reductions(reductions), memory, 0,  \
                                                NULL, false},                                   \
                     from, to);                                                                 \
    }                                                                                           \
    bool GOMP_loop_ull_##prefix(bool up, fjomp_ull start, fjomp_ull end, fjomp_ull step,        \
                                long schedule, fjomp_ull chunk, fjomp_ull *from, fjomp_ull *to, \
                                uintptr_t *reductions, void **memory)                           \
    {                                                                                           \
        FJOMP_ENTRY();                                                                          \
        return begin(UNSIGNED_LOOP(schedule, chunk, ordered),                                   \
                     (struct fjomp_loop_extras){CALLER, gcc_reductions(reductions), memory, 0,  \
                                                NULL, false},                                   \
                     from, to);                                                                 \
    }

DEFINE_GENERAL(start, false)
DEFINE_GENERAL(ordered_start, true)

bool GOMP_loop_doacross_start(unsigned depth, long *counts, long schedule, long chunk, long *from,
                              long *to, uintptr_t *reductions, void **memory)
{
    FJOMP_ENTRY();
    return begin_nest(depth, counts, schedule, chunk, from, to, reductions, memory);
}

bool GOMP_loop_ull_doacross_start(unsigned depth, fjomp_ull *counts, long schedule, fjomp_ull chunk,
                                  fjomp_ull *from, fjomp_ull *to, uintptr_t *reductions,
                                  void **memory)
{
    FJOMP_ENTRY();
    return begin_nest(depth, counts, schedule, chunk, from, to, reductions, memory);
}

void GOMP_loop_end(void)
{
    FJOMP_ENTRY();
    GOMP_barrier();
}

bool GOMP_loop_end_cancel(void)
{
    FJOMP_ENTRY();
    return GOMP_barrier_cancel();
}

/* A member gives up a share by entering later ones, so there is nothing to do. */
void GOMP_loop_end_nowait(void)
{
    FJOMP_ENTRY();
    FJOMP_EVENT(work_end());
}
