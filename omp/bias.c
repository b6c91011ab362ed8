/* When a chunk takes less time than moving the counter's cache line, a loop runs fastest on one
 * thread. So a member that finds this takes the counter for itself, as in biased locking, and
 * claims with plain loads and stores. The others watch it, and revoke the bias within microseconds
 * if it falls behind the pace that they had together. Chunks still start one at a time and in
 * order.
 *
 * The share's word is the next chunk, or else BIASED with the holder and the pace. The holder
 * returns the counter by a CAS of that word. A watcher first asks it to, by clearing its limit, and
 * if it does not answer:
 *
 *   holder, for each chunk          watcher
 *   1. store next = chunk + 1       1. CAS REVOKING into the word, and clear the limit
 *   2. load the limit               2. membarrier, which stands in for a fence after the holder's 1
 *   3. if that is too low, return   3. load next: the chunks below it are the holder's
 *      the counter, or else wait    4. store that in revoked_at, and then in the word
 *      for revoked_at
 *
 * Taking the bias (release) pairs with the watchers' loads of the word (acquire). */
#include "omp/bias.h"

#include "libfj/base/tuning.h"
#include "libfj/os/os.h"
#include "libfj/sync/backoff.h"
#include "libfj/sync/membarrier.h"
#include "omp/team.h"

/* The low half of a biased word takes the additions of members that had not seen the bias. */
#define BIASED ((uint64_t)1 << 63)
#define REVOKING ((uint64_t)1 << 62)
enum { HOLDER_SHIFT = 32, PACE_SHIFT = 40 };

enum {
    LEAST_CHUNKS = 16,      /* that are worth a timing or a bias */
    TIMED_CLAIMS = 32,      /* of one member */
    CREDIT = 1 << 16,       /* which makes the timings cost about a percent */
    WORTHWHILE = 1 << 12,   /* chunks that repay a revocation */
    MOST_FAILURES = 10,     /* each doubles the wait for the next attempt */
    BIASES_PER_TIMING = 8,  /* by the holder, since watchers miss loops that end between looks */
    PAUSES_PER_WATCHER = 64 /* between looks, each of which stalls the holder */
};

static unsigned holder_in(uint64_t word)
{
    return (uint8_t)(word >> HOLDER_SHIFT);
}

static uint64_t pace_in(uint64_t word)
{
    return (uint16_t)(word >> PACE_SHIFT);
}

static void start_seeking(struct fjomp_loop_site *site, uint64_t pace)
{
    site->pace = (uint16_t)FJ_MAX(pace, FJ_LEAST_LINE_NS);
    site->credit = CREDIT;
    site->biases = 0;
}

static void stop_seeking(struct fjomp_loop_state *state, bool failed)
{
    struct fjomp_loop_site *site = state->bias.site;
    site->failures = failed ? FJ_MIN(site->failures + 1, MOST_FAILURES) : 0;
    site->wait = (int32_t)(TIMED_CLAIMS * state->members << site->failures);
    site->pace = 0;
    state->bias.since = 0;
}

/* Returns the word that gives the member the chunks from NEXT on. */
static uint64_t prepare_bias(struct fjomp_member *member, uint64_t next)
{
    struct fjomp_bias *bias = &member->loop.bias;
    fj_store(&bias->next, next, relaxed);
    fj_store(&bias->limit, FJ_MIN(member->loop.chunks - 1, next + bias->site->credit), relaxed);
    fj_store(&bias->revoked_at, 0, relaxed);
    bias->first = next;
    bias->since = bias->site->biases++ % BIASES_PER_TIMING ? 0 : fj_os_now();
    fj_jitter();
    return BIASED | (uint64_t)bias->site->pace << PACE_SHIFT |
           (uint64_t)member->worker.index << HOLDER_SHIFT;
}

/* Returns the first chunk that is not the holder's. */
static uint64_t return_counter(struct fjomp_member *member, uint64_t next)
{
    struct fjomp_loop_state *state = &member->loop;
    uint64_t word = fj_load(&state->share->word, relaxed), revoked_at;
    while ((word & (BIASED | REVOKING)) == BIASED && holder_in(word) == member->worker.index)
        if (fj_cas(&state->share->word, &word, next, release, relaxed))
            return next;
    struct fj_backoff backoff = {0};
    while (!(revoked_at = fj_load(&state->bias.revoked_at, acquire)))
        fj_backoff_unsignalled(&backoff);
    return revoked_at - 1;
}

/* Returns whether the holder keeps the *CHUNK at which it met its limit. */
static bool end_bias(struct fjomp_member *member, uint64_t *chunk)
{
    struct fjomp_bias *bias = &member->loop.bias;
    struct fjomp_loop_site *site = bias->site;
    *chunk = fj_load(&bias->next, relaxed) - 1;
    bool keeps = *chunk < return_counter(member, *chunk + 1);
    uint64_t run = *chunk + 1 - bias->first;
    bool was_slow = fj_load(&bias->limit, relaxed) == 0 ||
                    (bias->since && fj_os_now() - bias->since > run * site->pace);
    site->credit -= (int32_t)run;
    if (was_slow || site->credit <= 0)
        stop_seeking(&member->loop, CREDIT - site->credit < WORTHWHILE);
    bias->since = 0;
    bias->is_held = false;
    return keeps;
}

static void revoke_bias(struct fjomp_share *share, uint64_t word, struct fjomp_bias *holder)
{
    if (!fj_cas(&share->word, &word, word | REVOKING, acquire, relaxed))
        return;
    fj_store(&holder->limit, 0, seq_cst);
    fj_jitter();
    if (!fj_membarrier())
        fj_await_store_buffers();
    uint64_t next = fj_load(&holder->next, seq_cst);
    fj_jitter();
    fj_store(&holder->revoked_at, next + 1, release);
    fj_jitter();
    fj_store(&share->word, next, release);
}

/* Until the bias in WORD has ended. Returns the new word. Only the pace depends on the clock. */
static uint64_t watch(struct fjomp_member *member, uint64_t word)
{
    struct fjomp_loop_state *state = &member->loop;
    struct fjomp_bias *holder = &fjomp_team_member(member->team, holder_in(word))->loop.bias;
    uint64_t kind = word >> HOLDER_SHIFT;
    uint64_t looked_at = 0, seen = 0;
    bool has_asked = false;
    struct fj_backoff backoff = {0};
    for (unsigned pauses = 1; word >> HOLDER_SHIFT == kind; pauses++) {
        if (word & REVOKING) {
            fj_backoff_unsignalled(&backoff);
        } else if (pauses % (PAUSES_PER_WATCHER * (state->members - 1)) != 0) {
            fj_os_relax();
        } else if (has_asked) {
            revoke_bias(state->share, word, holder);
        } else {
            uint64_t next = fj_load(&holder->next, relaxed), now = fj_os_now();
            has_asked = looked_at && (next - seen) * pace_in(word) <= now - looked_at;
            if (has_asked)
                fj_store(&holder->limit, 0, relaxed);
            seen = next;
            looked_at = now | 1;
        }
        word = fj_load(&state->share->word, acquire);
    }
    return word;
}

/* After watching a loop to its end: next time the member may come first. It takes a stricter pace,
 * so that a wrong one does not pass to and fro for ever. */
static void learn_from_holder(struct fjomp_loop_state *state, uint64_t pace)
{
    struct fjomp_loop_site *site = state->bias.site;
    site->wait -= (int32_t)FJ_MIN(state->chunks, (uint64_t)FJ_MAX(site->wait, 0));
    if (!site->pace && site->wait <= 0)
        start_seeking(site, pace - pace / 4);
}

/* At some of a member's claims from the shared counter: times the team's pace. */
static void review(struct fjomp_loop_state *state, uint64_t chunk)
{
    struct fjomp_bias *bias = &state->bias;
    struct fjomp_loop_site *site = bias->site;
    if (!bias->since) {
        site->wait = 0;
        if (chunk <= state->chunks - LEAST_CHUNKS) {
            site->wait = TIMED_CLAIMS;
            bias->first = chunk;
            bias->since = fj_os_now();
        }
        return;
    }
    uint64_t pace = (fj_os_now() - bias->since) / (FJ_MIN(chunk, state->chunks) - bias->first) + 1;
    if (pace > FJ_TINY_CHUNK_NS || !fj_membarrier_is_ready()) {
        if (pace <= FJ_TINY_CHUNK_NS && site->failures == MOST_FAILURES)
            fj_membarrier_register_in_background();
        stop_seeking(state, true);
        return;
    }
    start_seeking(site, pace);
    bias->since = 0;
}

uint64_t fjomp_bias_claim(struct fjomp_member *member)
{
    struct fjomp_loop_state *state = &member->loop;
    struct fjomp_bias *bias = &state->bias;
    struct fjomp_loop_site *site = bias->site;
    _Atomic uint64_t *word = &state->share->word;
    uint64_t chunk;
    for (;;) {
        if (FJ_UNLIKELY(bias->is_held) && end_bias(member, &chunk))
            return chunk;
        chunk = site->pace ? fj_load(word, acquire) : 0;
        if (site->pace && chunk <= state->chunks - LEAST_CHUNKS) {
            uint64_t biased = prepare_bias(member, chunk);
            bias->is_held = fj_cas(word, &chunk, biased, release, relaxed);
            if (fjomp_bias_take(bias, &chunk))
                return chunk;
            continue;
        }
        if (chunk < state->chunks)
            chunk = fj_add(word, 1, acquire);
        if (FJ_LIKELY(!(chunk & BIASED)))
            break;
        bias->since = 0;
        uint64_t pace = pace_in(chunk);
        while (chunk & BIASED)
            chunk = watch(member, chunk);
        if (chunk >= state->chunks) {
            learn_from_holder(state, pace);
            return chunk;
        }
        if (site->pace)
            stop_seeking(state, true);
    }
    if (!site->pace &&
        FJ_UNLIKELY(--site->wait <= 0 || (bias->since && chunk >= state->chunks - 1)))
        review(state, chunk);
    return chunk;
}

bool fjomp_bias_suits(uint64_t chunks)
{
    return chunks >= LEAST_CHUNKS && chunks < REVOKING;
}

uint64_t fjomp_bias_begin(struct fjomp_member *member, const void *key, bool first)
{
    struct fjomp_loop_state *state = &member->loop;
    struct fjomp_bias *bias = &state->bias;
    bias->since = 0;
    bias->site = &bias->sites[(fj_hash(key) >> 32) % FJ_LENGTH(bias->sites)];
    if (bias->site->key != key) {
        bias->site->key = key;
        bias->site->pace = 0;
    }
    bias->is_held = first && bias->site->pace;
    return bias->is_held ? prepare_bias(member, 0) : 0;
}
