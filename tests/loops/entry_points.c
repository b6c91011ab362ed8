/* Every family of loop entry points, called directly, since no one compiler version emits them all.
   Each must hand out every iteration once, in chunks of the promised shape. */
#include "gomp_shim/abi/constructs.h"
#include "gomp_shim/abi/loops.h"
#include "tests/harness/helpers.h"

#include <limits.h>

enum { MOST = 300 };
enum shape { STATIC = omp_sched_static, DYNAMIC = omp_sched_dynamic, GUIDED = omp_sched_guided };

/* `long` loops keep their bits in the unsigned fields. */
struct loop {
    fjomp_ull start, step, count, chunk;
    enum shape shape;
    bool ordered;
    int runs[MOST], turn;
};

static bool is_up(const struct loop *loop)
{
    return (long)loop->step > 0;
}

/* Just past the last iteration, which need not be a whole step. */
static fjomp_ull end_of(const struct loop *loop)
{
    if (!loop->count)
        return loop->start;
    return loop->start + (loop->count - 1) * loop->step + (is_up(loop) ? 1 : -1);
}

static fjomp_ull index_of(const struct loop *loop, fjomp_ull value)
{
    fjomp_ull distance = is_up(loop) ? value - loop->start : loop->start - value;
    fjomp_ull stride = is_up(loop) ? loop->step : -loop->step;
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): no step is zero
    return distance / stride + (distance % stride != 0);
}

static void check_shape(const struct loop *loop, fjomp_ull first, fjomp_ull size)
{
    fjomp_ull threads = omp_get_num_threads(), me = omp_get_thread_num();
    fjomp_ull left = loop->count - first, want = loop->chunk;
    if (threads == 1)
        return; /* it may take everything at once */
    if (loop->shape == GUIDED && (left + threads - 1) / threads > want)
        want = (left + threads - 1) / threads;
    if (loop->shape == STATIC && loop->chunk)
        CHECK_EQ(first / loop->chunk % threads, me);
    if (loop->shape == STATIC && !loop->chunk) {
        fjomp_ull share = loop->count / threads, extra = loop->count % threads;
        CHECK_EQ(first, me * share + (me < extra ? me : extra));
        want = share + (me < extra);
    }
    if (loop->shape == DYNAMIC) /* a tiny loop may claim several chunks at once */
        CHECK(first % want == 0 && (size % want == 0 || size == left));
    else if (loop->shape == GUIDED && want > loop->chunk) /* it may round its share down */
        CHECK(size == want || size == want - 1);
    else
        CHECK_EQ(size, want < left ? want : left);
}

static void run_chunk(struct loop *loop, fjomp_ull from, fjomp_ull to)
{
    fjomp_ull first = index_of(loop, from), end = index_of(loop, to);
    if (!CHECK(first < end && end <= loop->count && from == loop->start + first * loop->step))
        return;
    check_shape(loop, first, end - first);
    for (fjomp_ull i = first; i < end; i++) {
        BUMP(loop->runs[i]);
        if (loop->ordered) {
            GOMP_ordered_start();
            CHECK_EQ(loop->turn++, i);
            GOMP_ordered_end();
        }
    }
}

#define DRAIN(type, first, next)                                       \
    type from, to;                                                     \
    for (bool more = first; more; more = GOMP_loop_##next(&from, &to)) \
    run_chunk(loop, from, to)

#define RANGE loop->start, end_of(loop), loop->step
#define CHUNKED RANGE, loop->chunk

/* Defines kind_long and kind_ull, which a whole team calls. */
#define WORKSHARE(kind, arguments)                                                         \
    static void kind##_long(struct loop *loop)                                             \
    {                                                                                      \
        DRAIN(long, GOMP_loop_##kind##_start(arguments, &from, &to), kind##_next);         \
        GOMP_loop_end();                                                                   \
    }                                                                                      \
    static void kind##_ull(struct loop *loop)                                              \
    {                                                                                      \
        DRAIN(fjomp_ull, GOMP_loop_ull_##kind##_start(is_up(loop), arguments, &from, &to), \
              ull_##kind##_next);                                                          \
        omp_get_level() ? (void)CHECK(!GOMP_loop_end_cancel()) : GOMP_loop_end();          \
    }

/* Defines kind_combined, which starts a team. */
#define COMBINED(kind, arguments)                                        \
    static void kind##_member(void *loop)                                \
    {                                                                    \
        DRAIN(long, GOMP_loop_##kind##_next(&from, &to), kind##_next);   \
        GOMP_loop_end_nowait();                                          \
    }                                                                    \
    static void kind##_combined(struct loop *loop)                       \
    {                                                                    \
        GOMP_parallel_loop_##kind(kind##_member, loop, 0, arguments, 0); \
    }

/* Defines kind_old, which starts a team as GCC did before 4.9. */
#define OLD(kind, arguments)                                                  \
    static void kind##_old(struct loop *loop)                                 \
    {                                                                         \
        GOMP_parallel_loop_##kind##_start(kind##_member, loop, 0, arguments); \
        kind##_member(loop);                                                  \
        GOMP_parallel_end();                                                  \
    }

/* clang-format off */
WORKSHARE(static, CHUNKED) WORKSHARE(ordered_static, CHUNKED) COMBINED(static, CHUNKED) OLD(static, CHUNKED)
WORKSHARE(dynamic, CHUNKED) WORKSHARE(ordered_dynamic, CHUNKED) COMBINED(dynamic, CHUNKED) OLD(dynamic, CHUNKED)
WORKSHARE(guided, CHUNKED) WORKSHARE(ordered_guided, CHUNKED) COMBINED(guided, CHUNKED) OLD(guided, CHUNKED)
WORKSHARE(runtime, RANGE) WORKSHARE(ordered_runtime, RANGE) COMBINED(runtime, RANGE) OLD(runtime, RANGE)
WORKSHARE(nonmonotonic_dynamic, CHUNKED) COMBINED(nonmonotonic_dynamic, CHUNKED)
WORKSHARE(nonmonotonic_guided, CHUNKED) COMBINED(nonmonotonic_guided, CHUNKED)
WORKSHARE(nonmonotonic_runtime, RANGE) COMBINED(nonmonotonic_runtime, RANGE)
WORKSHARE(maybe_nonmonotonic_runtime, RANGE) COMBINED(maybe_nonmonotonic_runtime, RANGE)
    /* clang-format on */

    /* The general entry points take the schedule as a number, and run-sched-var serves `next`. */
    static void general_long(struct loop *loop)
{
    DRAIN(long, GOMP_loop_start(RANGE, loop->shape, loop->chunk, &from, &to, NULL, NULL),
          runtime_next);
    GOMP_loop_end();
}

static void general_ull(struct loop *loop)
{
    DRAIN(fjomp_ull,
          GOMP_loop_ull_start(is_up(loop), RANGE, loop->shape, loop->chunk, &from, &to, NULL, NULL),
          ull_runtime_next);
    GOMP_loop_end();
}

static void ordered_general_long(struct loop *loop)
{
    DRAIN(long, GOMP_loop_ordered_start(RANGE, loop->shape, loop->chunk, &from, &to, NULL, NULL),
          ordered_runtime_next);
    GOMP_loop_end();
}

static void ordered_general_ull(struct loop *loop)
{
    DRAIN(fjomp_ull,
          GOMP_loop_ull_ordered_start(is_up(loop), RANGE, loop->shape, loop->chunk, &from, &to,
                                      NULL, NULL),
          ull_ordered_runtime_next);
    GOMP_loop_end();
}

struct family {
    const char *name;
    void (*run)(struct loop *);
    enum shape shape; /* 0 for any */
};

#define ONE(function, shape)       \
    {                              \
#function, function, shape \
    }
#define BOTH(kind, shape) ONE(kind##_long, shape), ONE(kind##_ull, shape)
#define NEW(kind, shape) BOTH(kind, shape), ONE(kind##_combined, shape)
#define ALL(kind, shape) NEW(kind, shape), BOTH(ordered_##kind, shape), ONE(kind##_old, shape)

static const struct family families[] = {
    ALL(static, STATIC),
    ALL(dynamic, DYNAMIC),
    ALL(guided, GUIDED),
    ALL(runtime, 0),
    NEW(nonmonotonic_dynamic, DYNAMIC),
    NEW(nonmonotonic_guided, GUIDED),
    NEW(nonmonotonic_runtime, 0),
    NEW(maybe_nonmonotonic_runtime, 0),
    BOTH(general, 0),
    BOTH(ordered_general, 0),
};

static struct loop random_loop(uint64_t *seed, const struct family *family)
{
    static const long steps[] = {1, 1, -1, 3, -7, 1L << 40, -(1L << 40)};
    static const int counts[] = {0, 1, 2, 7, 64, 65, 100, MOST}, chunks[] = {1, 1, 2, 7, 64, 1000};
    struct loop loop = {.ordered = strstr(family->name, "ordered")};
    loop.shape = family->shape ? family->shape : (enum shape)(STATIC + random_below(seed, 3));
    loop.step = steps[random_below(seed, COUNT_OF(steps))];
    loop.count = counts[random_below(seed, COUNT_OF(counts))];
    loop.chunk = chunks[random_below(seed, COUNT_OF(chunks))];
    if (loop.shape == STATIC && random_below(seed, 2))
        loop.chunk = 0;

    /* It ends near the middle of its type's range, or as near the edge as it can. */
    fjomp_ull lowest = strstr(family->name, "_ull") ? 0 : (fjomp_ull)LONG_MIN;
    fjomp_ull finish =
        random_below(seed, 2) ? lowest + LONG_MAX + 20 * loop.step : lowest - is_up(&loop);
    loop.start = finish - (loop.count + 1) * loop.step;
    return loop;
}

static void check_family(const struct family *family, uint64_t seed, bool in_team)
{
    struct loop loop = random_loop(&seed, family);
    omp_set_schedule((omp_sched_t)loop.shape, (int)loop.chunk);
    if (!in_team || strstr(family->name, "_combined") || strstr(family->name, "_old")) {
        family->run(&loop);
    } else {
#pragma omp parallel
        family->run(&loop);
    }
    for (fjomp_ull i = 0; i < loop.count; i++)
        if (!CHECK_EQ(loop.runs[i], 1)) {
            printf("# %s from %#llx by %ld, %llu times, schedule %d,%llu\n", family->name,
                   loop.start, (long)loop.step, loop.count, loop.shape, loop.chunk);
            break;
        }
}

static void check_families(int rounds, bool in_team)
{
    for (int i = 0; i < rounds * COUNT_OF(families); i++)
        check_family(&families[i % COUNT_OF(families)], mix(100000 * tap_threads + i), in_team);
}

TEST_TEAMS(every_family)
{
    check_families(tap_threads > 8 ? 4 : 30, true);
}

TEST(every_family_outside_any_region)
{
    check_families(10, false);
}

static void run_sections(void *runs)
{
    for (unsigned section; (section = GOMP_sections_next());)
        BUMP(((int *)runs)[section]);
    GOMP_sections_end_nowait();
}

static void start_sections(void *runs)
{
    for (unsigned section = GOMP_sections_start(5); section; section = GOMP_sections_next())
        BUMP(((int *)runs)[section]);
    CHECK(!GOMP_sections_end_cancel());
    CHECK_EQ(((int *)runs)[5], 3);
}

TEST_TEAMS(old_regions_and_sections)
{
    int runs[7] = {0};
    GOMP_parallel_sections(run_sections, runs, 0, 5, 0);
    GOMP_parallel_sections_start(run_sections, runs, 0, 5);
    run_sections(runs);
    GOMP_parallel_end();
    GOMP_parallel_start(start_sections, runs, 0);
    CHECK_EQ(omp_get_num_threads(), tap_threads);
    start_sections(runs);
    GOMP_parallel_end();
    CHECK_EQ(omp_get_level(), 0);
    for (int i = 0; i < COUNT_OF(runs); i++)
        CHECK_EQ(runs[i], i >= 1 && i <= 5 ? 3 : 0);
}
