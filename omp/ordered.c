#include "omp/ordered.h"

#include "gomp_shim/abi.h"
#include "libfj/base/fail.h"

#include <stdarg.h>
#include <stdlib.h>

static void await_turn(struct fjomp_member *member)
{
    fjomp_share_await(member, &member->loop.share->turn, member->loop.from);
}

void GOMP_ordered_start(void)
{
    struct fjomp_member *member = fjomp_member();
    if (member->loop.owes_turn)
        await_turn(member);
    FJOMP_OBSERVE(ordered_begin());
}

/* The turn passes only at the end of a chunk. libgomp's does, so programs that enter several
 * ordered regions in one iteration work there. */
void GOMP_ordered_end(void)
{
    FJOMP_OBSERVE(ordered_end());
}

void fjomp_ordered_pass_turn(struct fjomp_member *member)
{
    await_turn(member);
    fjomp_share_announce(member, &member->loop.share->turn, member->loop.to);
    member->loop.owes_turn = false;
}

/* A lane is a run of outer iterations that one member does in order: all of its own in a static
 * loop, a chunk in a dynamic one, and a single one in a guided one. Its word of progress counts
 * through the whole nest, to the last iteration that the lane has posted. */
struct fjomp_doacross {
    _Atomic unsigned members_left;
    unsigned depth;
    size_t stride; /* between words of progress: 1 if each is written only once */
    _Atomic uint64_t *progress;
    uint64_t counts[];
};

struct fjomp_doacross *fjomp_doacross_new(const struct fjomp_loop *loop, unsigned members,
                                          unsigned depth, const uint64_t *counts)
{
    uint64_t run = loop->schedule == FJOMP_DYNAMIC ? loop->chunk : 1;
    uint64_t lanes = loop->schedule == FJOMP_STATIC ? members : loop->count / run + 1;
    size_t stride = loop->schedule != FJOMP_STATIC && depth == 1 && run == 1 ? 1 : 8;
    size_t header = fj_round_up(sizeof(struct fjomp_doacross) + depth * sizeof *counts, FJ_APART);
    struct fjomp_doacross *nest = fj_allocate_zeroed(lanes + header, stride * sizeof(uint64_t));
    atomic_init(&nest->members_left, members);
    nest->depth = depth;
    nest->stride = stride;
    nest->progress = (_Atomic uint64_t *)((char *)nest + header);
    for (unsigned i = 0; i < depth; i++)
        nest->counts[i] = counts[i];
    return nest;
}

void fjomp_doacross_leave(struct fjomp_member *member)
{
    struct fjomp_doacross *nest = member->loop.doacross;
    member->loop.doacross = NULL;
    if (fj_sub(&nest->members_left, 1, acq_rel) == 1) {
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
    uint64_t least = loop->count / members, larger = loop->count % members;
    return iteration < larger * (least + 1) ? iteration / (least + 1)
                                            : (iteration - larger) / least;
}

static void post(const uint64_t *iteration)
{
    struct fjomp_member *member = fjomp_member();
    struct fjomp_doacross *nest = member->loop.doacross;
    FJOMP_OBSERVE(source(iteration));
    if (!nest)
        return;
    uint64_t position = iteration[0];
    for (unsigned i = 1; i < nest->depth; i++)
        position = position * nest->counts[i] + iteration[i];
    uint64_t lane = member->loop.loop.schedule == FJOMP_STATIC ? member->worker.index
                                                               : lane_of(member, iteration[0]);
    fjomp_share_announce(member, &nest->progress[lane * nest->stride], position + 1);
}

static void wait_for(uint64_t first, va_list rest)
{
    struct fjomp_member *member = fjomp_member();
    struct fjomp_loop_state *state = &member->loop;
    struct fjomp_doacross *nest = state->doacross;
    if (!nest || first >= state->from)
        return; /* it has run that iteration itself */
    uint64_t position = first;
    for (unsigned i = 1; i < nest->depth; i++)
        position = position * nest->counts[i] + va_arg(rest, uint64_t);
    /* Each look takes the line from a lane that is still writing it, so remember what it showed. */
    if (state->seen_iteration == first && state->seen_progress > position)
        return;
    const _Atomic uint64_t *progress = &nest->progress[lane_of(member, first) * nest->stride];
    fjomp_share_await(member, progress, position + 1);
    state->seen_iteration = first;
    state->seen_progress = fj_load(progress, acquire);
}

void GOMP_doacross_post(long *iteration)
{
    post((const uint64_t *)iteration);
}

void GOMP_doacross_ull_post(fjomp_ull *iteration)
{
    post((const uint64_t *)iteration);
}

#define DEFINE_WAIT(name, type)           \
    void name(type first, ...)            \
    {                                     \
        va_list rest;                     \
        va_start(rest, first);            \
        wait_for(first, rest);            \
        va_end(rest);                     \
        va_start(rest, first);            \
        FJOMP_OBSERVE(sink(first, rest)); \
        va_end(rest);                     \
    }

DEFINE_WAIT(GOMP_doacross_wait, long)
DEFINE_WAIT(GOMP_doacross_ull_wait, fjomp_ull)
