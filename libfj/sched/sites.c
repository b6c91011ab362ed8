#include "libfj/sched/sites.h"

#include "libfj/os/os.h"

enum {
    NUMEROUS = 1024,
    TINY_NS = 1500, /* between two tasks of a site */
    PROBES = 4,
    REVIEW_SLACK_NS = 50000,
    OVERRUN_LIMIT_NS = 30000, /* an interrupt or a page fault stays below this */
    LEAST_PENALTY = 4096,
    MOST_PENALTY = 65536,
};

/* KEY's slot, or else the least established of those that it may take. */
static unsigned find_slot(struct fj_sites *sites, const void *key)
{
    unsigned weakest = fj_site_slot(key);
    for (unsigned probe = 0; probe < PROBES; probe++) {
        unsigned slot = (fj_site_slot(key) + probe) % FJ_SITES;
        if (sites->site[slot].key == key)
            return slot;
        if (sites->site[slot].trial_count < sites->site[weakest].trial_count)
            weakest = slot;
    }
    sites->hot[weakest] = NULL;
    sites->site[weakest] = (struct fj_site){.key = key};
    return weakest;
}

struct fj_site *fj_site_find_hot(struct fj_sites *sites, const void *key)
{
    unsigned slot = find_slot(sites, key);
    return sites->hot[slot] ? &sites->site[slot] : NULL;
}

struct fj_site *fj_site_count_slowly(struct fj_sites *sites, const void *key)
{
    unsigned slot = find_slot(sites, key);
    struct fj_site *site = &sites->site[slot];
    if (sites->hot[slot])
        return site;
    if (site->trial_count++ == 0) {
        site->trial_began = fj_os_now();
    } else if (site->trial_count > NUMEROUS) {
        if (fj_os_now() - site->trial_began < (uint64_t)NUMEROUS * TINY_NS)
            sites->hot[slot] = key;
        else
            site->trial_count = 0;
    }
    return NULL;
}

void fj_sites_review(struct fj_sites *sites, uint64_t run_at_once)
{
    uint64_t now = fj_os_now(), tasks = run_at_once - sites->reviewed_count;
    if (sites->reviewed_at && now - sites->reviewed_at > tasks * TINY_NS + REVIEW_SLACK_NS)
        for (unsigned slot = 0; slot < FJ_SITES; slot++)
            if (sites->hot[slot]) {
                sites->hot[slot] = NULL;
                sites->site[slot].trial_count = 0;
            }
    sites->reviewed_at = now;
    sites->reviewed_count = run_at_once;
}

bool fj_site_timed(struct fj_site *site, uint64_t ns, uint32_t brief_ns)
{
    uint64_t owed = site->overrun_ns + ns;
    if (owed < OVERRUN_LIMIT_NS) {
        site->overrun_ns = owed > brief_ns ? (uint32_t)owed - brief_ns : 0;
        return true;
    }
    /* The more time a wrong guess has cost, the longer until the next. */
    site->penalty = (uint32_t)FJ_MAX(LEAST_PENALTY, FJ_MIN(owed / FJ_DEPENDENT_NS, MOST_PENALTY));
    site->overrun_ns = 0;
    return false;
}
