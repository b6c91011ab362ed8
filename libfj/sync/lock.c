/* Anybody may take a free lock, so one whose waiters have lost their CPUs stays in use. A waiter
 * polls a few times, then polls in its turn (cohort.c), and at last parks: it joins a list in a
 * table that is hashed by address, as in WebKit's ParkingLot.
 *
 *   waiter, holding the list's lock               releaser
 *   1. CAS the word to LOCKED_WITH_WAITERS        1. CAS the word from LOCKED, and if that fails,
 *   2. join the list                              2. holding the list's lock, remove the oldest
 * waiter
 *   3. (unlocked) wait for an answer              3. store UNLOCKED, and answer RETRY
 *
 * The first steps change the same word, so the waiter finds the lock free or the releaser finds the
 * waiter. The releaser's step 3 erases the mark. If others are still listed, the answered waiter
 * restores it when it takes the lock or parks again, so releases wake one thread at a time.
 *
 * A waiter that parks again keeps its place. When it has been losing for FJ_LOCK_STARVING_NS, the
 * releaser leaves the word locked and answers GRANTED. Each waiter starts to lose only at the front
 * of the list, so however many there are, such slow hand-overs stay rare.
 *
 * While its list is empty, a release can be a plain store, which saves a third of a lock's cost.
 * The first waiter sets the list's fj_lock_is_fenced and calls membarrier before its step 1. A
 * release that had read the old value has then made its store, or else reads the flag again after
 * it, and makes up for the mark that it may have erased by answering a waiter.
 *
 * Taking the word (acquire) pairs with releasing it, and so does reading GRANTED with writing it.
 */
#include "libfj/sync/lock.h"

#include "libfj/base/atfork.h"
#include "libfj/base/check.h"
#include "libfj/base/tuning.h"
#include "libfj/os/os.h"
#include "libfj/sync/backoff.h"
#include "libfj/sync/cohort.h"

#include <string.h>

/* The pauses between polls double from the first to the longest. */
struct gaps {
    unsigned first, longest, polls;
};

static const struct gaps PROMPT = {4, 32, 4}, RARE = {32, 128, 3};

enum {
    PARKING_GAP = 512,
    LIST_POLLS = 4096,
    MOST_LOSSES = 256 /* in case the clock stands still */
};

enum answer { AWAKE, ASLEEP, RETRY, RETRY_AND_MARK, GRANTED };

/* On its thread's stack, so it is gone as soon as it has an answer. */
struct waiter {
    _Atomic uint32_t answer;
    bool is_starving;
    const fj_lock *lock;
    uint64_t number; /* rises along the list; 0 until it first parks */
    struct waiter *next;
};

static struct list {
    FJ_OWN_LINE _Atomic uint32_t lock;
    uint64_t numbers;
    struct waiter *first, *last;
} lists[1 << FJ_LOCK_LIST_BITS];

FJ_OWN_LINE _Atomic bool fj_lock_is_fenced[1 << FJ_LOCK_LIST_BITS];

/* The waiters are threads that a child does not have. */
static void empty_lists(void)
{
    for (size_t i = 0; i < FJ_LENGTH(lists); i++)
        if (lists[i].numbers || fj_load(&lists[i].lock, relaxed))
            memset(&lists[i], 0, sizeof lists[i]);
}

/* Early, since other handlers release locks. */
__attribute__((constructor(101))) static void watch_forks(void)
{
    static struct fj_fork_handler handler = {.child = empty_lists};
    fj_on_fork(&handler);
}

static bool try_as(fj_lock *lock, uint32_t state)
{
    uint32_t unlocked = FJ_UNLOCKED;
    return fj_cas(lock, &unlocked, state, acquire, relaxed);
}

/* Returns false after the last poll, or when it is time to sleep. */
static bool poll(fj_lock *lock, uint32_t state, struct gaps gaps, struct fj_backoff *backoff)
{
    for (unsigned gap = gaps.first; gaps.polls-- > 0; gap = FJ_MIN(2 * gap, gaps.longest)) {
        for (unsigned step = 0; step < gap; step++)
            if (!fj_backoff_step(backoff))
                return false;
        if (fj_load(lock, relaxed) == FJ_UNLOCKED && try_as(lock, state))
            return true;
    }
    return false;
}

/* The three-state lock of Drepper's "Futexes Are Tricky". The pauses between attempts double up to
 * LONGEST_GAP, so that a crowd of waiters gives way to a releaser. */
static struct list *lock_list_of(const fj_lock *lock, unsigned longest_gap)
{
    struct list *list = &lists[fj_lock_hash(lock)];
    struct fj_backoff backoff = {0};
    if (fj_lock_try(&list->lock) ||
        poll(&list->lock, FJ_LOCKED, (struct gaps){1, longest_gap, LIST_POLLS}, &backoff))
        return list;
    while (fj_swap(&list->lock, FJ_LOCKED_WITH_WAITERS, acquire) != FJ_UNLOCKED)
        fj_os_sleep(&list->lock, FJ_LOCKED_WITH_WAITERS, FJ_FOREVER);
    return list;
}

static void unlock_list(struct list *list)
{
    if (fj_swap(&list->lock, FJ_UNLOCKED, release) == FJ_LOCKED_WITH_WAITERS)
        fj_os_wake(&list->lock, 1);
}

static void insert(struct list *list, struct waiter *waiter)
{
    struct waiter **link = &list->first;
    if (!waiter->number) {
        waiter->number = ++list->numbers;
        link = list->first ? &list->last->next : link;
    }
    while (*link && (*link)->number < waiter->number)
        link = &(*link)->next;
    waiter->next = *link;
    *link = waiter;
    if (!waiter->next)
        list->last = waiter;
}

/* Returns LOCK's oldest waiter, or NULL, and whether there are *MORE. */
static struct waiter *remove_oldest(struct list *list, const fj_lock *lock, bool *more)
{
    struct waiter *before = NULL, *oldest = list->first;
    for (; oldest && oldest->lock != lock; oldest = oldest->next)
        before = oldest;
    if (!oldest)
        return NULL;
    *(before ? &before->next : &list->first) = oldest->next;
    if (!oldest->next)
        list->last = before;
    for (const struct waiter *other = oldest->next; other && !*more; other = other->next)
        *more = other->lock == lock;
    return oldest;
}

static void begin_fencing(const struct list *list)
{
    if (fj_load(&fj_lock_is_fenced[list - lists], relaxed))
        return;
    fj_store(&fj_lock_is_fenced[list - lists], true, seq_cst);
    if (fj_load(&fj_membarrier_was_ready, seq_cst) && !fj_membarrier())
        fj_await_store_buffers();
}

/* Rarely, since the next waiter then interrupts every thread. */
static void consider_unfencing(const struct list *list)
{
    static _Atomic uint64_t last;
    if (list->first || !fj_membarrier_is_ready())
        return;
    uint64_t now = fj_os_now();
    if (now - fj_load(&last, relaxed) > FJ_LOCK_UNFENCING_NS) {
        fj_store(&last, now, relaxed);
        fj_store(&fj_lock_is_fenced[list - lists], false, relaxed);
    }
}

/* Returns false if the lock is free. */
static bool park(fj_lock *lock, struct waiter *waiter)
{
    struct list *list = lock_list_of(lock, PARKING_GAP);
    begin_fencing(list);
    uint32_t seen = FJ_LOCKED;
    bool is_held =
        fj_cas(lock, &seen, FJ_LOCKED_WITH_WAITERS, relaxed, relaxed) || seen != FJ_UNLOCKED;
    fj_jitter();
    if (is_held) {
        fj_store(&waiter->answer, AWAKE, relaxed);
        insert(list, waiter);
    }
    unlock_list(list);
    return is_held;
}

static enum answer await_answer(struct waiter *waiter, struct fj_backoff *backoff)
{
    uint32_t answer;
    while ((answer = fj_load(&waiter->answer, acquire)) <= ASLEEP) {
        if (answer == ASLEEP)
            fj_os_sleep(&waiter->answer, ASLEEP, FJ_FOREVER);
        else if (!fj_backoff_step(backoff))
            fj_cas(&waiter->answer, &answer, ASLEEP, relaxed, relaxed);
        fj_jitter();
    }
    return answer;
}

void fj_lock_wake(fj_lock *lock, bool is_held)
{
    bool more = false;
    struct list *list = lock_list_of(lock, 1);
    struct waiter *waiter = remove_oldest(list, lock, &more);
    bool grants = is_held && waiter && waiter->is_starving;
    if (is_held && !grants)
        fj_store(lock, FJ_UNLOCKED, release);
    consider_unfencing(list);
    unlock_list(list);
    fj_jitter();
    if (!waiter)
        return;
    enum answer answer = grants ? GRANTED : more ? RETRY_AND_MARK : RETRY;
    if (fj_swap(&waiter->answer, answer, release) == ASLEEP)
        fj_os_wake(&waiter->answer, 1);
}

static void wait_parked(fj_lock *lock, struct fj_backoff *backoff)
{
    struct waiter waiter = {.lock = lock};
    uint32_t state = FJ_LOCKED;
    uint64_t losing_since = 0, losses = 0;
    do {
        if (waiter.number) {
            uint64_t now = fj_os_now();
            losing_since = losses++ ? losing_since : now;
            waiter.is_starving = now - losing_since >= FJ_LOCK_STARVING_NS || losses > MOST_LOSSES;
        }
        if (park(lock, &waiter)) {
            enum answer answer = await_answer(&waiter, backoff);
            if (answer == GRANTED)
                return;
            state = answer == RETRY ? FJ_LOCKED : FJ_LOCKED_WITH_WAITERS;
        }
    } while (!try_as(lock, state) && !poll(lock, state, PROMPT, backoff));
}

/* Threads that do next to nothing between locks go fastest one at a time, each with the lock and
 * its data in its own cache. */
static bool is_hammering(uint64_t now)
{
    const struct fj_thread_takes *takes = &fj_self->takes;
    return takes->count > 1 && now - takes->since < takes->count * FJ_LOCK_HAMMERING_NS;
}

/* Reads no clock once it has the lock, which would keep others waiting. */
void fj_lock_wait(fj_lock *lock)
{
    struct fj_backoff backoff = {0};
    bool is_busy = fj_self->cohort.lock == lock || fj_cohort_is_waiting(lock);
    uint64_t began = is_busy ? 0 : fj_os_now();
    if ((is_busy || !poll(lock, FJ_LOCKED, is_hammering(began) ? RARE : PROMPT, &backoff)) &&
        !fj_cohort_take(lock, &backoff) && !fj_lock_try(lock))
        wait_parked(lock, &backoff);
    if (fj_self->takes.count)
        fj_self->takes = (struct fj_thread_takes){0, FJ_MAX(began, backoff.now)};
}
