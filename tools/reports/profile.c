#include "tools/reports/profile.h"

#include "tools/util.h"

#include <stdlib.h>

/* The stretch that each thread was in at the end. */
static void close_stretches(const struct summary *summary, struct profile *profile)
{
    for (EACH_TRACK(track, summary->figures)) {
        const struct tally *tally = at(summary->figures, fj_load(&track->tally, relaxed));
        enum use use = fj_load(&track->use, relaxed);
        uint64_t ns = open_time(track, summary->ended);
        profile->threads++;
        if (!tally || !tally->site || use >= USES)
            continue;
        tally->site->time[use] += ns;
        if (use == WORK && fj_load(&track->open_count, relaxed))
            profile->region_work += (double)ns;
    }
}

/* Application threads count as running side by side, so the span is the longest of theirs. */
static void measure_span(const struct summary *summary, struct profile *profile)
{
    const struct figures *figures = summary->figures;
    uint64_t whole = most_of(figures, SPAN), most_attributed = 0;
    place longest = 0;
    for (EACH_TRACK(track, figures)) {
        uint64_t regions = counter_of(track, REGION_SPAN, 0),
                 open = counter_of(track, OPEN_SPAN, 0), attributed = 0;
        place first = fj_load(&track->tallies, acquire);
        regions += open ? elapsed(open - 1, whole) : 0;
        profile->region_span = FJ_MAX(profile->region_span, (double)regions);
        for (const struct tally *tally = at(figures, first); tally;
             tally = at(figures, tally->next))
            attributed += fj_load(&tally->span, relaxed);
        longest = attributed > most_attributed ? first : longest;
        most_attributed = FJ_MAX(most_attributed, attributed);
    }
    for (const struct tally *tally = at(figures, longest); tally; tally = at(figures, tally->next))
        if (tally->site)
            tally->site->span = fj_load(&tally->span, relaxed);
    profile->attributed_span = (double)most_attributed;
    profile->span = (double)elapsed(figures->inherited_span, whole);
    profile->has_span = sum_of(figures, POOL_VISITS) == 0 && summary->has_exited;
}

/* The time for which SITE left threads with no region to be in, if no other site gave them one. */
static double unused_by(const struct site *site, unsigned threads)
{
    if (site->kind == REGION_SITE)
        return (double)elapsed(site->thread_time, site->wall * threads);
    if (!is_serial(site->kind))
        return 0;
    uint64_t wall = 0;
    for (enum use use = 0; use < USES; use++)
        wall += site->time[use];
    return (double)wall * (threads - 1);
}

/* No thread measures its time outside regions, as it may not even exist. That is what is left. */
static void split_time(const struct summary *summary, struct profile *profile)
{
    const struct figures *figures = summary->figures;
    double measured = 0, unused = 0;
    for (size_t i = 0; i < summary->site_count; i++) {
        for (enum use use = 0; use < USES; use++) {
            profile->time[use] += (double)summary->sites[i]->time[use];
            measured += (double)summary->sites[i]->time[use];
        }
        unused += unused_by(summary->sites[i], profile->threads);
    }
    profile->elapsed = (double)(elapsed(figures->began, summary->ended) + figures->run_before);
    double left = FJ_MAX(profile->elapsed * profile->threads - measured, 0);
    profile->time[SERIAL_CODE] = left;
    profile->total = measured + left;
    for (size_t i = 0; i < summary->site_count; i++) {
        struct site *site = summary->sites[i];
        site->time[SERIAL_CODE] =
            (uint64_t)(unused_by(site, profile->threads) * FJ_MIN(ratio(left, unused), 1));
    }
    for (enum use use = SERIAL_CODE; use < USES; use++)
        if (profile->time[use] > (profile->main_loss ? profile->time[profile->main_loss] : 0))
            profile->main_loss = use;
}

static int by_time(const void *a, const void *b)
{
    double left = ((const struct loss *)a)->time, right = ((const struct loss *)b)->time;
    return (left < right) - (left > right);
}

static int by_work(const void *a, const void *b)
{
    uint64_t left = (*(struct site *const *)a)->time[WORK],
             right = (*(struct site *const *)b)->time[WORK];
    return (left < right) - (left > right);
}

/* Other processes and the measuring are no fault of any site's. */
static void rank(const struct summary *summary, struct profile *profile)
{
    profile->losses = allocate(summary->site_count * USES, sizeof *profile->losses);
    profile->constructs = allocate(summary->site_count, sizeof(void *));
    for (size_t i = 0; i < summary->site_count; i++) {
        struct site *site = summary->sites[i];
        for (enum use use = SERIAL_CODE; use <= RUNTIME; use++)
            if (site->time[use])
                profile->losses[profile->loss_count++] =
                    (struct loss){site, use, (double)site->time[use]};
        if (site->kind == POOL_SITE || site->time[WORK] || (site->count && !is_serial(site->kind)))
            profile->constructs[profile->construct_count++] = site;
    }
    qsort(profile->losses, profile->loss_count, sizeof *profile->losses, by_time);
    qsort(profile->constructs, profile->construct_count, sizeof(void *), by_work);
}

struct profile profile_create(const struct summary *summary)
{
    struct profile profile = {.region_work = (double)sum_of(summary->figures, REGION_WORK)};
    close_stretches(summary, &profile);
    measure_span(summary, &profile);
    split_time(summary, &profile);
    rank(summary, &profile);
    profile.work = profile.time[WORK];
    return profile;
}

void profile_destroy(const struct profile *profile)
{
    free(profile->losses);
    free(profile->constructs);
}
