/* A team waits for its next region in the slot of the member that started it. An outermost team
 * stays there, and keeps every thread that it has had. A nested team keeps the threads that it is
 * not using only while nobody else needs them: before a thread is created, an idle one is taken
 * instead, or else ended. So nesting never leaves more threads than were once busy together.
 *
 * Whoever swaps a nested team out of its slot owns it, until it is put back.
 * That is all that a repeated region costs. Its size and its threads change only under the lock, so
 * anybody who holds that may take the threads beyond its size, even in mid-region.
 *
 * A search for idle threads takes time, and must not see two teams busy that were so only in turn.
 * So while `is_searched`, a team is taken only under the lock. The flag and the slots are seq_cst.
 */
#include "omp/team_pool.h"

#include "libfj/base/fail.h"
#include "libfj/os/mask.h"
#include "libfj/sched/arena.h"
#include "omp/settings/settings.h"
#include "omp/workers.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static struct pool {
    fj_lock lock;
    struct fjomp_team *nested;  /* those that have a slot, busy or idle */
    struct fjomp_team *empty;   /* those that have neither slot nor threads */
    struct fjomp_thread *spare; /* idle, in no team */
    FJ_OWN_LINE _Atomic bool is_searched;
} pool;

static void link_team(struct fjomp_team **list, struct fjomp_team *team)
{
    team->pooled.next = *list;
    team->pooled.link = list;
    if (*list)
        (*list)->pooled.link = &team->pooled.next;
    *list = team;
}

static void unlink_team(struct fjomp_team *team)
{
    *team->pooled.link = team->pooled.next;
    if (team->pooled.next)
        team->pooled.next->pooled.link = team->pooled.link;
}

static void shrink(struct fjomp_team *team, unsigned threads)
{
    while (team->primary.threads > threads) {
        struct fjomp_thread *thread =
            fjomp_thread_release(fjomp_team_member(team, --team->primary.threads));
        thread->next = pool.spare;
        pool.spare = thread;
    }
}

static void dissolve(struct fjomp_team *team)
{
    if (team->primary.is_nested)
        unlink_team(team);
    shrink(team, 1);
    link_team(&pool.empty, team);
}

static void empty_slot(struct fjomp_team_slot *slot)
{
    struct fjomp_team *team = fj_swap(&slot->team, NULL, acquire);
    if (team)
        dissolve(team);
}

static void dissolve_inner_teams(const struct fjomp_team *team)
{
    for (unsigned i = 0; i < team->arena.enrolled; i++)
        empty_slot(fjomp_team_member(team, i)->nested.slot);
}

static bool dissolve_an_idle_team(void)
{
    for (struct fjomp_team *team = pool.nested; team; team = team->pooled.next) {
        _Atomic(struct fjomp_team *) *slot = &team->pooled.slot->team;
        struct fjomp_team *idle = team;
        if (fj_load(slot, seq_cst) == team && fj_cas(slot, &idle, NULL, seq_cst, seq_cst)) {
            dissolve(team);
            return true;
        }
    }
    return false;
}

static bool shrink_a_team(void)
{
    for (struct fjomp_team *team = pool.nested; team; team = team->pooled.next) {
        if (team->primary.threads > team->size) {
            shrink(team, team->size);
            return true;
        }
    }
    return false;
}

static struct fjomp_thread *take_idle_thread(void)
{
    while (!pool.spare)
        if (!shrink_a_team() && !dissolve_an_idle_team())
            return NULL;
    struct fjomp_thread *thread = pool.spare;
    pool.spare = thread->next;
    return thread;
}

static struct fjomp_team *team_for(struct fjomp_team_slot *slot)
{
    if (!pool.empty)
        dissolve_an_idle_team();
    struct fjomp_team *team = pool.empty;
    if (team)
        unlink_team(team);
    else
        team = fjomp_team_new();
    dissolve_inner_teams(team); /* their threads inherited from those that it no longer has */
    team->pooled.slot = slot;
    team->primary.is_nested = !slot->is_outermost;
    team->primary.shown = (struct fjomp_shown){0};
    if (slot->is_outermost)
        fj_store(&slot->team, team, relaxed);
    else
        link_team(&pool.nested, team);
    return team;
}

static void add_thread(struct fjomp_team *team, struct fjomp_thread *thread)
{
    unsigned index = team->primary.threads++;
    if (index == team->arena.enrolled)
        fj_arena_enrol(&team->arena, &fjomp_member_new(team)->worker);
    fjomp_thread_assign(thread, fjomp_team_member(team, index));
}

/* A program may pin its outer threads by hand, and count on their teams' inheriting that. The mask
 * does not matter to a team that will be bound to places. */
static uint64_t mask_to_inherit(const struct fjomp_member *outer)
{
    if (outer->placement.place >= 0)
        return 0;
    struct fj_cpu_set *cpus = fj_mask_now();
    uint64_t hash = 1;
    for (FJ_EACH_CPU(cpu, cpus))
        hash = fj_hash((const void *)(uintptr_t)((hash ^ hash >> 32) + cpu));
    free(cpus);
    return hash | 1;
}

/* Returns the idle threads that it could not use. An outermost team needs new threads, since their
 * threadprivate variables must have their initial values. */
static struct fjomp_thread *borrow(struct fjomp_team *team, uint64_t mask)
{
    struct fjomp_thread *unfit = NULL, *thread;
    for (unsigned count = team->primary.threads;
         count < team->size && (thread = take_idle_thread()) != NULL; count++) {
        if (team->primary.is_nested && thread->mask == mask) {
            add_thread(team, thread);
        } else {
            thread->next = unfit;
            unfit = thread;
        }
    }
    return unfit;
}

/* Called and left with the lock held. Returns 0, or why the team has become smaller. */
static int grow(struct fjomp_team *team, uint64_t mask)
{
    fj_store(&pool.is_searched, true, seq_cst);
    struct fjomp_thread *unfit = borrow(team, mask), *created = NULL;
    fj_store(&pool.is_searched, false, seq_cst);
    unsigned missing = team->size - team->primary.threads;
    if (missing == 0)
        return 0;
    fj_lock_release(&pool.lock);
    fjomp_threads_end(unfit, false);
    int error = fjomp_threads_create(&created, missing, team->settings->stack_size);
    fj_lock_take(&pool.lock);
    for (; created; created = created->next) {
        created->mask = mask;
        add_thread(team, created);
    }
    team->size = team->primary.threads;
    return error;
}

static struct fjomp_team *take_from(struct fjomp_team_slot *slot)
{
    return slot->is_outermost ? fj_load(&slot->team, relaxed) : fj_swap(&slot->team, NULL, seq_cst);
}

struct fjomp_team *fjomp_pool_take_slowly(struct fjomp_member *outer, unsigned size,
                                          bool may_fall_short)
{
    struct fjomp_team_slot *slot = outer->nested.slot;
    /* A team that must shrink stays in its slot until then, or a search would miss its spare
     * threads. */
    bool may_repeat = slot->size == size && !fj_load(&pool.is_searched, seq_cst);
    struct fjomp_team *team = may_repeat && !slot->is_outermost ? take_from(slot) : NULL;
    if (team)
        return team;
    int saved = errno;
    fj_lock_take(&pool.lock);
    if (!(team = take_from(slot)))
        team = team_for(slot);
    team->size = size;
    int error = team->primary.threads < size ? grow(team, mask_to_inherit(outer)) : 0;
    slot->size = team->size;
    fj_lock_release(&pool.lock);
    if (error && !may_fall_short)
        fj_fatal("cannot create thread %u of %u: %s; lower OMP_NUM_THREADS or OMP_STACKSIZE, or "
                 "raise the limits on processes and memory",
                 team->size + 1, size, strerror(error));
    errno = saved;
    return team;
}

/* Teams of one nest as deeply as the program recurses, so they are freed in a loop. */
static void free_solo_teams(struct fjomp_member *member)
{
    for (struct fjomp_team *team = member->nested.solo, *inner; team; team = inner) {
        inner = fjomp_team_member(team, 0)->nested.solo;
        fjomp_team_free(team);
    }
    member->nested.solo = NULL;
}

void fjomp_pool_release(struct fjomp_member *member, bool joins)
{
    struct fjomp_team *doomed = NULL;
    fj_lock_take(&pool.lock);
    empty_slot(member->nested.slot);
    for (struct fjomp_team *team; (team = pool.empty) != NULL;) {
        unlink_team(team);
        link_team(&doomed, team);
        dissolve_inner_teams(team);
    }
    struct fjomp_thread *threads = pool.spare;
    pool.spare = NULL;
    fj_lock_release(&pool.lock);

    fjomp_threads_end(threads, joins);
    for (struct fjomp_team *team = doomed, *next; team; team = next) {
        next = team->pooled.next;
        fjomp_threads_await_leaving(team);
        for (unsigned i = 0; i < team->arena.enrolled; i++)
            free_solo_teams(fjomp_team_member(team, i));
        fjomp_team_free(team);
    }
    free_solo_teams(member);
}

void fjomp_pool_forget(void)
{
    pool = (struct pool){0};
}
