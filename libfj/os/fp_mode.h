/* A thread's floating-point controls on x86: rounding, precision, traps and denormal numbers. */
#ifndef FJ_OS_FP_MODE_H
#define FJ_OS_FP_MODE_H

#include "libfj/base/base.h"

struct fj_fp_mode {
    uint32_t sse, x87;
};

#ifdef __x86_64__
enum { FJ_SSE_EXCEPTION_FLAGS = 0x3f };

static inline struct fj_fp_mode fj_fp_mode(void)
{
    uint32_t sse;
    uint16_t x87;
    __asm__ volatile("stmxcsr %0\n\tfnstcw %1" : "=m"(sse), "=m"(x87));
    return (struct fj_fp_mode){sse & ~FJ_SSE_EXCEPTION_FLAGS, x87};
}

/* Loading a control register is slow, so this loads only one that differs. */
static inline void fj_fp_mode_set(struct fj_fp_mode mode)
{
    struct fj_fp_mode now = fj_fp_mode();
    if (FJ_UNLIKELY(now.sse != mode.sse))
        __asm__ volatile("ldmxcsr %0" : : "m"(mode.sse));
    if (FJ_UNLIKELY(now.x87 != mode.x87)) /* a pending exception would trap once it is unmasked */
        __asm__ volatile("fnclex\n\tfldcw %0" : : "m"(mode.x87));
}
#else
static inline struct fj_fp_mode fj_fp_mode(void)
{
    return (struct fj_fp_mode){0, 0};
}

static inline void fj_fp_mode_set(FJ_UNUSED struct fj_fp_mode mode)
{
}
#endif

#endif
