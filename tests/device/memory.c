/* The device memory routines that every GCC declares. */
#include "tests/harness/tap.h"

#include <errno.h>
#include <limits.h>
#include <omp.h>
#include <stdint.h>
#include <string.h>

enum { HOST = 0, ABSENT = 3 };

TEST(the_host_allocates_and_copies)
{
    char text[8] = "-------";
    char *memory = omp_target_alloc(8, HOST);
    CHECK(omp_target_is_present(memory, HOST));
    CHECK_EQ(omp_target_memcpy(memory, "abcdefg", 4, 1, 2, HOST, HOST), 0);
    CHECK_EQ(omp_target_memcpy(text, memory, 3, 2, 2, HOST, HOST), 0);
    CHECK_HAS(text, "--def--");
    CHECK_EQ(omp_target_associate_ptr(text, memory, 8, 0, HOST), EINVAL);
    CHECK_EQ(omp_target_disassociate_ptr(text, HOST), EINVAL);
    omp_target_free(memory, HOST);
}

TEST(an_absent_device_is_refused)
{
    char text[] = "ab";
    CHECK(!omp_target_alloc(8, ABSENT));
    CHECK(!omp_target_is_present(text, ABSENT));
    CHECK_EQ(omp_target_memcpy(text, "x", 1, 0, 0, ABSENT, HOST), EINVAL);
    CHECK_EQ(omp_target_memcpy(text, "x", 1, 0, 0, HOST, ABSENT), EINVAL);
    CHECK_HAS(text, "ab");
}

static bool within(size_t index, size_t start, size_t count)
{
    return index >= start && index < start + count;
}

static void check_rectangle(const size_t volume[3])
{
    static const size_t to_offsets[] = {1, 0, 3}, to_extents[] = {4, 5, 8};
    static const size_t from_offsets[] = {0, 2, 1}, from_extents[] = {3, 6, 7};
    int to[4][5][8] = {0};
    int from[3][6][7];
    for (int i = 0; i < 3 * 6 * 7; i++)
        from[i / 42][i / 7 % 6][i % 7] = i + 1;
    CHECK_EQ(omp_target_memcpy_rect(to, from, sizeof(int), 3, volume, to_offsets, from_offsets,
                                    to_extents, from_extents, HOST, HOST),
             0);
    for (size_t i = 0; i < sizeof to / sizeof(int); i++) {
        size_t x = i / 40, y = i / 8 % 5, z = i % 8;
        bool copied = within(x, 1, volume[0]) && within(y, 0, volume[1]) && within(z, 3, volume[2]);
        CHECK_EQ(to[x][y][z], copied ? from[x - 1][y + 2][z - 2] : 0);
    }
}

TEST(rectangles_of_every_shape_are_copied)
{
    for (size_t shape = 0; shape < 64; shape++)
        check_rectangle((size_t[]){shape / 16, shape / 4 % 4, shape % 4});
}

TEST(a_rectangle_may_have_any_rank)
{
    enum { RANK = 1000 };
    size_t ones[RANK], zeros[RANK] = {0};
    int to = 0, from = 9;
    for (int i = 0; i < RANK; i++)
        ones[i] = 1;
    CHECK_EQ(omp_target_memcpy_rect(NULL, NULL, 0, 0, NULL, NULL, NULL, NULL, NULL, HOST, HOST),
             INT_MAX);
    CHECK_EQ(omp_target_memcpy_rect(&to, &from, sizeof to, RANK, ones, zeros, zeros, ones, ones,
                                    HOST, HOST),
             0);
    CHECK_EQ(to, 9);
}

TEST(impossible_rectangles_are_refused)
{
    const size_t ones[] = {1, 1}, zeros[] = {0, 0}, huge[] = {SIZE_MAX, SIZE_MAX};
    int to = 0, from = 9;
    CHECK_EQ(omp_target_memcpy_rect(&to, &from, 4, 2, huge, zeros, zeros, ones, ones, 0, 0),
             EINVAL);
    CHECK_EQ(omp_target_memcpy_rect(&to, &from, 4, 2, ones, huge, zeros, ones, ones, 0, 0), EINVAL);
    CHECK_EQ(omp_target_memcpy_rect(&to, &from, 4, 2, ones, zeros, zeros, ones, huge, 0, 0),
             EINVAL);
    CHECK_EQ(omp_target_memcpy_rect(&to, &from, 4, 0, ones, zeros, zeros, ones, ones, 0, 0),
             EINVAL);
    CHECK_EQ(to, 0);
}
