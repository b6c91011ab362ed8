/* Partial results go up a tree whose shape depends on the team's size alone, and each member takes
 * its children in order. So a floating-point sum has the same bits in every run.
 *
 * A member that has combined its subtree offers its data (seq_cst, pairing with its parent's
 * acquire). The parent combines that into its own and clears the offer (seq_cst, pairing with the
 * child's acquire), which leaves the tree ready for the next construct. The data lies on the
 * child's stack, so the child waits for that, or in the barrier, which its parent reaches later. */
#include "omp/combine.h"

#include "libfj/base/check.h"
#include "libfj/base/sanitizer.h"
#include "libfj/sched/wait.h"
#include "omp/events.h"
#include "omp/settings/settings.h"
#include "omp/team.h"

enum { RADIX = 4 };

/* With cancellation off, only a fork() breaks a barrier, and then the other members are gone. */
static bool offer_is(const void *subject, uint64_t present)
{
    const struct fjomp_member *member = subject;
    return (fj_load(&member->combining.offer, acquire) != NULL) == present ||
           fj_barrier_is_broken(&member->team->barrier);
}

/* MEMBER waits until OWNER's offer is PRESENT or not. It runs tasks meanwhile: the member that it
 * waits for may be in a single construct, making them. */
static void await(struct fjomp_member *member, struct fjomp_member *owner, bool present)
{
    if (!offer_is(owner, present)) {
        struct fj_wait wait = {.done = offer_is, .subject = owner, .value = present};
        wait.scope = member->combining.league ? FJ_NO_TASK : FJ_ANY_TASK;
        FJOMP_EVENT(wait_begin(FJOMP_COMBINING));
        fj_wait(&member->worker, &wait);
        FJOMP_EVENT(wait_end());
    }
    fj_sanitizer_acquire(&owner->combining);
}

static void set_offer(struct fjomp_member *owner, void *data, struct fjomp_member *waiter)
{
    fj_sanitizer_release(&owner->combining);
    fj_jitter();
    fj_store(&owner->combining.offer, data, seq_cst);
    fj_wake_worker(&waiter->worker);
}

static void take_from(struct fjomp_member *member, struct fjomp_member *child,
                      const struct fjomp_partial *partial)
{
    await(member, child, true);
    void *data = fj_load(&child->combining.offer, relaxed);
    if (!data)
        return;
    FJOMP_EVENT(reduction(true));
    partial->combine(partial->data, data);
    FJOMP_EVENT(reduction(false));
    set_offer(child, NULL, child);
}

/* Returns whether MEMBER is the root, which has everybody's results. */
static bool climb(struct fjomp_member *member, const struct fjomp_partial *partial)
{
    const struct fjomp_team *team = member->team;
    unsigned index = member->worker.index, size = fjomp_team_size(team);
    for (unsigned span = 1; span < size; span *= RADIX) {
        unsigned parent = index & ~(span * RADIX - 1);
        if (parent != index) {
            set_offer(member, partial->data, fjomp_team_member(team, parent));
            if (partial->nowait || member->combining.league)
                await(member, member, false);
            return false;
        }
        for (unsigned child = index + span; child < FJ_MIN(index + span * RADIX, size);
             child += span)
            take_from(member, fjomp_team_member(team, child), partial);
    }
    return true;
}

/* A team of a league takes part through the member that runs it. */
static struct fjomp_member *participant(struct fjomp_member *member)
{
    struct fjomp_member *outer = member->team->region.outer;
    return member->team->region.level == 0 && outer && outer->combining.league ? outer : member;
}

static void finish(struct fjomp_member *member, bool nowait)
{
    if (nowait || fjomp_team_size(member->team) == 1)
        return;
    FJOMP_EVENT(next_barrier(FJOMP_RUNTIME_BARRIER));
    fjomp_barrier(member);
}

bool fjomp_combine(struct fjomp_member *member, const struct fjomp_partial *partial)
{
    struct fjomp_member *climber = participant(member);
    if (fjomp_team_size(climber->team) > 1) {
        /* A member that sees a cancellation never comes here, so then nobody may wait for it. */
        bool all_come = !member->team->settings->cancellation &&
                        climber->combining.league != FJOMP_LEAGUE_IN_TURNS;
        if (all_come && partial->combine && partial->data && !climb(climber, partial)) {
            finish(member, partial->nowait);
            return false;
        }
        /* Even the root locks: nested teams may be reducing into the same variable. */
        fj_lock_take(member->combining.held = partial->originals);
        fj_sanitizer_acquire(partial->originals);
    }
    FJOMP_EVENT(reduction(true));
    return true;
}

void fjomp_combine_end(struct fjomp_member *member, bool nowait)
{
    fj_lock *held = member->combining.held;
    FJOMP_EVENT(reduction(false));
    if (held) {
        member->combining.held = NULL;
        fj_sanitizer_release(held);
        fj_lock_release(held);
    }
    finish(member, nowait);
}
