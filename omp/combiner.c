/* A counter serves one claim for each move of its cache line, however many threads there are. When
 * a large team needs more, one member stops running chunks and claims for the rest: flat combining
 * (Hendler, Incze, Shavit and Tzafrir). As in ffwd (Roghanchi, Eriksson and Basu), neighbours share
 * a line of requests and a line of answers, and the combiner moves many such lines at once. It
 * claims only for members that are waiting, so chunks still start in order, and it goes back to
 * work within microseconds when they stop asking.
 *
 * The share's word holds the combiner's term, or 0, and the bit FINISHED. An answer is a chunk and
 * a bit that flips each time. A request is a term and the value that this bit does not have yet.
 *
 *   member                                     combiner
 *   1. read the term, and store a request      1. take the team's role, and store the term
 *   2. wait for the bit, or another term       2. answer requests of this term, again and again
 *   3. if it was the term, look once more;     3. clear the term (release, pairing with the
 *      with no answer, claim for itself           member's 2), and give up the role
 *
 * Terms never repeat, so a request that was left unanswered stays so. A team has one combiner at a
 * time, so an answer has one writer. */
#include "omp/combiner.h"

#include "libfj/base/check.h"
#include "libfj/base/fail.h"
#include "libfj/base/tuning.h"
#include "libfj/os/locality.h"
#include "libfj/os/os.h"
#include "libfj/sync/backoff.h"
#include "omp/settings/settings.h"
#include "omp/team.h"

#include <stdlib.h>

enum { FINISHED = 1, TERM_SHIFT = 1 };
enum { SLOTS = 8, ALL_SLOTS = (1 << SLOTS) - 1, MOST_GROUPS = 128, CLAIMS_PER_TIMING = 4 };

/* Their answers fit in a processor's store buffer, and leave it while the next requests arrive. */
enum { GROUPS_AT_ONCE = 6 };

/* Neighbours queue for their line too, so a smaller team has smaller groups. */
enum { USUAL_GROUPS = 12 };

struct fjomp_request_group {
    FJ_OWN_LINE _Atomic uint64_t request[SLOTS];
    FJ_OWN_LINE _Atomic uint64_t answer[SLOTS];
};

struct fjomp_request_table {
    /* The cluster of each group's members, above a bit for each slot that is in use. */
    _Atomic uint32_t members[MOST_GROUPS];
    FJ_OWN_LINE _Atomic unsigned groups;
    _Atomic uint64_t clusters;                   /* a hashed bit for each that has had a member */
    FJ_OWN_LINE unsigned char bits[MOST_GROUPS]; /* the combiner's copy of the answers' bits */
    struct fjomp_request_group group[MOST_GROUPS];
};

void fjomp_combiner_destroy(struct fjomp_combiner *combiner)
{
    free(combiner->table);
}

/* A member keeps its slot until it finds itself in another cluster. Leaving a slot (release) pairs
 * with taking it, so the next member sees its last answer. */
static FJ_NOINLINE void move_slot(struct fjomp_request_table *table,
                                  struct fjomp_requester *requester, unsigned cluster,
                                  unsigned size)
{
    if (requester->group)
        fj_sub(&table->members[requester->group - table->group], 1U << requester->slot, release);
    requester->group = NULL;
    requester->cluster = cluster;
    uint64_t bit = 1ULL << (fj_hash((void *)(uintptr_t)cluster) >> 58);
    if (!(fj_load(&table->clusters, relaxed) & bit))
        atomic_fetch_or_explicit(&table->clusters, bit, memory_order_relaxed);
    unsigned full = (1U << FJ_MIN(size / USUAL_GROUPS + 1, SLOTS)) - 1;
    for (unsigned i = 0; i < MOST_GROUPS; i++) {
        uint32_t members = fj_load(&table->members[i], relaxed), used;
        while ((used = members & ALL_SLOTS) == 0 ||
               (members >> SLOTS == cluster && (used & full) != full)) {
            unsigned slot = (unsigned)__builtin_ctz(~used);
            if (!fj_cas(&table->members[i], &members, cluster << SLOTS | used | 1U << slot, acquire,
                        relaxed))
                continue;
            requester->group = &table->group[i];
            requester->slot = slot;
            requester->bit = fj_load(&table->group[i].answer[slot], relaxed) & 1;
            for (unsigned groups = fj_load(&table->groups, relaxed); groups <= i;)
                if (fj_cas(&table->groups, &groups, i + 1, relaxed, relaxed))
                    break;
            return;
        }
    }
}

struct service {
    _Atomic uint64_t *counter;
    uint64_t term;
    uint64_t next; /* where the combiner left the counter */
    uint64_t now;
    int64_t credit;   /* in nanoseconds */
    unsigned answers; /* in this round */
    bool was_overtaken;
};

/* Returns a bit for each slot that awaits an answer. */
static unsigned find_requests(const struct fjomp_request_group *group, uint64_t term, unsigned bits)
{
    unsigned slots = 0;
    for (unsigned slot = 0; slot < SLOTS; slot++)
        if (fj_load(&group->request[slot], acquire) == (term << 1 | (~bits >> slot & 1)))
            slots |= 1U << slot;
    return slots;
}

static void answer_requests(struct service *service, struct fjomp_request_table *table,
                            unsigned first, unsigned end)
{
    uint64_t waiting = 0;
    for (unsigned i = first; i < end; i++)
        __builtin_prefetch(table->group[i].request);
    for (unsigned i = end; i-- > first;)
        waiting = waiting << SLOTS | find_requests(&table->group[i], service->term, table->bits[i]);
    unsigned count = (unsigned)__builtin_popcountll(waiting);
    if (count == 0)
        return;
    uint64_t chunk = fj_add(service->counter, count, relaxed);
    service->was_overtaken |= chunk != service->next;
    service->next = chunk + count;
    service->answers += count;
    fj_jitter();
    for (unsigned i = first; waiting; i++, waiting >>= SLOTS) {
        unsigned bits = table->bits[i] ^= waiting & ALL_SLOTS;
        for (unsigned slots = waiting & ALL_SLOTS; slots; slots &= slots - 1) {
            unsigned slot = (unsigned)__builtin_ctz(slots);
            fj_store(&table->group[i].answer[slot], chunk++ << 1 | (bits >> slot & 1), relaxed);
        }
    }
}

uint64_t fjomp_combiner_begin(struct fjomp_member *member)
{
    struct fjomp_combiner *combiner = &member->team->shares.combiner;
    uint64_t term = fj_load(&combiner->term, relaxed);
    if (term % 2 || !fj_cas(&combiner->term, &term, term + 1, acquire, relaxed))
        return 0;
    if (!combiner->table)
        combiner->table = fj_allocate_lines(sizeof *combiner->table);
    return (term + 1) << TERM_SHIFT;
}

/* What the counter takes over a claim. Of N clusters, one claim in N follows a neighbour's. */
static int64_t time_per_claim(const struct fjomp_request_table *table)
{
    int clusters = __builtin_popcountll(fj_load(&table->clusters, relaxed));
    return clusters < 2 ? FJ_NEAR_LINE_NS
                        : FJ_FAR_LINE_NS - (FJ_FAR_LINE_NS - FJ_LEAST_LINE_NS) / clusters;
}

/* The combiner stays for as long as the counter would have taken over the same claims, but saves up
 * no more than for one claim from each member. */
static bool is_worth_staying(struct service *service, const struct fjomp_request_table *table,
                             unsigned members)
{
    int64_t each = time_per_claim(table);
    uint64_t now = fj_os_now();
    service->credit += service->answers * each - (int64_t)FJ_MAX(now - service->now, 1);
    service->credit = FJ_MIN(service->credit, members * each + FJ_COMBINER_GRACE_NS);
    /* Members that are still queueing for the counter have had no chance to ask. */
    if (service->was_overtaken)
        service->credit = FJ_MAX(service->credit, FJ_COMBINER_GRACE_NS);
    service->now = now;
    service->answers = 0;
    service->was_overtaken = false;
    return service->credit > 0;
}

void fjomp_combiner_serve(struct fjomp_member *member)
{
    struct fjomp_combiner *combiner = &member->team->shares.combiner;
    struct fjomp_request_table *table = combiner->table;
    struct fjomp_share *share = member->loop.share;
    uint64_t term = fj_load(&combiner->term, relaxed);
    struct service service = {&share->counter, term, .now = fj_os_now(),
                              .credit = FJ_COMBINER_GRACE_NS};
    /* The last chunk is its own, if everybody else has one. */
    do {
        unsigned groups = fj_load(&table->groups, relaxed);
        for (unsigned first = 0; first < groups; first += GROUPS_AT_ONCE)
            answer_requests(&service, table, first, FJ_MIN(first + GROUPS_AT_ONCE, groups));
    } while (!(fj_load(&share->word, relaxed) & FINISHED) &&
             service.next + 1 < member->loop.chunks &&
             is_worth_staying(&service, table, member->loop.members));
    fj_jitter();
    fj_sub(&share->word, term << TERM_SHIFT, release);
    fj_jitter();
    fj_store(&combiner->term, term + 1, release);
}

/* After a fork, the child has no combiner. */
static bool is_abandoned(const struct fjomp_team *team)
{
    return !team->settings->cancellation && fj_barrier_is_broken(&team->barrier);
}

static bool request(struct fjomp_member *member, uint64_t term, uint64_t *chunk)
{
    struct fjomp_requester *requester = &member->loop.requester;
    unsigned cluster = fj_locate().cluster;
    if (FJ_UNLIKELY(!requester->group || requester->cluster != cluster))
        move_slot(member->team->shares.combiner.table, requester, cluster, member->loop.members);
    if (!requester->group)
        return false;
    const _Atomic uint64_t *answer = &requester->group->answer[requester->slot];
    uint64_t wanted = !requester->bit, seen;
    fj_jitter();
    fj_store(&requester->group->request[requester->slot], term << 1 | wanted, release);
    for (struct fj_backoff backoff = {0};; fj_backoff_unsignalled(&backoff)) {
        bool is_over = fj_load(&member->loop.share->word, acquire) >> TERM_SHIFT != term ||
                       (backoff.yields && is_abandoned(member->team));
        fj_jitter();
        if (((seen = fj_load(answer, relaxed)) & 1) == wanted || is_over)
            break;
    }
    *chunk = seen >> 1;
    requester->bit = seen & 1;
    return requester->bit == wanted;
}

static uint64_t claim_directly(struct fjomp_loop_state *state)
{
    /* A queue for the first chunks will not last. */
    if (state->to == 0 || ++state->requester.claims % CLAIMS_PER_TIMING != 0)
        return fj_add(&state->share->counter, 1, relaxed);
    uint64_t before = fj_os_now(), chunk = fj_add(&state->share->counter, 1, relaxed);
    state->requester.met_queue = fj_os_now() - before > FJ_QUEUED_CLAIM_NS;
    return chunk;
}

uint64_t fjomp_combiner_claim(struct fjomp_member *member)
{
    struct fjomp_loop_state *state = &member->loop;
    uint64_t word = fj_load(&state->share->word, acquire), chunk;
    bool volunteers = state->requester.met_queue && word == 0;
    state->requester.met_queue = false;
    if (volunteers && (word = fjomp_combiner_begin(member)) != 0) {
        fj_add(&state->share->word, word, release);
        fjomp_combiner_serve(member);
    } else if (word != 0 && !(word & FINISHED) && request(member, word >> TERM_SHIFT, &chunk)) {
        return chunk;
    }
    return fj_load(&state->share->word, relaxed) & FINISHED ? UINT64_MAX : claim_directly(state);
}

void fjomp_combiner_finish(struct fjomp_member *member)
{
    fj_add(&member->loop.share->word, FINISHED, relaxed);
}
