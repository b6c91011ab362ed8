/* Chunks start in order, however fast the loop has been so far. */
#include "tests/harness/helpers.h"

enum { TINY = 150000 };

/* After many empty iterations, the next WIDTH wait for each other. */
__attribute__((noipa)) static void meet_at(int first, int width, int count)
{
    int arrived = 0, runs = 0;
#pragma omp parallel reduction(+ : runs)
    {
        int previous = -1;
#pragma omp for schedule(dynamic)
        for (int i = 0; i < count; i++) {
            if (i <= previous)
                CHECK(i > previous);
            previous = i;
            runs++;
            if (i >= first && i < first + width) {
                RAISE(arrived);
                AWAIT(PEEK(arrived) == width);
            }
        }
    }
    CHECK_EQ(runs, count);
}

TEST_TEAMS(iterations_may_wait_for_the_whole_team)
{
    int count = TINY / tap_threads;
    meet_at(0, tap_threads, count);
    meet_at(count / 2 + 1, tap_threads, count);
    meet_at(count - tap_threads, tap_threads, count);
}

TEST_TEAMS(a_short_loop_may_begin_to_wait_after_many_runs)
{
    for (int round = 0; round < 3; round++) {
        for (int run = 0; run < 400 / tap_threads; run++)
            meet_at(0, 0, 100);
        meet_at(round * 17, tap_threads, 100);
    }
}

TEST_TEAMS(an_iteration_may_wait_for_all_the_others)
{
    SKIP_IF(tap_threads == 1, "needs another thread");
    int count = TINY / tap_threads;
    char *done = calloc(count, 1);
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < count; i++) {
        for (int later = i + 1; i == count / 2 && later < count; later++)
            if (!PEEK(done[later]))
                AWAIT(PEEK(done[later]));
        __atomic_store_n(&done[i], done[i] + 1, __ATOMIC_RELEASE);
    }
    for (int i = 0; i < count; i++)
        CHECK_EQ(done[i], 1);
    free(done);
}

/* The pauses take the counter from its holder at every point of a claim. */
TEST_TEAMS(no_chunk_is_lost_or_repeated_when_some_are_slow)
{
    uint64_t got = 0, want = 0;
    int count = 4 * TINY / tap_threads;
#pragma omp parallel reduction(+ : got)
    for (int round = 0; round < 8; round++) {
#pragma omp for schedule(dynamic, 1 + round % 2) nowait
        for (int i = 0; i < count; i++) {
            got += mix(i + round);
            if (mix(i) % 8192 == 0)
                compute_for(1e-6 * (double)(mix(i + round) % 12));
        }
    }
    for (int round = 0; round < 8; round++)
        for (int i = 0; i < count; i++)
            want += mix(i + round);
    CHECK(got == want);
}

bool GOMP_loop_guided_start(long start, long end, long step, long chunk, long *from, long *to);
bool GOMP_loop_guided_next(long *from, long *to);
void GOMP_loop_end(void);

/* Whoever claims it, a guided chunk is an even share of what is left. */
TEST_TEAMS(guided_chunks_have_the_same_bounds_as_in_libgomp)
{
    SKIP_IF(tap_threads == 1, "a team of one gets a single chunk");
    static const long counts[] = {1, 63, 64, 65, 1000, 4097, 123457, 1L << 62};
    for (int i = 0; i < COUNT_OF(counts); i++)
        for (long least = 1; least <= 100; least = 9 * least + 1) {
            long count = counts[i], covered = 0;
#pragma omp parallel reduction(+ : covered)
            {
                long from, to;
                for (bool more = GOMP_loop_guided_start(0, count, 1, least, &from, &to); more;
                     more = GOMP_loop_guided_next(&from, &to)) {
                    long left = count - from, size = (left - 1) / tap_threads + 1;
                    size = size < least ? least : size;
                    CHECK_EQ(to - from, size < left ? size : left);
                    covered += to - from;
                }
                GOMP_loop_end();
            }
            CHECK_EQ(covered, count);
        }
}
