/* The one engine behind every worksharing loop, and sections. It deals out iteration numbers from
 * 0, and turns them into values with wrapping arithmetic, which serves signed and unsigned loops.
 */
#ifndef FJOMP_LOOP_H
#define FJOMP_LOOP_H

#include "omp/bias.h"
#include "omp/combiner.h"

struct fjomp_reductions;

_Static_assert(sizeof(long) == sizeof(uint64_t), "libfj needs a 64-bit system");

/* As in omp_sched_t, where 0 is unused. */
enum fjomp_schedule { FJOMP_RUNTIME, FJOMP_STATIC, FJOMP_DYNAMIC, FJOMP_GUIDED, FJOMP_AUTO };

/* Where a member gets the number of its next chunk. */
enum fjomp_claims { FJOMP_BY_INDEX, FJOMP_COUNTED, FJOMP_BIASED, FJOMP_COMBINED, FJOMP_STOLEN };

struct fjomp_loop {
    uint64_t start, end, step;
    uint64_t count; /* of iterations */
    uint64_t chunk;
    unsigned char schedule;
    bool ordered;
    bool steals; /* if it is dynamic, its chunks may start in any order: see ranges.c */

    /* In a share's copy. */
    bool has_extras; /* the share holds memory */
    unsigned char claims;
    unsigned filler : 24; /* the member that came first */
};

static inline struct fjomp_loop fjomp_loop_unsigned(bool up, uint64_t start, uint64_t end,
                                                    uint64_t step)
{
    struct fjomp_loop loop = {.start = start, .end = end, .step = step};
    uint64_t distance = up ? end - start : start - end, stride = up ? step : -step;
    if (up ? start < end : start > end)
        loop.count = stride == 1 ? distance : (distance - 1) / stride + 1;
    return loop;
}

static inline struct fjomp_loop fjomp_loop_signed(long start, long end, long step)
{
    const uint64_t sign = (uint64_t)1 << 63;
    struct fjomp_loop loop = fjomp_loop_unsigned(step > 0, start ^ sign, end ^ sign, step);
    loop.start = start;
    loop.end = end;
    return loop;
}

/* The loop variable's value before iteration NUMBER, or the loop's bound after the last. */
static inline uint64_t fjomp_loop_value(const struct fjomp_loop *loop, uint64_t number)
{
    return number == loop->count ? loop->end : loop->start + number * loop->step;
}

/* What else a construct may need. */
struct fjomp_loop_extras {
    const void *site;                    /* identifies the construct, or NULL */
    struct fjomp_reductions *reductions; /* task reductions */
    void **memory;          /* holds a size, and gets that many zeroed bytes that the team shares */
    unsigned depth;         /* of a doacross nest */
    const uint64_t *counts; /* of each loop in it */
    bool is_sections;
};

/* A parallel construct that is also a loop. */
struct fjomp_combined_loop {
    void (*fn)(void *);
    struct fjomp_loop loop;
    bool is_sections;
};

/* A member's view of its current loop. */
struct fjomp_loop_state {
    struct fjomp_loop loop;
    struct fjomp_share *share;
    uint64_t from, to; /* its current iterations; stale while it holds a bias */
    uint64_t chunk;    /* their number */
    uint64_t chunks;   /* in the whole loop; if it is guided, no fewer */
    uint64_t stride;   /* how far the loop variable moves in a whole chunk */
    unsigned members;
    unsigned depth;  /* of a doacross nest, or 0 */
    unsigned victim; /* whose range it tries to steal first */
    bool has_duties; /* it must do more at the end of a chunk than take the next */
    bool owes_turn;  /* it has a chunk of an ordered loop */
    struct fjomp_turn *turns;
    struct fjomp_doacross *doacross;
    uint64_t seen_iteration, seen_progress; /* at its last doacross wait */
    struct fjomp_requester requester;
    FJ_OWN_LINE struct fjomp_bias bias;
};

struct fjomp_member;

void fjomp_loop_enter(struct fjomp_member *member, const struct fjomp_loop *loop,
                      const struct fjomp_loop_extras *extras);

/* Moves the member's `from` and `to` to its next iterations, or returns false. */
bool fjomp_loop_advance(struct fjomp_member *member);

/* Through this, an entry point's long or unsigned long long is read and written. */
typedef uint64_t __attribute__((may_alias)) fjomp_bound;

/* The same for the calling thread, giving the loop variable's values. */
bool fjomp_loop_next(fjomp_bound *from, fjomp_bound *to);

/* Starts a team whose members enter the loop and run its function. The caller only enters it. */
void fjomp_loop_start_team(const struct fjomp_combined_loop *combined, void *data, unsigned threads,
                           unsigned flags);

#endif
