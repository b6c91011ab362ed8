/* The atomic construct, for compilers that call the runtime: a table of types and operations.
 * A routine is named __kmpc_atomic_TYPE_OPERATION, then _cpt if it returns the old or the new
 * value, _rev if the variable is the right operand, and the operand's type if that is wider. */
#include "kmp_shim/abi.h"
#include "omp/critical.h"

#include <string.h>

typedef int8_t fixed1;
typedef int16_t fixed2;
typedef int32_t fixed4;
typedef int64_t fixed8;
typedef uint8_t fixed1u;
typedef uint16_t fixed2u;
typedef uint32_t fixed4u;
typedef uint64_t fixed8u;
typedef float float4;
typedef double float8;
typedef long double float10;
typedef float _Complex cmplx4;
typedef double _Complex cmplx8;
typedef long double _Complex cmplx10;
#ifdef __x86_64__
typedef __float128 float16;
typedef float _Complex __attribute__((mode(TC))) cmplx16;
#else
typedef long double float16;
typedef long double _Complex cmplx16;
#endif

FJ_EXPORT void __kmpc_atomic_start(void)
{
    fjomp_critical_enter(fjomp_critical_for_atomics());
}

FJ_EXPORT void __kmpc_atomic_end(void)
{
    fjomp_critical_leave(fjomp_critical_for_atomics());
}

/* Compilers use the processor's own atomics on such a variable, so a lock would not exclude them.
 * x86 has them for any address. */
FJ_INLINE bool is_lock_free(FJ_UNUSED const void *variable, size_t size)
{
#ifdef __x86_64__
    return size <= sizeof(uint64_t);
#else
    return size <= sizeof(uint64_t) && (uintptr_t)variable % size == 0;
#endif
}

#define BY_SIZE(size, STEP) \
    switch (size) {         \
    case 1:                 \
        STEP(uint8_t)       \
    case 2:                 \
        STEP(uint16_t)      \
    case 4:                 \
        STEP(uint32_t)      \
    default:                \
        STEP(uint64_t)      \
    }

#define LOAD(type)                                                       \
    {                                                                    \
        type bits = __atomic_load_n((type *)variable, __ATOMIC_SEQ_CST); \
        memcpy(old, &bits, sizeof bits);                                 \
        return;                                                          \
    }

#define EXCHANGE(type)                                                                      \
    {                                                                                       \
        type expected, wanted;                                                              \
        memcpy(&expected, old, sizeof expected);                                            \
        memcpy(&wanted, new, sizeof wanted);                                                \
        bool done = expected == wanted ||                                                   \
                    __atomic_compare_exchange_n((type *)variable, &expected, wanted, false, \
                                                __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);        \
        memcpy(old, &expected, sizeof expected);                                            \
        return done;                                                                        \
    }

/* An update reads the old value, and then offers new ones until one is committed. */
FJ_INLINE void begin(void *variable, void *old, size_t size)
{
    if (is_lock_free(variable, size))
        BY_SIZE(size, LOAD)
    __kmpc_atomic_start();
    memcpy(old, variable, size);
}

/* Reads OLD again if it fails. Does not write a value that is already there. */
FJ_INLINE bool commit(void *variable, void *old, const void *new, size_t size)
{
    if (is_lock_free(variable, size))
        BY_SIZE(size, EXCHANGE)
    if (new != old)
        memcpy(variable, new, size);
    __kmpc_atomic_end();
    return true;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and operators */

/* Declares `old` and `new`. */
#define UPDATE(type, expression)       \
    type old, new;                     \
    begin(variable, &old, sizeof old); \
    do                                 \
        new = (type)(expression);      \
    while (!commit(variable, &old, &new, sizeof old))

#define ROUTINE(result, type, name, ...) \
    FJ_EXPORT result __kmpc_atomic_##type##_##name(FJKMP_CALLER, type *variable, ##__VA_ARGS__)

#define PLAIN(type, name, operand_type, expression) \
    ROUTINE(void, type, name, operand_type operand) \
    {                                               \
        UPDATE(type, expression);                   \
    }

/* Two ways to deliver a captured value: cmplx4 uses a parameter, and the other types the result. */
#define RETURNS(type, name, operand_type, expression)                 \
    ROUTINE(type, type, name, operand_type operand, int captures_new) \
    {                                                                 \
        UPDATE(type, expression);                                     \
        return captures_new ? new : old;                              \
    }

#define STORES(type, name, operand_type, expression)                                  \
    ROUTINE(void, type, name, operand_type operand, type *captured, int captures_new) \
    {                                                                                 \
        UPDATE(type, expression);                                                     \
        *captured = captures_new ? new : old;                                         \
    }

#define OPERATION(type, name, expression) \
    PLAIN(type, name, type, expression)   \
    RETURNS(type, name##_cpt, type, expression)

/* In the four macros below, WIDE is empty or names the operand's type. */
#define FORWARD(type, name, op, CAPTURES, wide, operand_type) \
    PLAIN(type, name##wide, operand_type, old op operand)     \
    CAPTURES(type, name##_cpt##wide, operand_type, old op operand)

#define REVERSED(type, name, op, CAPTURES, wide, operand_type)  \
    PLAIN(type, name##_rev##wide, operand_type, operand op old) \
    CAPTURES(type, name##_cpt_rev##wide, operand_type, operand op old)

#define EITHER_WAY(...) FORWARD(__VA_ARGS__) REVERSED(__VA_ARGS__)

#define ARITHMETIC(type, ...)             \
    FORWARD(type, add, +, __VA_ARGS__)    \
    FORWARD(type, mul, *, __VA_ARGS__)    \
    EITHER_WAY(type, sub, -, __VA_ARGS__) \
    EITHER_WAY(type, div, /, __VA_ARGS__)

#define MUL_AND_DIV(type, wide)                 \
    PLAIN(type, mul_##wide, wide, old *operand) \
    PLAIN(type, div_##wide, wide, old / operand)

#define ADD_AND_SUB(type, wide)                  \
    PLAIN(type, add_##wide, wide, old + operand) \
    PLAIN(type, sub_##wide, wide, old - operand)

#define READ_AND_WRITE(type)                      \
    PLAIN(type, wr, type, operand)                \
    ROUTINE(type, type, rd)                       \
    {                                             \
        type old;                                 \
        begin(variable, &old, sizeof old);        \
        commit(variable, &old, &old, sizeof old); \
        return old;                               \
    }

#define ACCESSES(type)                     \
    READ_AND_WRITE(type)                   \
    ROUTINE(type, type, swp, type operand) \
    {                                      \
        UPDATE(type, operand);             \
        return old;                        \
    }

#define EXTREMES(type)                                  \
    OPERATION(type, max, old < operand ? operand : old) \
    OPERATION(type, min, old > operand ? operand : old)

#define REAL(type) ARITHMETIC(type, RETURNS, , type) EXTREMES(type) ACCESSES(type)
#define COMPLEX(type) ARITHMETIC(type, RETURNS, , type) ACCESSES(type)
#define WITH_QUAD(type) ARITHMETIC(type, RETURNS, _fp, float16)

/* Counters are the commonest use, and an addition never has to try again. */
#define COUNTING(type, name, op)                                                  \
    ROUTINE(void, type, name, type operand)                                       \
    {                                                                             \
        __atomic_fetch_##name(variable, operand, __ATOMIC_SEQ_CST);               \
    }                                                                             \
    ROUTINE(type, type, name##_cpt, type operand, int captures_new)               \
    {                                                                             \
        type##u old = __atomic_fetch_##name(variable, operand, __ATOMIC_SEQ_CST); \
        return (type)(captures_new ? old op(type##u) operand : old);              \
    }

#define BY_SIGN(type)                          \
    EITHER_WAY(type, div, /, RETURNS, , type)  \
    EITHER_WAY(type, shr, >>, RETURNS, , type) \
    WITH_QUAD(type)

#define COMPARISON(result, kind, size, captures, ...)                                  \
    FJ_EXPORT result __kmpc_atomic_##kind##_##size##_##captures(                       \
        FJKMP_CALLER, fixed##size *variable, fixed##size expected, fixed##size wanted, \
        ##__VA_ARGS__)

#define COMPARE_AND_SWAP(size)                                                     \
    COMPARISON(fixed##size, val, size, cas)                                        \
    {                                                                              \
        return __sync_val_compare_and_swap(variable, expected, wanted);            \
    }                                                                              \
    COMPARISON(bool, bool, size, cas)                                              \
    {                                                                              \
        return __sync_bool_compare_and_swap(variable, expected, wanted);           \
    }                                                                              \
    COMPARISON(fixed##size, val, size, cas_cpt, fixed##size *now)                  \
    {                                                                              \
        fixed##size old = __sync_val_compare_and_swap(variable, expected, wanted); \
        *now = old == expected ? wanted : old;                                     \
        return old;                                                                \
    }                                                                              \
    COMPARISON(bool, bool, size, cas_cpt, fixed##size *found)                      \
    {                                                                              \
        fixed##size old = __sync_val_compare_and_swap(variable, expected, wanted); \
        if (old != expected)                                                       \
            *found = old;                                                          \
        return old == expected;                                                    \
    }

#define SIGNED(type)                                       \
    COUNTING(type, add, +)                                 \
    COUNTING(type, sub, -)                                 \
    REVERSED(type, sub, -, RETURNS, , type)                \
    OPERATION(type, mul, (uint64_t)old *(uint64_t)operand) \
    EITHER_WAY(type, shl, <<, RETURNS, , type)             \
    OPERATION(type, andb, old &operand)                    \
    OPERATION(type, orb, old | operand)                    \
    OPERATION(type, xor, old ^ operand)                    \
    OPERATION(type, andl, old &&operand)                   \
    OPERATION(type, orl, old || operand)                   \
    OPERATION(type, eqv, old ^ ~operand)                   \
    OPERATION(type, neqv, old ^ operand)                   \
    MUL_AND_DIV(type, float8)                              \
    EXTREMES(type)                                         \
    ACCESSES(type)                                         \
    BY_SIGN(type)

#define INTEGERS(size) SIGNED(fixed##size) BY_SIGN(fixed##size##u) COMPARE_AND_SWAP(size)

/* For any other operation, the compiler gives a function that sets its first argument. */
#define GENERIC(size)                                                                \
    FJ_EXPORT void __kmpc_atomic_##size(FJKMP_CALLER, void *variable, void *operand, \
                                        void (*apply)(void *, void *, void *))       \
    {                                                                                \
        uint64_t old, new;                                                           \
        if (!is_lock_free(variable, size)) {                                         \
            __kmpc_atomic_start();                                                   \
            apply(variable, variable, operand);                                      \
            __kmpc_atomic_end();                                                     \
            return;                                                                  \
        }                                                                            \
        begin(variable, &old, FJ_MIN(size, sizeof old));                             \
        do                                                                           \
            apply(&new, &old, operand);                                              \
        while (!commit(variable, &old, &new, FJ_MIN(size, sizeof old)));             \
    }

/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
INTEGERS(1)
INTEGERS(2)
INTEGERS(4)
INTEGERS(8)

REAL(float4) WITH_QUAD(float4) MUL_AND_DIV(float4, float8) ADD_AND_SUB(float4, float8)
REAL(float8) WITH_QUAD(float8)
REAL(float10) WITH_QUAD(float10)
REAL(float16)

COMPLEX(cmplx8)
COMPLEX(cmplx10)
COMPLEX(cmplx16)

GENERIC(1) GENERIC(2) GENERIC(4) GENERIC(8)
GENERIC(10) GENERIC(16) GENERIC(20) GENERIC(32)

ARITHMETIC(cmplx4, STORES, , cmplx4) MUL_AND_DIV(cmplx4, cmplx8) ADD_AND_SUB(cmplx4, cmplx8)
READ_AND_WRITE(cmplx4)

ROUTINE(void, cmplx4, swp, cmplx4 operand, cmplx4 *captured)
{
    UPDATE(cmplx4, operand);
    *captured = old;
}
/* clang-format on */
