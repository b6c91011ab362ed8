/* Compiler hints and small helpers that every part of the library uses. */
#ifndef FJ_BASE_BASE_H
#define FJ_BASE_BASE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FJ_EXPORT __attribute__((visibility("default")))
#define FJ_HIDDEN __attribute__((visibility("hidden")))
#define FJ_INLINE static inline __attribute__((always_inline))
#define FJ_NOINLINE __attribute__((noinline))
#define FJ_COLD __attribute__((cold))
#define FJ_UNUSED __attribute__((unused))
/* For code that may run before a sanitizer has started. */
#if __has_attribute(disable_sanitizer_instrumentation)
#define FJ_EARLY __attribute__((no_sanitize("address"), disable_sanitizer_instrumentation))
#else
#define FJ_EARLY __attribute__((no_sanitize("address", "thread")))
#endif
/* Not inlined, nor cloned with other parameters, so that a call to it can remain a jump. */
#if __has_attribute(noipa)
#define FJ_OPAQUE __attribute__((noipa))
#else
#define FJ_OPAQUE FJ_NOINLINE
#endif
#define FJ_LIKELY(x) __builtin_expect(!!(x), 1)
#define FJ_UNLIKELY(x) __builtin_expect(!!(x), 0)

/* Processors fetch 64-byte lines in pairs, so data with different writers lies this far apart. */
#define FJ_APART 128
#define FJ_OWN_LINE _Alignas(FJ_APART)

#define FJ_MIN(a, b) ((a) < (b) ? (a) : (b))
#define FJ_MAX(a, b) ((a) > (b) ? (a) : (b))
#define FJ_LENGTH(array) (sizeof(array) / sizeof *(array))

/* Atomic operations with the order spelled short: fj_load(&word, acquire). */
#define fj_load(p, order) atomic_load_explicit(p, memory_order_##order)
#define fj_store(p, value, order) atomic_store_explicit(p, value, memory_order_##order)
#define fj_swap(p, value, order) atomic_exchange_explicit(p, value, memory_order_##order)
#define fj_add(p, value, order) atomic_fetch_add_explicit(p, value, memory_order_##order)
#define fj_sub(p, value, order) atomic_fetch_sub_explicit(p, value, memory_order_##order)
#define fj_cas(p, expected, value, order, failure_order)                              \
    atomic_compare_exchange_strong_explicit(p, expected, value, memory_order_##order, \
                                            memory_order_##failure_order)

/* Knuth's multiplicative hash. Use its high bits. */
static inline uint64_t fj_hash(const void *pointer)
{
    return (uintptr_t)pointer * 0x9e3779b97f4a7c15U;
}

/* The largest power of two that divides VALUE, which is not 0. */
static inline uintptr_t fj_alignment_of(uintptr_t value)
{
    return value & -value;
}

/* ALIGNMENT is a power of two. */
static inline uintptr_t fj_round_up(uintptr_t value, uintptr_t alignment)
{
    return (value + alignment - 1) & ~(alignment - 1);
}

#endif
