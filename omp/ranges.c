/* Only for code that was tested against such a schedule, as clang's nonmonotonic loops are on
 * libomp: a member's chunks may go backwards, and a later chunk may start before an earlier one.
 *
 * A range is one word, with its end above its next chunk. The owner adds 1, and a thief lowers the
 * end by a CAS. Only the owner fills a range, when it is empty. No data passes through it.
 *
 * The last chunk is in no range, since its member must run no other after it. It goes to the first
 * member that finds nothing to steal. */
#include "omp/ranges.h"

#include "libfj/base/fail.h"
#include "libfj/base/split.h"
#include "omp/team.h"

#include <stdlib.h>

struct fjomp_chunk_range {
    FJ_OWN_LINE _Atomic uint64_t word;
};

static uint64_t range_of(uint64_t next, uint64_t end)
{
    return end << 32 | next;
}

void fjomp_ranges_fill(struct fjomp_member *member)
{
    const struct fjomp_loop_state *state = &member->loop;
    struct fjomp_share *share = state->share;
    if (share->range_count < state->members) {
        free(share->ranges);
        share->ranges = fj_allocate_lines(state->members * sizeof *share->ranges);
        share->range_count = state->members;
    }
    struct fj_split split = fj_split(state->chunks - 1, state->members);
    for (unsigned i = 0; i < state->members; i++)
        fj_store(&share->ranges[i].word,
                 range_of(fj_split_start(split, i), fj_split_start(split, i + 1)), relaxed);
}

/* Takes the upper half of the next range that has any chunk. */
static FJ_NOINLINE uint64_t steal(struct fjomp_member *member)
{
    struct fjomp_loop_state *state = &member->loop;
    for (unsigned tries = 0; tries < state->members; tries++) {
        _Atomic uint64_t *victim = &state->share->ranges[state->victim].word;
        uint64_t word = fj_load(victim, relaxed), next, end;
        while ((next = (uint32_t)word) < (end = word >> 32)) {
            uint64_t middle = next + (end - next) / 2;
            fj_jitter();
            if (fj_cas(victim, &word, range_of(next, middle), relaxed, relaxed)) {
                fj_store(&state->share->ranges[member->worker.index].word,
                         range_of(middle + 1, end), relaxed);
                return middle;
            }
        }
        state->victim = state->victim + 1 < state->members ? state->victim + 1 : 0;
    }
    _Atomic uint64_t *is_taken = &state->share->word;
    return fj_load(is_taken, relaxed) || fj_swap(is_taken, 1, relaxed) ? UINT64_MAX
                                                                       : state->chunks - 1;
}

uint64_t fjomp_ranges_claim(struct fjomp_member *member)
{
    uint64_t word = fj_add(&member->loop.share->ranges[member->worker.index].word, 1, relaxed);
    return FJ_LIKELY((uint32_t)word < word >> 32) ? (uint32_t)word : steal(member);
}
