/* A chunk of a dynamic or guided loop is claimed only by a member that starts it at once, and only
 * after all earlier chunks, as in libgomp. Claiming several ahead would be faster. But iterations
 * may wait for later ones, and when every member is blocked on a chunk that another has set aside,
 * nobody is left to rescue it. So contention for the counter is met in two other ways: bias.c in
 * small teams, and combiner.c in large ones. */
#include "omp/loop.h"

#include "libfj/base/fail.h"
#include "libfj/base/split.h"
#include "libfj/sched/arena.h"
#include "omp/ordered.h"
#include "omp/parallel.h"
#include "omp/ranges.h"
#include "omp/reduction.h"
#include "omp/routines.h"
#include "omp/settings/settings.h"

#include <string.h>

/* Fewer members than this get their first chunks from the counter sooner than from a combiner. */
enum { CROWD = 32 };

static void resolve_schedule(const struct fjomp_member *member, struct fjomp_loop *loop)
{
    if (loop->schedule == FJOMP_RUNTIME) {
        const struct fjomp_icvs *icvs = fjomp_member_icvs(member);
        loop->schedule = (unsigned char)icvs->schedule; /* without the monotonic flag */
        if (loop->schedule == omp_sched_trapezoidal)
            loop->schedule = FJOMP_GUIDED;
        loop->chunk = (uint64_t)FJ_MAX(icvs->chunk, 0);
    }
    /* Listeners want the chunks of a dynamic loop even from a team of one. */
    bool shows_chunks = fjomp_listening() && loop->schedule == FJOMP_DYNAMIC;
    if (loop->schedule == FJOMP_AUTO || (fjomp_team_size(member->team) == 1 && !shows_chunks)) {
        loop->schedule = FJOMP_STATIC;
        loop->chunk = 0;
    }
    loop->chunk = FJ_MIN(loop->chunk, loop->count);
    if (loop->schedule != FJOMP_STATIC)
        loop->chunk = FJ_MAX(loop->chunk, 1);
}

static enum fjomp_claims choose_claims(const struct fjomp_member *member,
                                       const struct fjomp_loop_extras *extras)
{
    const struct fjomp_loop_state *state = &member->loop;
    const struct fjomp_team *team = member->team;
    bool is_plain = state->loop.schedule == FJOMP_DYNAMIC && !state->loop.ordered && !extras->depth;
    if (state->loop.schedule == FJOMP_STATIC)
        return FJOMP_BY_INDEX;
    if (is_plain && state->loop.steals && state->chunks >= state->members &&
        state->chunks <= FJOMP_MOST_STEALABLE_CHUNKS)
        return FJOMP_STOLEN;
    /* The other two have members wait for one that must be running. */
    if (fj_arena_is_crowded(&team->arena))
        return FJOMP_COUNTED;
    if (state->members >= FJOMP_LARGE_TEAM)
        return FJOMP_COMBINED;
    /* A member that leaves a cancelled loop would take the bias with it. */
    bool may_bias = is_plain && extras->site && !state->has_duties && !team->settings->cancellation;
    return may_bias && fjomp_bias_suits(state->chunks) ? FJOMP_BIASED : FJOMP_COUNTED;
}

/* Sets up the member's state from state->loop. */
static void adopt_loop(struct fjomp_member *member, const struct fjomp_loop_extras *extras)
{
    struct fjomp_loop_state *state = &member->loop;
    state->members = fjomp_team_size(member->team);
    uint64_t count = state->loop.count, chunk = state->loop.chunk;
    if (chunk == 0)
        state->chunks = FJ_MIN(count, state->members);
    else
        state->chunks = chunk == 1 ? count : (count - 1) / chunk + 1;
    state->stride = chunk * state->loop.step;
    state->from = state->to = state->seen_progress = 0;
    state->victim = member->worker.index;
    state->owes_turn = false;
    state->depth = extras->depth;
    state->has_duties = state->loop.ordered || extras->depth || fjomp_listening();
    state->chunk = state->loop.schedule == FJOMP_STATIC
                       ? member->worker.index - (uint64_t)state->members
                       : UINT64_MAX;
}

/* Returns whether the member is to be the combiner. */
static bool fill_share(struct fjomp_member *member, const struct fjomp_loop *loop,
                       const struct fjomp_loop_extras *extras)
{
    struct fjomp_loop_state *state = &member->loop;
    struct fjomp_share *share = state->share;
    state->loop = *loop;
    resolve_schedule(member, &state->loop);
    adopt_loop(member, extras);
    state->loop.has_extras = extras->memory || extras->depth;
    state->loop.claims = choose_claims(member, extras);
    state->loop.filler = member->worker.index;
    unsigned size = state->members;
    if (extras->reductions)
        share->reduction_copies = fjomp_reductions_allocate(extras->reductions, size);
    if (extras->memory)
        share->memory = fj_allocate_lines((uintptr_t)*extras->memory);
    if (loop->ordered && size > 1)
        fjomp_turns_fill(member);
    if (extras->depth && size > 1)
        share->doacross = fjomp_doacross_new(member, extras->counts);
    if (state->loop.claims == FJOMP_STOLEN)
        fjomp_ranges_fill(member);
    if (state->loop.claims == FJOMP_COMBINED)
        fj_store(&share->counter, 0, relaxed);
    /* Others are polling the share's first line by now, so it is written last, and all at once. */
    uint64_t word = 0;
    if (state->loop.claims == FJOMP_BIASED)
        word = fjomp_bias_begin(member, extras->site, true);
    else if (state->loop.claims == FJOMP_COMBINED && state->chunks > 0 && size >= CROWD)
        word = fjomp_combiner_begin(member); /* everybody is about to want a chunk */
    fjomp_share_publish(member, share, &state->loop, word);
    return state->loop.claims == FJOMP_COMBINED && word != 0;
}

static FJ_COLD void announce_loop(const struct fjomp_loop *loop,
                                  const struct fjomp_loop_extras *extras)
{
    enum fjomp_work kind = FJOMP_STATIC_WORK + (loop->schedule - FJOMP_STATIC);
    if (extras->is_sections)
        kind = loop->count ? FJOMP_SECTIONS_WORK : FJOMP_SCOPE_WORK;
    fjomp_on_work_begin(&(struct fjomp_new_work){kind, loop->count, loop->chunk, loop->ordered,
                                                 extras->depth, extras->counts});
}

void fjomp_loop_enter(struct fjomp_member *member, const struct fjomp_loop *loop,
                      const struct fjomp_loop_extras *extras)
{
    struct fjomp_loop_state *state = &member->loop;
    bool first, combines = false;
    struct fjomp_share *share = state->share = fjomp_share_enter(member, &first);
    /* As in libgomp, the first member's bounds and schedule hold for all. */
    if (first) {
        combines = fill_share(member, loop, extras);
    } else {
        state->loop = share->loop;
        adopt_loop(member, extras);
        if (state->loop.claims == FJOMP_BIASED)
            fjomp_bias_begin(member, extras->site, false);
    }
    state->turns = state->loop.ordered && state->members > 1 ? share->turns : NULL;
    state->doacross = extras->depth ? share->doacross : NULL;
    if (extras->memory)
        *extras->memory = share->memory;
    if (extras->reductions)
        fjomp_reductions_join_workshare(member, extras->reductions, share->reduction_copies, first);
    if (fjomp_listening())
        announce_loop(&state->loop, extras);
    if (combines)
        fjomp_combiner_serve(member);
}

FJ_INLINE uint64_t claim(struct fjomp_member *member)
{
    struct fjomp_loop_state *state = &member->loop;
    if (state->loop.claims == FJOMP_BY_INDEX)
        return state->chunk + state->members;
    if (state->loop.claims == FJOMP_STOLEN)
        return fjomp_ranges_claim(member);
    if (state->loop.claims == FJOMP_COMBINED)
        return fjomp_combiner_claim(member);
    if (state->loop.claims == FJOMP_BIASED)
        return fjomp_bias_claim(member);
    return fj_add(&state->share->word, 1, relaxed);
}

/* Each guided chunk is an even share of what is left, so a member finds its own by stepping over
 * the AHEAD chunks that follow its last one. Those of one size take one step. */
static FJ_NOINLINE bool find_guided(struct fjomp_loop_state *state, uint64_t ahead)
{
    uint64_t left = state->loop.count - state->to, members = state->members;
    while (left > 0) {
        uint64_t size = FJ_MAX((left - 1) / members + 1, state->loop.chunk), run = 1;
        if (size == state->loop.chunk)
            run = (left - 1) / size + 1;
        else if (size < members)
            run = (left - 1 - (size - 1) * members) / size + 1;
        if (ahead < run) {
            left -= ahead * size;
            state->from = state->loop.count - left;
            state->to = state->from + FJ_MIN(size, left);
            return true;
        }
        ahead -= run;
        left = size == state->loop.chunk ? 0 : left - run * size;
    }
    return false;
}

FJ_INLINE bool find_iterations(struct fjomp_loop_state *state, uint64_t chunk)
{
    if (chunk >= state->chunks)
        return false;
    if (state->loop.schedule == FJOMP_GUIDED)
        return find_guided(state, chunk - state->chunk - 1);
    if (state->loop.chunk > 0) {
        state->from = chunk * state->loop.chunk;
        state->to = chunk + 1 < state->chunks ? state->from + state->loop.chunk : state->loop.count;
    } else {
        struct fj_split split = fj_split(state->loop.count, state->members);
        state->from = fj_split_start(split, chunk);
        state->to = fj_split_start(split, chunk + 1);
    }
    return true;
}

/* After fjomp_bias_take has failed. Whoever has run the last iteration runs no other, so that its
 * private variables stay the last. */
FJ_INLINE bool advance(struct fjomp_member *member)
{
    struct fjomp_loop_state *state = &member->loop;
    if (state->to == state->loop.count)
        return false;
    uint64_t chunk = claim(member);
    if (!find_iterations(state, chunk))
        return false;
    state->chunk = chunk;
    if (state->to == state->loop.count && state->loop.claims == FJOMP_COMBINED)
        fjomp_combiner_finish(member);
    return true;
}

static FJ_NOINLINE bool advance_with_duties(struct fjomp_member *member)
{
    struct fjomp_loop_state *state = &member->loop;
    fjomp_ordered_pass_turn(member);
    bool more = advance(member);
    FJOMP_EVENT(chunk(state->from, more ? state->to - state->from : 0));
    state->owes_turn = more && state->turns;
    if (!more && state->doacross)
        fjomp_doacross_leave(member);
    return more;
}

bool fjomp_loop_advance(struct fjomp_member *member)
{
    uint64_t chunk;
    if (fjomp_bias_take(&member->loop.bias, &chunk))
        return find_iterations(&member->loop, chunk);
    return FJ_UNLIKELY(member->loop.has_duties) ? advance_with_duties(member) : advance(member);
}

static FJ_NOINLINE bool next_unbiased(fjomp_bound *from, fjomp_bound *to,
                                      struct fjomp_member *member)
{
    const struct fjomp_loop_state *state = &member->loop;
    if (!(FJ_UNLIKELY(state->has_duties) ? advance_with_duties(member) : advance(member)))
        return false;
    uint64_t first = state->loop.start + state->from * state->loop.step;
    *to = fjomp_loop_value(&state->loop, state->to);
    *from = first;
    return true;
}

bool fjomp_loop_next(fjomp_bound *from, fjomp_bound *to)
{
    struct fjomp_member *member = fjomp_member_if_any();
    struct fjomp_loop_state *state = &member->loop;
    uint64_t chunk, stride = state->stride;
    if (!fjomp_bias_take(&state->bias, &chunk))
        return next_unbiased(from, to, member);
    uint64_t first = state->loop.start + chunk * stride;
    *from = first;
    *to = first + stride;
    return true;
}

static void enter_combined(struct fjomp_member *member)
{
    const struct fjomp_combined_loop *combined = &member->team->combined;
    struct fjomp_loop_extras extras = {.site = combined->is_sections ? NULL : combined->fn,
                                       .is_sections = combined->is_sections};
    fjomp_loop_enter(member, &combined->loop, &extras);
}

static void run_combined(void *data)
{
    struct fjomp_member *member = fjomp_member();
    enter_combined(member);
    FJOMP_BODY();
    member->team->combined.fn(data);
}

static bool is_same(const struct fjomp_combined_loop *a, const struct fjomp_combined_loop *b)
{
    return a->fn == b->fn && a->loop.schedule == b->loop.schedule &&
           memcmp(&a->loop, &b->loop, offsetof(struct fjomp_loop, schedule)) == 0;
}

void fjomp_loop_start_team(const struct fjomp_combined_loop *combined, void *data, unsigned threads,
                           unsigned flags)
{
    unsigned useful = combined->is_sections ? (unsigned)combined->loop.count : 0;
    struct fjomp_team *team = fjomp_parallel_form(threads, useful);
    if (!is_same(combined, &team->combined))
        team->combined = *combined;
    FJOMP_EVENT(next_construct(combined->fn));
    fjomp_parallel_start(team, run_combined, data, flags, NULL);
    enter_combined(fjomp_team_member(team, 0));
}
