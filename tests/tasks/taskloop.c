/* How taskloop divides its iterations, at every edge of the index types. */
#include "tests/harness/helpers.h"

#include <limits.h>

enum { MOST = 5000 };

/* For each iteration, how many came before it in the same task, plus one. */
static int places[MOST];

struct division {
    int tasks, smallest, largest, last;
};

static struct division take_division(int count)
{
    struct division found = {.smallest = INT_MAX};
    for (int i = 0; i < count; i++) {
        CHECK(places[i] == 1 || (i && places[i] == places[i - 1] + 1));
        if (i + 1 == count || places[i + 1] == 1) {
            found.tasks++;
            found.last = places[i];
            found.smallest = found.last < found.smallest ? found.last : found.smallest;
            found.largest = found.last > found.largest ? found.last : found.largest;
        }
    }
    memset(places, 0, count * sizeof *places);
    return found;
}

#define DIVIDE(count, ...)                                   \
    ({                                                       \
        int place = 0;                                       \
        PRAGMA(omp taskloop firstprivate(place) __VA_ARGS__) \
        for (int i = 0; i < (count); i++)                    \
            places[i] += ++place;                            \
        take_division(count);                                \
    })

static void check_division(int count, int n)
{
    int fewer = n < count ? n : count;
    struct division got = DIVIDE(count, grainsize(n));
    CHECK(got.smallest >= fewer && got.largest < 2 * n);
    CHECK_EQ(got.tasks, count / fewer);

#if !defined(__clang__) || __clang_major__ >= 16
    got = DIVIDE(count, grainsize(strict : n));
    CHECK_EQ(got.tasks, (count + n - 1) / n);
    CHECK(got.largest == fewer && got.last == (count - 1) % n + 1);
#endif

    got = DIVIDE(count, num_tasks(n) if (count % 3));
    CHECK(got.tasks == fewer && got.largest - got.smallest <= 1);

#if !defined(__clang__) || __clang_major__ >= 16
    got = DIVIDE(count, num_tasks(strict : n));
    CHECK(got.tasks == fewer && got.largest - got.smallest <= 1 && got.last == got.smallest);
#endif

    int usual = (BY_CLANG ? 10 : 1) * omp_get_num_threads();
    CHECK_EQ(DIVIDE(count, untied).tasks, count < usual ? count : usual);
}

TEST_TEAMS(tasks_keep_the_promised_bounds)
{
    static const int counts[] = {1, 2, 7, 64, 99, 100, 101, MOST},
                     clauses[] = {1, 3, 10, 64, 100, 9999};
    ON_ONE_THREAD_OF_A_TEAM
    for (int i = 0; i < COUNT_OF(counts); i++)
        for (int j = 0; j < COUNT_OF(clauses); j++)
            check_division(counts[i], clauses[j]);
}

TEST(taskloop_outside_any_region)
{
    check_division(100, 7);
}

#define CHECK_RANGE(type, from, comparison, to, operation, step)            \
    do {                                                                    \
        volatile type first = from, limit = to;                             \
        uint64_t got = 0, want = 0;                                         \
        type i, last;                                                       \
        for (last = first; last comparison limit; last operation step)      \
            want += mix(last);                                              \
        PRAGMA(omp taskloop num_tasks(7) reduction(+ : got) lastprivate(i)) \
        for (i = first; i comparison limit; i operation step)               \
            got += mix(i);                                                  \
        CHECK(got == want && (!want || i == last));                         \
    } while (0)

TEST_TEAMS(ranges_at_the_edges_of_their_types)
{
    ON_ONE_THREAD_OF_A_TEAM
    {
        CHECK_RANGE(long, 5, <, 5, +=, 1);
        CHECK_RANGE(long, 5, >, 9, -=, 1);
        CHECK_RANGE(long, -100, <=, 100, +=, 7);
        CHECK_RANGE(long, 100, >, -100, -=, 3);
        CHECK_RANGE(long, LONG_MAX - 100, <, LONG_MAX, +=, 1);
        CHECK_RANGE(long, LONG_MIN + 100, >, LONG_MIN, -=, 5);
        CHECK_RANGE(long, 0, <, LONG_MAX / 2, +=, LONG_MAX / 50);
        CHECK_RANGE(unsigned long long, 9, <, 9, +=, 1);
        CHECK_RANGE(unsigned long long, ULLONG_MAX - 100, <, ULLONG_MAX, +=, 2);
        CHECK_RANGE(unsigned long long, LONG_MAX - 50ULL, <, LONG_MAX + 50ULL, +=, 3);
        CHECK_RANGE(unsigned long long, ULLONG_MAX, >, ULLONG_MAX - 100, -=, 7);
        CHECK_RANGE(unsigned long long, 99, >, 0, -=, 3);
    }
}

TEST_TEAMS(taskloop_waits_for_descendants)
{
    int done = 0;
    ON_ONE_THREAD_OF_A_TEAM
    {
#pragma omp taskloop collapse(2) grainsize(3)
        for (int i = 0; i < 10; i++)
            for (int j = 0; j < 10; j++) {
#pragma omp taskloop nogroup num_tasks(4)
                for (int k = 0; k < 10; k++)
                    BUMP(done);
            }
        CHECK_EQ(done, 1000);
    }
}

TEST_TEAMS_ALONE(nogroup_tasks_are_deferred_children, "")
{
    SKIP_IF(BY_CLANG && tap_threads == 1, "libomp's team of one defers nothing");
    int created = 0, done = 0;
    ON_ONE_THREAD_OF_A_TEAM
    {
#pragma omp taskloop nogroup num_tasks(20)
        for (int i = 0; i < 100; i++)
            AWAIT(PEEK(created)), BUMP(done);
        RAISE(created);
#pragma omp taskwait
        CHECK_EQ(done, 100);
    }
}

TEST_TEAMS_ALONE(its_tasks_run_side_by_side, "")
{
    int arrived = 0;
    ON_ONE_THREAD_OF_A_TEAM
#pragma omp taskloop grainsize(1)
    for (int i = 0; i < tap_threads; i++)
        RAISE(arrived), AWAIT(PEEK(arrived) == tap_threads);
}

TEST_TEAMS(each_chunk_is_a_task_of_its_own)
{
    ON_ONE_THREAD_OF_A_TEAM
    for (int final = 0; final < 2; final++) {
#pragma omp taskloop grainsize(1) final(final)
        for (int i = 0; i < 3000; i++) {
            CHECK_EQ(omp_in_final(), final);
            CHECK_EQ(omp_get_max_threads(), tap_threads);
            omp_set_num_threads(100);
        }
        CHECK(!omp_in_final() && omp_get_max_threads() == tap_threads);
    }
}
