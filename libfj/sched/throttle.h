/* What keeps the memory of unfinished tasks bounded.
 *
 * The mark. libgomp runs a new task at once when over 64 a thread are ready or running, and
 * programs have been tested against nothing else. The arena counts such tasks in `outstanding`. A
 * worker updates that only when its own balance, tasks made ready less tasks ended, leaves the
 * range from -FJ_MOST_BEHIND to FJ_MOST_AHEAD. The mark is raised by what the workers may be
 * behind, so a task never runs at once where libgomp would surely have deferred it. */
#ifndef FJ_SCHED_THROTTLE_H
#define FJ_SCHED_THROTTLE_H

#include "libfj/base/thread.h"
#include "libfj/sched/frame.h"
#include "libfj/sched/nesting.h"

enum { FJ_MARK_PER_WORKER = 64, FJ_MOST_AHEAD = 32, FJ_MOST_BEHIND = 16 };

/* How deep tasks past the mark may nest: enough for any balanced tree, and for a small fiber. */
enum { FJ_DEEPEST_AT_ONCE = 128, FJ_AT_ONCE_BYTES = 24 << 10 };

/* In a team of one libgomp nests them for certain, so there they may go on while the stack lasts.
 */
FJ_INLINE bool fj_at_once_has_room(const struct fj_worker *worker)
{
    return FJ_LIKELY(fj_nesting_has_room(&worker->throttle.at_once, FJ_DEEPEST_AT_ONCE)) ||
           (worker->is_alone && fj_thread_has_ample_stack(fj_os_stack_pointer()));
}

void fj_throttle_reset(struct fj_worker *worker);

/* Adds most of the worker's balance to the arena's count. */
void fj_throttle_report(struct fj_worker *worker);

/* Whether one more task can be counted with no look at the arena. */
static inline bool fj_has_quota(const struct fj_worker *worker)
{
    return worker->throttle.quota > 0;
}

static inline void fj_count_ready(struct fj_worker *worker)
{
    if (FJ_UNLIKELY(!fj_has_quota(worker)))
        fj_throttle_report(worker);
    worker->throttle.quota--;
}

static inline void fj_count_ended(struct fj_worker *worker)
{
    if (FJ_UNLIKELY(++worker->throttle.quota > worker->throttle.most_quota))
        fj_throttle_report(worker);
}

static inline int fj_balance(const struct fj_worker *worker)
{
    return worker->throttle.most_quota - worker->throttle.quota - FJ_MOST_BEHIND;
}

/* How many tasks are ready or running, at least. It is the same for all the workers, so that they
 * agree when the mark is passed, and exact for one that is alone. */
static inline int64_t fj_outstanding(const struct fj_worker *worker)
{
    if (worker->is_alone)
        return fj_balance(worker);
    return fj_load(&worker->arena->outstanding, relaxed) -
           FJ_MOST_BEHIND * (int64_t)fj_load(&worker->arena->size, relaxed);
}

static inline int64_t fj_mark(const struct fj_worker *worker)
{
    return FJ_MARK_PER_WORKER * (int64_t)fj_load(&worker->arena->size, relaxed);
}

static inline bool fj_is_arena_past_mark(const struct fj_worker *worker)
{
    return fj_load(&worker->arena->outstanding, relaxed) > worker->throttle.raised_mark;
}

/* A worker with quota does not look. The quota of one that is alone ends exactly at the mark. */
static inline bool fj_is_past_mark(const struct fj_worker *worker)
{
    return !fj_has_quota(worker) && fj_is_arena_past_mark(worker);
}

/* Past the mark, gives up the worker's quota. One that runs its newest tasks first never uses it
 * up. */
static inline void fj_heed_mark(struct fj_worker *worker)
{
    if (fj_has_quota(worker) && !worker->is_alone && fj_is_arena_past_mark(worker)) {
        worker->throttle.most_quota -= worker->throttle.quota;
        worker->throttle.quota = 0;
    }
}

/* Whether ready tasks of SIZE bytes have filled the memory that deferring may take. */
bool fj_is_past_cap(const struct fj_worker *worker, size_t size);

/* Whether a new task, which is ready, runs inside its own construct. */
FJ_INLINE bool fj_should_run_unlocked_at_once(const struct fj_worker *worker)
{
    return fj_is_past_mark(worker) && !fj_holds_lock(worker) && fj_at_once_has_room(worker);
}

/* Under a lock, which it may want, one of SIZE bytes does so only as a last resort. */
FJ_INLINE bool fj_should_run_at_once(const struct fj_worker *worker, size_t size)
{
    if (FJ_LIKELY(!fj_holds_lock(worker)))
        return fj_should_run_unlocked_at_once(worker);
    return fj_is_past_mark(worker) && fj_is_past_cap(worker, size) && fj_at_once_has_room(worker);
}

/* Around such a task. */
FJ_INLINE void fj_throttle_enter(struct fj_worker *worker)
{
    fj_nesting_enter(&worker->throttle.at_once, FJ_AT_ONCE_BYTES);
}

static inline void fj_throttle_leave(struct fj_worker *worker)
{
    fj_nesting_leave(&worker->throttle.at_once);
}

/* What a maker must do before it defers a child of SIZE bytes that the mark does not hold back,
 * such as one that may be blocked. fj_throttle does it. */
enum fj_throttling { FJ_GO_ON, FJ_HELP_CHILDREN, FJ_AWAIT_CHILDREN };

enum fj_throttling fj_throttle_review(struct fj_worker *worker, size_t size);

static inline enum fj_throttling fj_throttling_for_blocked(struct fj_worker *worker, size_t size)
{
    return --worker->throttle.next_review < 0 ? fj_throttle_review(worker, size) : FJ_GO_ON;
}

void fj_throttle(struct fj_worker *worker, size_t size, enum fj_throttling how);

#endif
