/* Loops as libomp's ABI describes them. */
#ifndef KMP_SHIM_LOOPS_H
#define KMP_SHIM_LOOPS_H

#include "libfj/base/fail.h"
#include "omp/team.h"

/* Both bounds are iterations. They have been widened to 64 bits from the loop's own type. */
static inline struct fjomp_loop fjkmp_loop(uint64_t first, uint64_t last, int64_t step,
                                           bool is_signed)
{
    uint64_t bias = is_signed ? (uint64_t)1 << 63 : 0;
    uint64_t low = (step > 0 ? first : last) ^ bias, high = (step > 0 ? last : first) ^ bias;
    uint64_t stride = step > 0 ? (uint64_t)step : -(uint64_t)step;
    if (FJ_UNLIKELY(step == 0))
        fj_fatal("a loop has a step of 0");
    uint64_t count = low > high ? 0 : (stride == 1 ? high - low : (high - low) / stride) + 1;
    return (struct fjomp_loop){
        .start = first, .end = first + count * step, .step = step, .count = count};
}

/* Calls DEFINE with each entry point's suffix, the types of its bounds and of its step, and whether
 * the bounds are signed. */
#define FJKMP_EACH_LOOP_TYPE(DEFINE)     \
    DEFINE(4, int32_t, int32_t, true)    \
    DEFINE(4u, uint32_t, int32_t, false) \
    DEFINE(8, int64_t, int64_t, true)    \
    DEFINE(8u, uint64_t, int64_t, false)

enum {
    FJKMP_STATIC_CHUNKED = 33,
    FJKMP_STATIC,
    FJKMP_DYNAMIC,
    FJKMP_GUIDED,
    FJKMP_RUNTIME,
    FJKMP_AUTO,
    FJKMP_TRAPEZOIDAL,
    FJKMP_STATIC_GREEDY,
    FJKMP_STATIC_BALANCED,
    FJKMP_GUIDED_ITERATIVE,
    FJKMP_GUIDED_ANALYTICAL,
    FJKMP_STATIC_STEAL,
    FJKMP_STATIC_SIMD, /* one chunk each, a multiple of the one given */
    FJKMP_GUIDED_SIMD,
    FJKMP_RUNTIME_SIMD,
    FJKMP_ORDERED = 32, /* added to one of the above */
    FJKMP_DISTRIBUTE_CHUNKED = 91,
    FJKMP_DISTRIBUTE,
};

/* Without the modifiers, which allow more than the engine does. */
static inline int32_t fjkmp_plain_schedule(int32_t schedule)
{
    return schedule & 0x7f;
}

/* Sets LOOP's schedule and chunk for one of the static kinds, and PARTS members or teams. */
static inline void fjkmp_schedule_statically(struct fjomp_loop *loop, int32_t kind, int64_t chunk,
                                             unsigned parts)
{
    uint64_t size = FJ_MAX(chunk, 1);
    loop->schedule = FJOMP_STATIC;
    if (kind == FJKMP_STATIC_CHUNKED || kind == FJKMP_DISTRIBUTE_CHUNKED)
        loop->chunk = size;
    else if (kind == FJKMP_STATIC_SIMD)
        loop->chunk = ((loop->count - 1) / parts / size + 1) * size;
}

/* Narrows LOOP to the iterations that a distribute construct gives the caller's team. Returns
 * whether they include the last. */
bool fjkmp_distribute(struct fjomp_loop *loop);

/* Enters LOOP, for which the member has announced an ordered(N) clause. */
void fjkmp_doacross_enter(struct fjomp_member *member, const struct fjomp_loop *loop);

#endif
