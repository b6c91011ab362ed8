#include "omp/loop.h"

#include "libfj/base/fail.h"
#include "libfj/base/split.h"
#include "omp/batch.h"
#include "omp/ordered.h"
#include "omp/parallel.h"
#include "omp/reduction.h"

#include <string.h>

static void resolve_schedule(const struct fjomp_member *member, struct fjomp_loop *loop)
{
    if (loop->schedule == FJOMP_RUNTIME) {
        const struct fjomp_icvs *icvs = fjomp_member_icvs(member);
        loop->schedule = (unsigned char)icvs->schedule; /* without the monotonic flag */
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

static void fill_share(struct fjomp_member *member, struct fjomp_share *share,
                       const struct fjomp_loop *loop, const struct fjomp_loop_extras *extras)
{
    unsigned size = fjomp_team_size(member->team);
    share->loop = *loop;
    resolve_schedule(member, &share->loop);
    share->loop.has_extras = extras->memory || extras->depth;
    if (loop->ordered)
        fj_store(&share->turn, 0, relaxed);
    if (extras->reductions)
        share->reduction_copies = fjomp_reductions_allocate(extras->reductions, size);
    if (extras->memory)
        share->memory = fj_allocate_lines((uintptr_t)*extras->memory);
    if (extras->depth && size > 1)
        share->doacross = fjomp_doacross_new(&share->loop, size, extras->depth, extras->counts);
    fjomp_share_publish(share);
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
    bool first;
    struct fjomp_share *share = state->share = fjomp_share_enter(member, &first);
    /* As in libgomp, the first member's bounds and schedule hold for all. */
    if (first)
        fill_share(member, share, loop, extras);
    state->loop = share->loop;
    uint64_t count = state->loop.count, chunk = state->loop.chunk;
    if (chunk == 0)
        state->chunks = FJ_MIN(count, fjomp_team_size(member->team));
    else
        state->chunks = chunk == 1 ? count : (count - 1) / chunk + 1;
    state->members = fjomp_team_size(member->team);
    state->next_chunk = member->worker.index;
    state->from = state->to = state->seen_progress = 0;
    state->owes_turn = false;
    state->depth = extras->depth;
    state->doacross = extras->depth ? share->doacross : NULL;
    if (extras->memory)
        *extras->memory = share->memory;
    if (extras->reductions)
        fjomp_reductions_join_workshare(member, extras->reductions, share->reduction_copies, first);
    bool in_order = loop->ordered || extras->depth;
    state->has_duties = in_order || fjomp_listening();
    fjomp_batch_begin(
        member, state->has_duties || state->loop.schedule != FJOMP_DYNAMIC ? NULL : extras->site);
    if (fjomp_listening())
        announce_loop(&state->loop, extras);
}

static void take_chunks(struct fjomp_loop_state *state, uint64_t first, uint64_t count)
{
    state->from = first * state->loop.chunk;
    state->to =
        state->chunks - first > count ? state->from + count * state->loop.chunk : state->loop.count;
}

static bool advance_static(struct fjomp_loop_state *state)
{
    uint64_t chunk = state->next_chunk, size = state->members;
    if (chunk >= state->chunks)
        return false;
    state->next_chunk += size;
    if (state->loop.chunk > 0) {
        take_chunks(state, chunk, 1);
    } else {
        struct fj_split split = fj_split(state->loop.count, size);
        state->from = fj_split_start(split, chunk);
        state->to = fj_split_start(split, chunk + 1);
    }
    return true;
}

static bool advance_dynamic(struct fjomp_member *member, struct fjomp_loop_state *state)
{
    uint64_t count = fjomp_batch_size(member);
    uint64_t first = fj_add(&state->share->next, count, relaxed);
    if (first >= state->chunks)
        return false;
    take_chunks(state, first, count);
    state->batching.chunks += count;
    return true;
}

static bool advance_guided(struct fjomp_loop_state *state)
{
    uint64_t from = fj_load(&state->share->next, relaxed), to;
    do {
        uint64_t left = state->loop.count - from;
        if (left == 0)
            return false;
        to = from + FJ_MIN(left, FJ_MAX((left - 1) / state->members + 1, state->loop.chunk));
    } while (!fj_cas(&state->share->next, &from, to, relaxed, relaxed));
    state->from = from;
    state->to = to;
    return true;
}

FJ_INLINE bool advance(struct fjomp_member *member)
{
    struct fjomp_loop_state *state = &member->loop;
    if (state->loop.schedule == FJOMP_STATIC)
        return advance_static(state);
    if (state->to < state->loop.count &&
        (state->loop.schedule == FJOMP_DYNAMIC ? advance_dynamic(member, state)
                                               : advance_guided(state)))
        return true;
    if (state->batching.site)
        fjomp_batch_review(member);
    return false;
}

static FJ_NOINLINE bool advance_with_duties(struct fjomp_member *member)
{
    struct fjomp_loop_state *state = &member->loop;
    if (state->owes_turn)
        fjomp_ordered_pass_turn(member);
    bool more = advance(member);
    FJOMP_EVENT(chunk(state->from, more ? state->to - state->from : 0));
    state->owes_turn = more && state->loop.ordered;
    if (!more && state->doacross)
        fjomp_doacross_leave(member);
    return more;
}

bool fjomp_loop_advance(struct fjomp_member *member)
{
    return FJ_UNLIKELY(member->loop.has_duties) ? advance_with_duties(member) : advance(member);
}

__attribute__((flatten)) bool fjomp_loop_next(fjomp_bound *from, fjomp_bound *to)
{
    struct fjomp_member *member = fjomp_member_if_any();
    const struct fjomp_loop_state *state = &member->loop;
    if (!fjomp_loop_advance(member))
        return false;
    uint64_t first = state->loop.start + state->from * state->loop.step;
    *to = fjomp_loop_value(&state->loop, state->to);
    *from = first;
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
