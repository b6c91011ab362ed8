/* Ordered blocks and doacross dependences, under each schedule and index type. */
#include "tests/harness/helpers.h"

#include <sys/resource.h>

#define FOR_EACH_SCHEDULE(check, type)      \
    check(type, static);                    \
    check(type, static, 3);                 \
    check(type, dynamic);                   \
    check(type, guided, 2);                 \
    for (int kind = 1; kind <= 4; kind++) { \
        omp_set_schedule(kind, kind % 3);   \
        check(type, runtime);               \
    }

static volatile int rows = 70, columns = 9; /* unknown bounds keep the unsigned entry points */

/* Some iterations skip the block, and the team drifts from one such loop into the next. */
#define CHECK_ORDERED(type, ...)                                 \
    do {                                                         \
        type next[2] = {0}, count = rows;                        \
        PRAGMA(omp parallel)                                     \
        for (int round = 0; round < 2; round++) {                \
            PRAGMA(omp for ordered schedule(__VA_ARGS__) nowait) \
            for (type i = 0; i < count; i++)                     \
                if (i % 5 == 0 || round) {                       \
                    PRAGMA(omp ordered)                          \
                    CHECK_EQ(next[round]++, round ? i : i / 5);  \
                }                                                \
        }                                                        \
        CHECK(next[0] == count / 5 && next[1] == count);         \
    } while (0)

TEST_TEAMS(ordered_blocks_run_in_order){FOR_EACH_SCHEDULE(CHECK_ORDERED, long)
                                            FOR_EACH_SCHEDULE(CHECK_ORDERED, unsigned long long)}

/* Not valid OpenMP, but libgomp keeps the turn until the chunk ends. */
TEST_TEAMS(an_iteration_may_hold_several_ordered_blocks)
{
    SKIP_IF(BY_CLANG, "libomp passes the turn sooner");
    int next = 0;
#pragma omp parallel for ordered schedule(dynamic)
    for (int i = 0; i < 200; i++)
        for (int j = 0; j < 3; j++) {
            if (i % 20 == 0)
                usleep(200);
#pragma omp ordered
            CHECK_EQ(next++, 3 * i + j);
        }
    CHECK_EQ(next, 600);
}

static uint64_t grid[71][11];

static void fill(uint64_t row, uint64_t column)
{
    grid[row][column] = mix(grid[row - 1][column + 1] + 3 * grid[row][column - 1] + row);
}

static uint64_t take_corner(void)
{
    uint64_t corner = grid[rows][columns];
    memset(grid, 0, sizeof grid);
    return corner;
}

#define CHECK_WAVEFRONT(type, ...)                                                      \
    do {                                                                                \
        type height = rows, width = columns;                                            \
        PRAGMA(omp parallel for ordered(2) schedule(__VA_ARGS__))                       \
        for (type i = 1; i <= height; i++)                                              \
            for (type j = 1; j <= width; j++) {                                         \
                PRAGMA(omp ordered depend(sink : i - 1, j + 1) depend(sink : i, j - 1)) \
                fill(i, j);                                                             \
                PRAGMA(omp ordered depend(source))                                      \
            }                                                                           \
        CHECK(take_corner() == want);                                                   \
    } while (0)

TEST_TEAMS(doacross_wavefronts)
{
    for (int i = 1; i <= rows; i++)
        for (int j = 1; j <= columns; j++)
            fill(i, j);
    uint64_t want = take_corner();
    FOR_EACH_SCHEDULE(CHECK_WAVEFRONT, long)
    FOR_EACH_SCHEDULE(CHECK_WAVEFRONT, unsigned long long)
}

static void count_paths(int (*paths)[6][6], int side)
{
#pragma omp for ordered(3) collapse(2) schedule(dynamic, 2)
    for (int i = 1; i <= side; i++)
        for (int j = 1; j <= side; j++)
            for (int k = 1; k <= side; k++) {
#pragma omp ordered depend(sink : i - 1, j, k) depend(sink : i, j - 1, k)
                paths[i][j][k] =
                    (i * j * k == 1) + paths[i - 1][j][k] + paths[i][j - 1][k] + paths[i][j][k - 1];
#pragma omp ordered depend(source)
            }
}

TEST_TEAMS(collapsed_empty_and_orphaned_doacross)
{
    int in_team[6][6][6] = {0}, alone[6][6][6] = {0};
#pragma omp parallel
    for (int side = 0; side <= rows / 14; side += 5)
        count_paths(in_team, side);
    count_paths(alone, rows / 14);
    CHECK_EQ(in_team[5][5][5], 34650); /* 12! / (4! 4! 4!) */
    CHECK_EQ(alone[5][5][5], 34650);
}

TEST_TEAMS(doacross_reaches_far_back_in_a_long_loop)
{
    enum { COUNT = 30000, DISTANCE = 5000 };
    int *depths = calloc(COUNT, sizeof *depths);
#pragma omp parallel for ordered(1) schedule(dynamic)
    for (int i = 0; i < COUNT; i++) {
#pragma omp ordered depend(sink : i - 5000)
        depths[i] = i < DISTANCE ? 1 : depths[i - DISTANCE] + 1;
#pragma omp ordered depend(source)
    }
    for (int i = 0; i < COUNT; i++)
        CHECK_EQ(depths[i], i / DISTANCE + 1);
    free(depths);
}

static long times_asleep(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_nvcsw;
}

/* Waking everybody at each turn would make each of them sleep again. */
TEST_ALONE(a_turn_wakes_only_its_own_thread, "OMP_WAIT_POLICY=passive")
{
    enum { THREADS = 256, TURNS = 4 * THREADS, OTHER_SLEEPS = 6 * THREADS };
    SKIP_IF(tap_emulated() || tap_sanitized(), "the tool sleeps too");
    int next = 0;
    count_team(THREADS);
    long before = times_asleep();
#pragma omp parallel for ordered schedule(static, 1) num_threads(THREADS)
    for (int i = 0; i < TURNS; i++) {
#pragma omp ordered
        CHECK_EQ(next++, i);
    }
    long between = times_asleep();
#pragma omp parallel for ordered(1) schedule(dynamic) num_threads(THREADS)
    for (int i = 0; i < TURNS; i++) {
#pragma omp ordered depend(sink : i - 1)
        CHECK_EQ(next++, TURNS + i);
        if (i == 0)
            nap(50);
#pragma omp ordered depend(source)
    }
    CHECK(between - before < TURNS + OTHER_SLEEPS);
    CHECK(times_asleep() - between < TURNS + OTHER_SLEEPS);
}

/* Each row falls asleep on a column far ahead, while its neighbour posts the ones before. */
TEST_TEAMS_ALONE(sleepers_of_a_doacross_nest_are_woken, "OMP_WAIT_POLICY=passive")
{
    enum { ROWS = 200, COLUMNS = 120 };
    static int sums[ROWS][COLUMNS];
#pragma omp parallel for ordered(2) schedule(static, 1)
    for (int i = 1; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++) {
#pragma omp ordered depend(sink : i - 1, j) depend(sink : i - 1, j + 20)
            sums[i][j] = sums[i - 1][j + 20 < COLUMNS ? j + 20 : j] + 1;
#pragma omp ordered depend(source)
        }
    for (int j = 0; j < COLUMNS; j++)
        CHECK_EQ(sums[ROWS - 1][j], ROWS - 1);
}
