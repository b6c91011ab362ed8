/* When a new task is surplus, so that its maker runs it at once, and when a maker must slow down.
 * docs/design.md explains the policy. */
#ifndef FJ_SCHED_SURPLUS_H
#define FJ_SCHED_SURPLUS_H

#include "libfj/sched/wait.h"

static inline bool fj_may_run_at_once(const struct fj_worker *worker)
{
    return worker->holds == 0 && fj_os_stack_pointer() > worker->stack_floor;
}

/* Whether enough is queued to make a tiny task surplus. */
static inline bool fj_has_enough(const struct fj_worker *worker)
{
    return fj_deque_size(&worker->deque) >=
           (worker->running & FJ_BARE ? worker->enough : fj_nearest_frame(worker)->enough);
}

/* The usual case, with no call and no write. No means: ask fj_is_surplus. */
static inline bool fj_is_plainly_surplus(const struct fj_worker *worker, const void *site)
{
    return fj_site_is_surely_hot(&worker->sites, site) && fj_has_enough(worker) &&
           fj_may_run_at_once(worker);
}

static inline bool fj_is_past_mark(const struct fj_worker *worker)
{
    return fj_deque_size(&worker->deque) > worker->mark;
}

/* Notes a task from SITE. Returns the site if it is hot. */
static inline struct fj_site *fj_note_task(struct fj_worker *worker, const void *site)
{
    if (worker->run_at_once != worker->sites.reviewed_count && worker->enough > 0 &&
        fj_deque_size(&worker->deque) == 0)
        fj_sites_review(&worker->sites, worker->run_at_once);
    return fj_site_count(&worker->sites, site);
}

/* For a ready task from SITE. With a NULL site, only the mark counts. */
static inline bool fj_is_surplus(struct fj_worker *worker, const void *site)
{
    if (!fj_may_run_at_once(worker))
        return false;
    return site && fj_note_task(worker, site) ? fj_has_enough(worker) : fj_is_past_mark(worker);
}

/* For a task that is dear to move, and not surplus otherwise: its site, if that is brief and a few
 * siblings are queued. The caller then runs it at once, and calls fj_site_timed. */
static inline struct fj_site *fj_brief_sibling(struct fj_worker *worker, const void *key)
{
    if (!key || !fj_may_run_at_once(worker) || fj_deque_size(&worker->deque) < worker->enough)
        return NULL;
    struct fj_site *site = fj_site_find_hot(&worker->sites, key);
    return site && fj_site_is_brief(site) ? site : NULL;
}

void fj_throttle_slowly(struct fj_worker *worker);

/* Before deferring a task: keeps the number of unfinished children bounded, where that is safe. */
static inline void fj_throttle(struct fj_worker *worker)
{
    const struct fj_frame *frame = fj_own_frame(worker);
    if (FJ_UNLIKELY((uint32_t)fj_frame_descendants(frame) > worker->window))
        fj_throttle_slowly(worker);
}

/* Charges SITE with the time since the last lap, of which BRIEF_NS is free. Returns whether the
 * site is still brief. A lap also holds whatever the maker did between two tasks, which saves a
 * look at the clock, and errs towards deferring. */
static inline bool fj_brief_lap(struct fj_worker *worker, struct fj_site *site, uint32_t brief_ns)
{
    uint64_t now = fj_os_now(), lap = worker->lap_began ? now - worker->lap_began : 0;
    worker->lap_began = fj_site_timed(site, lap, brief_ns) ? now : 0;
    return worker->lap_began != 0;
}

/* For a task with dependences, from a hot SITE. If the site is brief, helps until the task is
 * ready, which IS_READY says, and returns true: the caller runs it at once, and calls
 * fj_brief_task_ended. */
FJ_INLINE bool fj_brief_task_is_ready(struct fj_worker *worker, struct fj_site *site,
                                      bool (*is_ready)(struct fj_worker *, void *), void *task)
{
    if (!fj_site_is_brief(site)) {
        worker->lap_began = 0;
        return false;
    }
    if (!worker->lap_began && worker->enough > 0)
        worker->lap_began = fj_os_now();
    /* A queued task pays for its edges too. Time with nothing to run is never free, so a
     * predecessor that stays away ends this. */
    while (!is_ready(worker, task))
        if (!fj_brief_lap(worker, site, fj_help(worker) ? 2 * FJ_DEPENDENT_NS : 0))
            return false;
    return true;
}

/* In a team of one, no length would make it better to defer. */
static inline void fj_brief_task_ended(struct fj_worker *worker, struct fj_site *site)
{
    if (worker->enough > 0)
        fj_brief_lap(worker, site, FJ_DEPENDENT_NS);
    else
        worker->lap_began = 0;
}

#endif
