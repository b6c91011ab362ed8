/* The runtime's atomic routines: one of each form, and updates from many threads at each size. */
// test-ways: linked
#include "tests/harness/helpers.h"

#include <complex.h>

/* Calls __kmpc_atomic_NAME, with the types of these arguments. */
#define ATOMIC(result, name, variable, operand, ...)                                               \
    ({                                                                                             \
        extern result __kmpc_atomic_##name(void *, int, __typeof__(variable), __typeof__(operand), \
                                           ...);                                                   \
        __kmpc_atomic_##name(NULL, 0, variable, operand, ##__VA_ARGS__);                           \
    })

TEST(each_form_computes_its_expression)
{
    int8_t tiny = -8;
    uint8_t byte = 0xf8;
    int32_t word = 10;
    double real = 8;
    float _Complex pair = 1, captured;
    CHECK_EQ(ATOMIC(int8_t, fixed1_shr_cpt, &tiny, (int8_t)1, 1), -4);
    CHECK_EQ(ATOMIC(uint8_t, fixed1u_shr_cpt, &byte, (uint8_t)1, 1), 0x7c);
    CHECK_EQ(ATOMIC(int32_t, fixed4_sub_cpt, &word, 3, 0), 10);
    CHECK_EQ(ATOMIC(int32_t, fixed4_sub_cpt_rev, &word, 3, 1), -4);
    CHECK_EQ(ATOMIC(int32_t, fixed4_max_cpt, &word, 6, 0), -4);
    ATOMIC(void, fixed4_mul_float8, &word, 1.5);
    CHECK_EQ(ATOMIC(int32_t, fixed4_swp, &word, 5), 9);
    ATOMIC(void, fixed4_eqv, &word, 6);
    CHECK_EQ(word, ~(5 ^ 6));
    ATOMIC(void, float8_div_rev, &real, 2.0);
    CHECK(real == 0.25);
    ATOMIC(void, cmplx4_mul_cpt, &pair, (float _Complex)I, &captured, 0);
    CHECK(pair == I && captured == 1);
}

static void add_shorts(void *result, void *left, void *right)
{
    *(short *)result = (short)(*(short *)left + *(short *)right);
}

TEST_TEAMS(no_update_is_lost)
{
    enum { ROUNDS = 300 };
    int64_t integer = 0;
    short generic = 0, one = 1;
    float single = 0;
    long double wide = 0;
    double _Complex pair = 0;
#pragma omp parallel
    for (int i = 0; i < ROUNDS; i++) {
        ATOMIC(void, fixed8_add, &integer, (int64_t)1);
        ATOMIC(void, 2, &generic, &one, add_shorts);
        ATOMIC(void, float4_add, &single, 1.0F);
        ATOMIC(void, float10_add, &wide, 1.0L);
        ATOMIC(void, cmplx8_add, &pair, (double _Complex)I);
        /* GCC's own updates must be excluded too, with a lock and without. */
#pragma omp atomic
        single += 1;
#pragma omp atomic
        wide += 1;
    }
    int total = ROUNDS * tap_threads;
    CHECK(integer == total && generic == total && pair == I * total);
    CHECK(single == 2 * total && wide == 2 * total);
}
