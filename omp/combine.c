/* The order in which partial results are combined depends on the team's size alone, so a
 * floating-point sum has the same bits in every run.
 *
 * In a small team, the members update the originals in turn, under a lock. Each numbers the
 * constructs that it meets, and publishes the last that it has finished (seq_cst, pairing with the
 * next member's acquire). libomp holds nobody up there under nowait, so an earlier member may be
 * waiting for what a later one does next. After a stall, that one therefore goes out of turn, and
 * does not wait at that construct again.
 *
 * In a larger one, results go up a tree, and each member takes its children in order. A member that
 * has combined its subtree offers its data (seq_cst, pairing with its parent's acquire). The parent
 * combines that into its own and clears the offer (likewise), which leaves the tree ready for the
 * next construct. The data lies on the child's stack, so the child waits for that, or in the
 * barrier, which its parent reaches later. Where each level would
 * wait for a CPU, the root does every parent's part, in the same order. */
#include "omp/combine.h"

#include "libfj/base/check.h"
#include "libfj/base/sanitizer.h"
#include "libfj/base/tuning.h"
#include "libfj/sched/wait.h"
#include "omp/events.h"
#include "omp/settings/settings.h"
#include "omp/team.h"
#include "omp/thread_ids.h"

/* The tree takes more cache misses than turns do, until it has a second level. */
enum { RADIX = 4, SMALL_TEAM = RADIX };

/* With cancellation off, only a fork() breaks a barrier, and then the other members are gone. */
static bool offer_is(const void *subject, uint64_t present)
{
    const struct fjomp_member *owner = subject;
    return (fj_load(&owner->combining.offer, acquire) != NULL) == present ||
           fj_barrier_is_broken(&owner->team->barrier);
}

static bool has_finished(const void *subject, uint64_t number)
{
    const struct fjomp_member *owner = subject;
    return (int64_t)(fj_load(&owner->combining.finished, acquire) - number) >= 0 ||
           fj_barrier_is_broken(&owner->team->barrier);
}

/* MEMBER waits for something in OWNER's record. It runs tasks meanwhile: the member that it waits
 * for may be in a single construct, making them. */
FJ_INLINE void await(struct fjomp_member *member, bool (*done)(const void *, uint64_t),
                     struct fjomp_member *owner, uint64_t value, bool may_stall)
{
    if (!done(owner, value)) {
        struct fj_wait wait = {.done = done, .subject = owner, .value = value};
        wait.scope =
            member->reducing.league || fj_holds_lock(&member->worker) ? FJ_NO_TASK : FJ_ANY_TASK;
        wait.deadline = may_stall ? fj_os_now() + FJ_STALL_NS : 0;
        FJOMP_EVENT(wait_begin(FJOMP_COMBINING));
        fj_wait(&member->worker, &wait);
        FJOMP_EVENT(wait_end());
    }
    fj_sanitizer_acquire(&owner->combining);
}

/* Member 0 follows the last member's previous construct, if the region has had one. */
static void await_turn(struct fjomp_member *member, const struct fjomp_partial *partial)
{
    struct fjomp_reducing *reducing = &member->reducing;
    unsigned index = member->worker.index, size = fjomp_team_size(member->team);
    uint64_t region = member->worker.phase >> 32 << 32;
    bool is_first = reducing->number >> 32 << 32 != region;
    reducing->number = is_first ? region : reducing->number + 1;
    uint64_t construct = (uint64_t)1 << (fj_hash((void *)partial->combine) >> 58);
    bool may_stall = partial->nowait && !reducing->league;
    if ((index == 0 && is_first) || (may_stall && (reducing->stalled & construct)))
        return;
    struct fjomp_member *previous = fjomp_team_member(member->team, (index ? index : size) - 1);
    uint64_t number = reducing->number - (index == 0);
    await(member, has_finished, previous, number, may_stall);
    if (may_stall && !has_finished(previous, number))
        reducing->stalled |= construct;
}

static void pass_turn(struct fjomp_member *member)
{
    const struct fjomp_team *team = member->team;
    unsigned next = member->worker.index + 1 < fjomp_team_size(team) ? member->worker.index + 1 : 0;
    fj_sanitizer_release(&member->combining);
    fj_jitter();
    fj_store(&member->combining.finished, member->reducing.number, seq_cst);
    fj_wake_worker(&fjomp_team_member(team, next)->worker);
}

static void set_offer(struct fjomp_member *owner, void *data, struct fjomp_member *waiter)
{
    fj_sanitizer_release(&owner->combining);
    fj_jitter();
    fj_store(&owner->combining.offer, data, seq_cst);
    fj_wake_worker(&waiter->worker);
}

/* Combines into DATA the offers of the children of member INDEX, in order. With WHOLE, MEMBER first
 * does the same for each child, which has offered only its own results. */
static void take_children(struct fjomp_member *member, unsigned index, void *data,
                          const struct fjomp_partial *partial, bool whole)
{
    const struct fjomp_team *team = member->team;
    unsigned size = fjomp_team_size(team);
    for (unsigned span = 1; span < size && index % (span * RADIX) == 0; span *= RADIX) {
        for (unsigned i = index + span; i < FJ_MIN(index + span * RADIX, size); i += span) {
            struct fjomp_member *child = fjomp_team_member(team, i);
            await(member, offer_is, child, true, false);
            void *offer = fj_load(&child->combining.offer, relaxed);
            if (!offer)
                continue;
            if (whole)
                take_children(member, i, offer, partial, true);
            FJOMP_EVENT(reduction(true));
            partial->combine(data, offer);
            FJOMP_EVENT(reduction(false));
            set_offer(child, NULL, child);
        }
    }
}

/* Returns whether MEMBER is the root, which has everybody's results. */
static bool climb(struct fjomp_member *member, const struct fjomp_partial *partial)
{
    unsigned index = member->worker.index, span = RADIX;
    bool crowded = fj_arena_is_crowded(member->worker.arena);
    if (index == 0 || !crowded)
        take_children(member, index, partial->data, partial, crowded);
    if (index == 0)
        return true;
    while (index % span == 0)
        span *= RADIX;
    set_offer(member, partial->data,
              fjomp_team_member(member->team, crowded ? 0 : index - index % span));
    if (partial->nowait || member->reducing.league)
        await(member, offer_is, member, false, false);
    return false;
}

/* A team of a league takes part through the member that runs it. */
static struct fjomp_member *participant(struct fjomp_member *member)
{
    struct fjomp_member *outer = member->team->region.outer;
    return member->team->region.level == 0 && outer && outer->reducing.league ? outer : member;
}

static void finish(struct fjomp_member *member, bool nowait)
{
    if (nowait || fjomp_team_size(member->team) == 1)
        return;
    FJOMP_EVENT(next_barrier(FJOMP_RUNTIME_BARRIER));
    fjomp_barrier(member);
}

/* Whether another team could be reducing into the same variable. That is a data race, but one that
 * the stock runtimes' atomic updates hide. */
static bool may_have_rivals(const struct fjomp_team *team)
{
    return team->region.active_level > 1 ||
           (unsigned)fjomp_threads_with_ids() > team->arena.enrolled;
}

bool fjomp_combine(struct fjomp_member *member, const struct fjomp_partial *partial)
{
    struct fjomp_member *self = participant(member);
    const struct fjomp_team *team = self->team;
    if (fjomp_team_size(team) > 1) {
        /* A member that sees a cancellation never comes here, so then nobody may wait for it. */
        bool all_come =
            !team->settings->cancellation && self->reducing.league != FJOMP_LEAGUE_IN_TURNS;
        bool takes_turns =
            fjomp_team_size(team) <= SMALL_TEAM || !partial->combine || !partial->data;
        if (all_come && takes_turns) {
            await_turn(self, partial);
        } else if (all_come && !climb(self, partial)) {
            finish(member, partial->nowait);
            return false;
        }
        member->reducing.has_turn = all_come && takes_turns;
        if (!all_come || takes_turns || may_have_rivals(team)) {
            fj_lock_take(member->reducing.held = partial->originals);
            fj_sanitizer_acquire(partial->originals);
        }
    }
    FJOMP_EVENT(reduction(true));
    return true;
}

void fjomp_combine_end(struct fjomp_member *member, bool nowait)
{
    fj_lock *held = member->reducing.held;
    FJOMP_EVENT(reduction(false));
    if (held) {
        member->reducing.held = NULL;
        fj_sanitizer_release(held);
        fj_lock_release(held);
    }
    if (member->reducing.has_turn)
        pass_turn(participant(member));
    member->reducing.has_turn = false;
    finish(member, nowait);
}
