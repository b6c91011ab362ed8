/* Allocators, their traits and their fallbacks. */
#include "tests/harness/helpers.h"

#include <omp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT omp_default_mem_alloc
#define TRAITS(...)      \
    (omp_alloctrait_t[]) \
    {                    \
        __VA_ARGS__      \
    }
#define MAKE(...)                             \
    omp_init_allocator(omp_default_mem_space, \
                       sizeof TRAITS(__VA_ARGS__) / sizeof(omp_alloctrait_t), TRAITS(__VA_ARGS__))

#define PINNED 200
#define MANAGED 201
#define MANAGED_SPACE 200

static const omp_alloctrait_t no_fallback = {omp_atk_fallback, omp_atv_null_fb};
static volatile size_t too_much = SIZE_MAX - 8;

static omp_allocator_handle_t make_pool(size_t size)
{
    return MAKE({omp_atk_pool_size, size}, no_fallback);
}

static bool is_filled(const char *memory, char byte, size_t size)
{
    return memory && memory[0] == byte && memcmp(memory, memory + 1, size - 1) == 0;
}

static bool is_aligned(void *memory, size_t alignment)
{
    /* The compiler would otherwise trust the declared alignment. */
    volatile uintptr_t address = (uintptr_t)memory;
    return address && address % alignment == 0;
}

static bool fits(size_t size, omp_allocator_handle_t allocator)
{
    void *volatile memory = omp_alloc(size, allocator);
    bool found = memory;
    omp_free(memory, allocator);
    return found;
}

TEST(every_predefined_allocator_gives_memory_of_any_alignment)
{
    static const uintptr_t handles[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, PINNED, MANAGED};
    for (size_t i = 0; i < sizeof handles / sizeof *handles; i++)
        for (size_t alignment = 1; alignment <= 1 << 16; alignment *= 4) {
            char *memory = omp_aligned_calloc(alignment, 25, 4, handles[i]);
            CHECK(is_aligned(memory, alignment) && is_aligned(memory, _Alignof(max_align_t)));
            CHECK(is_filled(memory, 0, 100));
            memset(memory, 'x', 100);
            memory = omp_realloc(memory, 5000, omp_null_allocator, omp_null_allocator);
            CHECK(is_filled(memory, 'x', 100));
            memset(memory, 'y', 5000);
            omp_free(memory, omp_null_allocator);
        }
}

TEST(nothing_and_too_much_give_null)
{
    CHECK(!fits(0, DEFAULT) && !fits(0, PINNED));
    CHECK(!fits(too_much, DEFAULT) && !fits(too_much, PINNED));
    CHECK(!omp_calloc(too_much / 2 + 9, 2, DEFAULT));
    CHECK(!omp_aligned_alloc(too_much / 2 + 5, too_much / 4, DEFAULT));
    CHECK(!omp_realloc(omp_realloc(NULL, 8, DEFAULT, DEFAULT), 0, DEFAULT, DEFAULT));
}

TEST(bad_traits_give_no_allocator)
{
    CHECK(!MAKE({omp_atk_alignment, 0}));
    CHECK(!MAKE({omp_atk_alignment, 24}));
    CHECK(!MAKE({omp_atk_access, omp_atv_nearest}));
    CHECK(!MAKE({omp_atk_fallback, omp_atv_true}));
    CHECK(!MAKE({omp_atk_pinned, 2}));
    CHECK(!MAKE({0, 1}) && !MAKE({15, omp_atv_default}));
    CHECK(!omp_init_allocator(6, 0, NULL));
}

TEST(a_later_trait_or_its_default_replaces_an_earlier_one)
{
    omp_allocator_handle_t allocator =
        MAKE({omp_atk_pool_size, 1}, no_fallback, {omp_atk_sync_hint, omp_atv_private},
             {omp_atk_partition, omp_atv_interleaved}, {omp_atk_pool_size, omp_atv_default});
    CHECK(allocator && fits(100000, allocator));
    omp_destroy_allocator(allocator);
}

TEST(a_pool_runs_out_where_libgomps_does)
{
    omp_allocator_handle_t pool = make_pool(1000);
    size_t most = 1000 - 4 * sizeof(void *);
    CHECK(fits(most, pool) && !fits(most + 1, pool));
    void *held = omp_alloc(600, pool);
    CHECK(held && !fits(600, pool));
    omp_free(held, omp_null_allocator);
    CHECK(fits(most, pool));
    omp_destroy_allocator(pool);
}

TEST(resizing_in_a_pool_needs_room_only_for_the_new_size)
{
    omp_allocator_handle_t pool = make_pool(1000);
    char *volatile memory = memset(omp_alloc(600, pool), 'x', 600);
    memory = omp_realloc(memory, 900, omp_null_allocator, omp_null_allocator);
    CHECK(is_filled(memory, 'x', 600) && !fits(100, pool));
    CHECK(!omp_realloc(memory, 1100, pool, pool));
    memory = omp_realloc(memory, 50, pool, pool);
    CHECK(is_filled(memory, 'x', 50) && fits(800, pool) && !fits(950, pool));
    memory = omp_realloc(memory, 9000, DEFAULT, pool);
    CHECK(is_filled(memory, 'x', 50) && fits(950, pool));
    memory = omp_realloc(memory, 500, pool, DEFAULT);
    CHECK(is_filled(memory, 'x', 50) && !fits(500, pool));
    omp_free(memory, pool);
    omp_destroy_allocator(pool);
}

TEST_TEAMS(threads_share_a_pool_exactly)
{
    omp_allocator_handle_t pool = make_pool(500 * (64 + 4 * sizeof(void *)));
    int total = 0;
#pragma omp parallel reduction(+ : total)
    {
        void *blocks[501];
        while ((blocks[total] = omp_alloc(64, pool)))
            total++;
#pragma omp barrier
        for (int i = 0; i < total; i++)
            omp_free(blocks[i], pool);
    }
    CHECK_EQ(total, 500);
    CHECK(fits(500 * 64, pool));
    omp_destroy_allocator(pool);
}

TEST(fallbacks_are_tried_in_turn_and_keep_the_alignment)
{
    omp_allocator_handle_t second = make_pool(5000);
    omp_allocator_handle_t first =
        MAKE({omp_atk_pool_size, 100}, {omp_atk_alignment, 4096},
             {omp_atk_fallback, omp_atv_allocator_fb}, {omp_atk_fb_data, second});
    omp_allocator_handle_t lenient = MAKE({omp_atk_pool_size, 100}, {omp_atk_alignment, 4096});
    void *memory = omp_alloc(3000, first);
    CHECK(is_aligned(memory, 4096) && !fits(3000, second) && !fits(3000, first));
    omp_free(memory, first);
    CHECK(fits(3000, second));
    memory = omp_alloc(3000, lenient);
    CHECK(is_aligned(memory, 4096));
    omp_free(memory, lenient);
    omp_destroy_allocator(lenient);
    omp_destroy_allocator(first);
    omp_destroy_allocator(second);
}

TEST(a_missing_fallback_is_the_heap)
{
    omp_allocator_handle_t tiny =
        MAKE({omp_atk_pool_size, 1}, {omp_atk_fallback, omp_atv_allocator_fb});
    omp_set_default_allocator(tiny);
    CHECK(fits(100, omp_null_allocator));
    omp_set_default_allocator(DEFAULT);
    omp_destroy_allocator(tiny);
}

TEST(managed_memory_needs_a_device)
{
    omp_allocator_handle_t managed = omp_init_allocator(MANAGED_SPACE, 1, &no_fallback);
    CHECK(managed && !fits(8, managed));
    omp_destroy_allocator(managed);
}

TEST(pinned_memory_is_locked_until_it_is_freed)
{
    SKIP_IF(tap_sanitized(), "sanitizers ignore mlock");
    void *volatile memory = omp_alloc(20 << 10, PINNED);
    CHECK(status_number(getpid(), "VmLck") >= 20);
    omp_free(memory, PINNED);
    CHECK_EQ(status_number(getpid(), "VmLck"), 0);
}

TEST_TEAMS(a_team_inherits_the_default_allocator)
{
    omp_allocator_handle_t aligned = MAKE({omp_atk_alignment, 1024});
    int private = 7;
    omp_set_default_allocator(aligned);
#pragma omp parallel firstprivate(private) allocate(private)
    {
        CHECK_EQ(omp_get_default_allocator(), aligned);
        CHECK(private == 7 && is_aligned(&private, 1024));
    }
    omp_set_default_allocator(omp_null_allocator);
    CHECK_EQ(omp_get_default_allocator(), DEFAULT);
    omp_destroy_allocator(aligned);
}

static void exhaust_aborting_pool(void)
{
    fits(12345, MAKE({omp_atk_pool_size, 100}, {omp_atk_fallback, omp_atv_abort_fb}));
}

static void exhaust_pool_in_clause(void)
{
    omp_allocator_handle_t pool = make_pool(100);
    char private[12345];
#pragma omp parallel num_threads(1) private(private) allocate(pool : private)
    is_aligned(private, 1);
}

TEST(a_failure_that_cannot_be_returned_names_the_size)
{
    void (*bodies[])(void) = {exhaust_aborting_pool, exhaust_pool_in_clause};
    for (int i = 0; i < 2; i++) {
        struct tap_child child = tap_run_child(bodies[i], "");
        CHECK_EQ(child.status, 1);
        CHECK_HAS(child.err, "cannot supply 12345 bytes");
    }
}
