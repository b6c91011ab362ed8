#include "omp/ordered.h"

#include "libfj/base/fail.h"
#include "libfj/base/split.h"
#include "libfj/sched/arena.h"
#include "omp/progress.h"

#include <stdlib.h>

/* A member passes the turn before it takes another chunk, so the chunks that await theirs are
 * consecutive, and no more than the members. Each has one of these to itself. */
struct fjomp_turn {
    FJ_OWN_LINE _Atomic uint64_t chunk;
    _Alignas(64) struct fjomp_sleepers sleepers;
};

void fjomp_turns_fill(struct fjomp_member *member)
{
    struct fjomp_share *share = member->loop.share;
    unsigned members = member->loop.members;
    if (share->turn_count < members) {
        free(share->turns);
        share->turns = fj_allocate_lines(members * sizeof *share->turns);
        share->turn_count = members;
    }
    for (unsigned i = 0; i < members; i++)
        fj_store(&share->turns[i].chunk, 0, relaxed);
}

static void await_turn(struct fjomp_member *member)
{
    const struct fjomp_loop_state *state = &member->loop;
    struct fjomp_turn *turn = &state->turns[state->chunk % state->members];
    if (fj_load(&turn->chunk, acquire) < state->chunk)
        fjomp_progress_await(member, &turn->sleepers, &turn->chunk, state->chunk);
}

void fjomp_ordered_begin(struct fjomp_member *member)
{
    FJOMP_EVENT(lock_request(FJOMP_ORDERED, NULL));
    if (member->loop.owes_turn)
        await_turn(member);
    FJOMP_EVENT(lock_acquired(FJOMP_ORDERED, NULL));
}

/* The turn passes only at the end of a chunk. libgomp's does, so programs that enter several
 * ordered regions in one iteration work there. */
void fjomp_ordered_end(FJ_UNUSED struct fjomp_member *member)
{
    FJOMP_EVENT(lock_release(FJOMP_ORDERED, NULL));
}

void fjomp_ordered_pass_turn(struct fjomp_member *member)
{
    struct fjomp_loop_state *state = &member->loop;
    if (!state->owes_turn)
        return;
    await_turn(member);
    struct fjomp_turn *turn = &state->turns[(state->chunk + 1) % state->members];
    fjomp_progress_store(&turn->sleepers, &turn->chunk, state->chunk + 1);
    state->owes_turn = false;
}

/* A lane is a run of outer iterations that one member does in order: all of its own in a static
 * loop, a chunk in a dynamic one, and a single one in a guided one. Its word of progress counts
 * through the whole nest, to the last iteration that the lane has posted. */
struct fjomp_doacross {
    _Atomic unsigned members_left;
    unsigned depth;
    uint64_t inner; /* positions in each iteration of the worksharing loop */
    size_t stride;  /* between words of progress: 1 if each is written only once */
    _Atomic uint64_t *progress;
    uint64_t mask; /* gives a lane's sleepers */
    struct fjomp_sleepers *sleepers;
    uint64_t counts[];
};

struct fjomp_doacross *fjomp_doacross_new(const struct fjomp_member *member, const uint64_t *counts)
{
    const struct fjomp_loop *loop = &member->loop.loop;
    unsigned members = member->loop.members, depth = member->loop.depth;
    size_t lists = (size_t)2 << (31 - __builtin_clz(members - 1));
    uint64_t run = loop->schedule == FJOMP_DYNAMIC ? loop->chunk : 1;
    uint64_t lanes = loop->schedule == FJOMP_STATIC ? members : loop->count / run + 1;
    size_t stride = loop->schedule != FJOMP_STATIC && depth == 1 && run == 1 ? 1 : 8;
    size_t sleepers_at = sizeof(struct fjomp_doacross) + depth * sizeof *counts;
    size_t header =
        fj_round_up(sleepers_at + lists * sizeof(struct fjomp_sleepers) + FJ_APART, FJ_APART);
    size_t each = stride * sizeof(uint64_t);
    struct fjomp_doacross *nest = fj_allocate_zeroed(lanes + header / each, each);
    nest->mask = lists - 1;
    nest->sleepers = (struct fjomp_sleepers *)((char *)nest + sleepers_at);
    /* A fence would stall each post until the lanes behind had given up its line. */
    bool unfenced = fj_membarrier_is_ready() && !fj_arena_is_crowded(&member->team->arena);
    for (size_t i = 0; i < lists; i++)
        atomic_init(&nest->sleepers[i].unfenced, unfenced);
    atomic_init(&nest->members_left, members);
    nest->depth = depth;
    nest->stride = stride;
    nest->progress = (_Atomic uint64_t *)((char *)nest + header);
    uint64_t outer = 1;
    nest->inner = 1;
    for (unsigned i = 0; i < depth; i++) {
        nest->counts[i] = counts[i];
        *(outer < loop->count ? &outer : &nest->inner) *= counts[i];
    }
    return nest;
}

void fjomp_doacross_leave(struct fjomp_member *member)
{
    struct fjomp_doacross *nest = member->loop.doacross;
    member->loop.doacross = NULL;
    if (nest && fj_sub(&nest->members_left, 1, acq_rel) == 1) {
        member->loop.share->doacross = NULL;
        free(nest);
    }
}

static uint64_t lane_of(const struct fjomp_member *member, uint64_t iteration)
{
    const struct fjomp_loop *loop = &member->loop.loop;
    unsigned members = fjomp_team_size(member->team);
    if (loop->schedule == FJOMP_GUIDED)
        return iteration;
    if (loop->chunk > 0) {
        uint64_t chunk = loop->chunk == 1 ? iteration : iteration / loop->chunk;
        return loop->schedule == FJOMP_STATIC ? chunk % members : chunk;
    }
    return fj_split_part_of(fj_split(loop->count, members), iteration);
}

static uint64_t position_of(const struct fjomp_doacross *nest, const uint64_t *iteration)
{
    uint64_t position = iteration[0];
    for (unsigned i = 1; i < nest->depth; i++)
        position = position * nest->counts[i] + iteration[i];
    return position;
}

/* The iteration of the worksharing loop, which may be several loops of the nest collapsed. */
static uint64_t outer_of(const struct fjomp_loop_state *state, const uint64_t *iteration)
{
    const struct fjomp_doacross *nest = state->doacross;
    return nest->counts[0] == state->loop.count ? iteration[0]
                                                : position_of(nest, iteration) / nest->inner;
}

void fjomp_doacross_post(struct fjomp_member *member, const uint64_t *iteration)
{
    struct fjomp_loop_state *state = &member->loop;
    struct fjomp_doacross *nest = state->doacross;
    FJOMP_EVENT(doacross_source(iteration));
    if (!nest)
        return;
    uint64_t lane = state->loop.schedule == FJOMP_STATIC
                        ? member->worker.index
                        : lane_of(member, outer_of(state, iteration));
    fjomp_progress_store(&nest->sleepers[lane & nest->mask], &nest->progress[lane * nest->stride],
                         position_of(nest, iteration) + 1);
}

static void await_iteration(struct fjomp_member *member, const uint64_t *iteration)
{
    struct fjomp_loop_state *state = &member->loop;
    struct fjomp_doacross *nest = state->doacross;
    uint64_t outer = outer_of(state, iteration), position = position_of(nest, iteration);
    if (outer >= state->from && outer < state->to)
        return; /* it has run that iteration itself */
    /* Each look takes the line from a lane that is still writing it, so remember what it showed. */
    if (state->seen_iteration == outer && state->seen_progress > position)
        return;
    uint64_t lane = lane_of(member, outer);
    if (state->loop.schedule == FJOMP_STATIC && lane == member->worker.index)
        return;
    const _Atomic uint64_t *progress = &nest->progress[lane * nest->stride];
    FJOMP_EVENT(wait_begin(FJOMP_DOACROSS));
    if (fj_load(progress, relaxed) <= position)
        fjomp_progress_await(member, &nest->sleepers[lane & nest->mask], progress, position + 1);
    FJOMP_EVENT(wait_end());
    state->seen_iteration = outer;
    state->seen_progress = fj_load(progress, acquire);
}

void fjomp_doacross_wait(struct fjomp_member *member, const uint64_t *iteration)
{
    if (member->loop.doacross)
        await_iteration(member, iteration);
    FJOMP_EVENT(doacross_sink(iteration));
}
