/* A thread's floating-point mode: rounding, flushing to zero, and which exceptions trap. This is
 * fegetmode and fesetmode, which would need libm. On other processors it does nothing. */
#ifndef FJ_OS_FLOAT_MODE_H
#define FJ_OS_FLOAT_MODE_H

#include "libfj/base/base.h"

static inline uint64_t fj_float_mode(void)
{
    uint64_t mode = 0;
#ifdef __x86_64__
    const uint32_t exception_flags = 0x3f;
    uint16_t x87;
    __asm__ volatile("fnstcw %0" : "=m"(x87));
    mode = (uint64_t)x87 << 32 | (__builtin_ia32_stmxcsr() & ~exception_flags);
#elif defined(__aarch64__)
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
#endif
    return mode;
}

static inline void fj_float_mode_set(uint64_t mode)
{
    if (FJ_LIKELY(mode == fj_float_mode()))
        return;
#ifdef __x86_64__
    uint16_t x87 = (uint16_t)(mode >> 32);
    __asm__ volatile("fnclex; fldcw %0" : : "m"(x87)); /* an old flag would trap once unmasked */
    __builtin_ia32_ldmxcsr((uint32_t)mode);
#elif defined(__aarch64__)
    __asm__ volatile("msr fpcr, %0" : : "r"(mode));
#endif
}

#endif
