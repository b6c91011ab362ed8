/* What a worker has learnt about the task constructs ("sites") of the program. */
#ifndef FJ_SCHED_SITES_H
#define FJ_SCHED_SITES_H

#include "libfj/base/base.h"

enum { FJ_SITES = 64 };

/* About what it costs to run a task elsewhere that has dependences, or data that is dear to move.
 */
enum { FJ_DEPENDENT_NS = 230, FJ_LADEN_NS = 512 };

struct fj_site {
    const void *key;
    uint64_t trial_began;
    uint32_t trial_count;
    uint32_t overrun_ns; /* by how much its timed tasks have been more than brief */
    uint32_t penalty;    /* how many more tasks to defer before it counts as brief again */
};

struct fj_sites {
    /* A site is hot when it has proved both numerous and tiny. hot[i] is site[i].key or NULL. */
    const void *hot[FJ_SITES];
    struct fj_site site[FJ_SITES];
    uint64_t reviewed_at, reviewed_count;
};

static inline unsigned fj_site_slot(const void *key)
{
    return (uintptr_t)key / 16 % FJ_SITES;
}

/* May say no for a hot site that lost its slot to another. */
static inline bool fj_site_is_surely_hot(const struct fj_sites *sites, const void *key)
{
    return sites->hot[fj_site_slot(key)] == key;
}

/* The site of KEY, if it is hot. */
struct fj_site *fj_site_find_hot(struct fj_sites *sites, const void *key);

struct fj_site *fj_site_count_slowly(struct fj_sites *sites, const void *key);

/* Notes one more task from KEY. Returns its site if that is hot, else NULL. */
static inline struct fj_site *fj_site_count(struct fj_sites *sites, const void *key)
{
    if (fj_site_is_surely_hot(sites, key))
        return &sites->site[fj_site_slot(key)];
    return fj_site_count_slowly(sites, key);
}

/* For a worker whose deque has run dry, with the number of tasks that it has ever run at once.
 * If those since the last review were not tiny, every site must prove itself again. */
void fj_sites_review(struct fj_sites *sites, uint64_t run_at_once);

/* A hot site is brief while its tasks take less time than deferring them would. Each call
 * works off one task of a penalty. */
static inline bool fj_site_is_brief(struct fj_site *site)
{
    if (site->penalty == 0)
        return true;
    site->penalty--;
    return false;
}

/* Notes that one task, or the wait for it, took NS where BRIEF_NS would be brief. Returns whether
 * the site still is. */
bool fj_site_timed(struct fj_site *site, uint64_t ns, uint32_t brief_ns);

#endif
