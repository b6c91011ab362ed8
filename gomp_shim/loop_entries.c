/* The loop entry points: every schedule, in signed and unsigned, plain, ordered and doacross forms.
 */
#include "gomp_shim/abi.h"
#include "gomp_shim/team.h"

#define CALLER __builtin_return_address(0)

static bool next(void *from, void *to)
{
    return shim_loop_next(from, to);
}

static struct shim_loop scheduled(struct shim_loop loop, long schedule, uint64_t chunk,
                                  bool ordered)
{
    schedule &= ~(long)(unsigned)omp_sched_monotonic;
    /* GCC passes "auto" for schedule(nonmonotonic: runtime). */
    loop.schedule = (unsigned char)schedule == SHIM_AUTO ? SHIM_RUNTIME : (unsigned char)schedule;
    loop.chunk = chunk;
    loop.ordered = ordered;
    return loop;
}

/* With no FROM, the caller divides the loop itself. */
static bool begin(struct shim_loop loop, struct shim_loop_extras extras, void *from, void *to)
{
    shim_loop_enter(shim_member(), &loop, &extras);
    return !from || next(from, to);
}

static bool begin_nest(unsigned depth, const void *counts, long schedule, uint64_t chunk,
                       void *from, void *to, uintptr_t *reductions, void **memory)
{
    struct shim_loop loop = shim_loop_unsigned(true, 0, *(const shim_bound *)counts, 1);
    struct shim_loop_extras extras = {NULL, reductions, memory, depth, counts};
    return begin(scheduled(loop, schedule, chunk, false), extras, from, to);
}

static void begin_team(void (*fn)(void *), void *data, unsigned threads, struct shim_loop loop,
                       unsigned flags)
{
    shim_loop_start_team(&(struct shim_combined_loop){fn, loop, false}, data, threads, flags);
}

/* A runtime schedule has no chunk parameter. These give the parameter, or nothing, and its value.
 */
#define CHUNKED_PARAMETER(type) , type chunk
#define CHUNKED_VALUE chunk
#define RUNTIME_PARAMETER(type)
#define RUNTIME_VALUE 0

#define SIGNED_LOOP(schedule, chunk, ordered) \
    scheduled(shim_loop_signed(start, end, step), schedule, chunk, ordered)
#define UNSIGNED_LOOP(schedule, chunk, ordered) \
    scheduled(shim_loop_unsigned(up, start, end, step), schedule, chunk, ordered)

#define DEFINE_LOOP(kind, form, schedule, ordered)                                              \
    bool GOMP_loop_##kind##_start(long start, long end, long step form##_PARAMETER(long),       \
                                  long *from, long *to)                                         \
    {                                                                                           \
        return begin(SIGNED_LOOP(schedule, form##_VALUE, ordered),                              \
                     (struct shim_loop_extras){.site = CALLER}, from, to);                      \
    }                                                                                           \
    bool GOMP_loop_ull_##kind##_start(bool up, shim_ull start, shim_ull end,                    \
                                      shim_ull step form##_PARAMETER(shim_ull), shim_ull *from, \
                                      shim_ull *to)                                             \
    {                                                                                           \
        return begin(UNSIGNED_LOOP(schedule, form##_VALUE, ordered),                            \
                     (struct shim_loop_extras){.site = CALLER}, from, to);                      \
    }                                                                                           \
    bool GOMP_loop_##kind##_next(long *from, long *to)                                          \
    {                                                                                           \
        return next(from, to);                                                                  \
    }                                                                                           \
    bool GOMP_loop_ull_##kind##_next(shim_ull *from, shim_ull *to)                              \
    {                                                                                           \
        return next(from, to);                                                                  \
    }

#define DEFINE_COMBINED(kind, form, schedule)                                                    \
    DEFINE_LOOP(kind, form, schedule, false)                                                     \
    void GOMP_parallel_loop_##kind(void (*fn)(void *), void *data, unsigned threads, long start, \
                                   long end, long step form##_PARAMETER(long), unsigned flags)   \
    {                                                                                            \
        begin_team(fn, data, threads, SIGNED_LOOP(schedule, form##_VALUE, false), flags);        \
        fn(data);                                                                                \
        GOMP_parallel_end();                                                                     \
    }

#define DEFINE_SCHEDULE(kind, form, schedule)                                                      \
    DEFINE_COMBINED(kind, form, schedule)                                                          \
    DEFINE_LOOP(ordered_##kind, form, schedule, true)                                              \
    void GOMP_parallel_loop_##kind##_start(void (*fn)(void *), void *data, unsigned threads,       \
                                           long start, long end, long step form##_PARAMETER(long)) \
    {                                                                                              \
        begin_team(fn, data, threads, SIGNED_LOOP(schedule, form##_VALUE, false), 0);              \
    }                                                                                              \
    bool GOMP_loop_doacross_##kind##_start(unsigned depth, long *counts form##_PARAMETER(long),    \
                                           long *from, long *to)                                   \
    {                                                                                              \
        return begin_nest(depth, counts, schedule, form##_VALUE, from, to, NULL, NULL);            \
    }                                                                                              \
    bool GOMP_loop_ull_doacross_##kind##_start(                                                    \
        unsigned depth, shim_ull *counts form##_PARAMETER(shim_ull), shim_ull *from, shim_ull *to) \
    {                                                                                              \
        return begin_nest(depth, counts, schedule, form##_VALUE, from, to, NULL, NULL);            \
    }

DEFINE_SCHEDULE(static, CHUNKED, SHIM_STATIC)
DEFINE_SCHEDULE(dynamic, CHUNKED, SHIM_DYNAMIC)
DEFINE_SCHEDULE(guided, CHUNKED, SHIM_GUIDED)
DEFINE_SCHEDULE(runtime, RUNTIME, SHIM_RUNTIME)
DEFINE_COMBINED(nonmonotonic_dynamic, CHUNKED, SHIM_DYNAMIC)
DEFINE_COMBINED(nonmonotonic_guided, CHUNKED, SHIM_GUIDED)
DEFINE_COMBINED(nonmonotonic_runtime, RUNTIME, SHIM_RUNTIME)
DEFINE_COMBINED(maybe_nonmonotonic_runtime, RUNTIME, SHIM_RUNTIME)

#define DEFINE_GENERAL(prefix, ordered)                                                         \
    bool GOMP_loop_##prefix(long start, long end, long step, long schedule, long chunk,         \
                            long *from, long *to, uintptr_t *reductions, void **memory)         \
    {                                                                                           \
        return begin(SIGNED_LOOP(schedule, chunk, ordered),                                     \
                     (struct shim_loop_extras){CALLER, reductions, memory, 0, NULL}, from, to); \
    }                                                                                           \
    bool GOMP_loop_ull_##prefix(bool up, shim_ull start, shim_ull end, shim_ull step,           \
                                long schedule, shim_ull chunk, shim_ull *from, shim_ull *to,    \
                                uintptr_t *reductions, void **memory)                           \
    {                                                                                           \
        return begin(UNSIGNED_LOOP(schedule, chunk, ordered),                                   \
                     (struct shim_loop_extras){CALLER, reductions, memory, 0, NULL}, from, to); \
    }

DEFINE_GENERAL(start, false)
DEFINE_GENERAL(ordered_start, true)

bool GOMP_loop_doacross_start(unsigned depth, long *counts, long schedule, long chunk, long *from,
                              long *to, uintptr_t *reductions, void **memory)
{
    return begin_nest(depth, counts, schedule, chunk, from, to, reductions, memory);
}

bool GOMP_loop_ull_doacross_start(unsigned depth, shim_ull *counts, long schedule, shim_ull chunk,
                                  shim_ull *from, shim_ull *to, uintptr_t *reductions,
                                  void **memory)
{
    return begin_nest(depth, counts, schedule, chunk, from, to, reductions, memory);
}

void GOMP_loop_end(void)
{
    GOMP_barrier();
}

bool GOMP_loop_end_cancel(void)
{
    return GOMP_barrier_cancel();
}

/* A member gives up a share by entering later ones, so there is nothing to do. */
void GOMP_loop_end_nowait(void)
{
}
