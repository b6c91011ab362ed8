/* Recording slices. Tracks take pages from one budget. Its first half holds every slice. Then, each
 * time that half of the rest is gone, the shortest slice that is kept gets ten times longer, so the
 * outline of a long run survives. */
#include "tools/reports/recorder.h"

#include <string.h>

enum { FIRST_THRESHOLD_NS = 10000, FIRST_ROOM = 16 };

static uint64_t now_of(const struct track *track)
{
    return fj_load(&track->since, relaxed);
}

static struct page *take_page(struct track *track)
{
    if (fj_load(&own->pages_left, relaxed) <= 0)
        return NULL;
    int left = fj_sub(&own->pages_left, 1, relaxed) - 1;
    if (left == TRACE_PAGES / 2)
        fj_store(&own->whole_until, now_of(track), relaxed);
    uint64_t threshold = FIRST_THRESHOLD_NS;
    for (int mark = TRACE_PAGES / 2; mark >= left && mark > 0; mark /= 2, threshold *= 10)
        if (mark == left)
            fj_store(&own->shortest_slice, threshold, relaxed);
    struct page *page = figures_allocate(own, sizeof *page);
    if (page) {
        fj_store(track->last_page ? &track->last_page->next : &track->pages, place_of(own, page),
                 release);
        track->last_page = page;
    }
    return page;
}

static void keep(struct track *track, struct slice slice, uint64_t length)
{
    struct page *page = track->last_page;
    if (!wanted.trace_path || slice.kind == POOL_SLICE)
        return;
    if (length < fj_load(&own->shortest_slice, relaxed))
        page = NULL;
    else if (!page || fj_load(&page->count, relaxed) == PAGE_SLICES)
        page = take_page(track);
    if (!page)
        return add(&track->counter[DROPPED], 1);
    unsigned count = fj_load(&page->count, relaxed);
    page->slice[count] = slice;
    fj_store(&page->count, count + 1, release);
}

void slice_add(struct track *track, enum slice_kind kind, uint64_t began)
{
    keep(track, (struct slice){began, {now_of(track)}, .kind = kind},
         elapsed(began, now_of(track)));
}

/* A viewer ties each end to the slice around it, so both move just inside their own. */
void arrow_add(struct track *track, enum slice_kind kind, const struct fjomp_point_timing *from)
{
    if (from->time > own->began + 2)
        keep(track, (struct slice){from->time - 1, {now_of(track) + 1}, 0, from->track, kind}, 0);
}

void slice_open(struct track *track, enum slice_kind kind, const struct tally *tally,
                const void *owner)
{
    unsigned count = fj_load(&track->open_count, relaxed);
    struct slice *open = at(own, fj_load(&track->open, relaxed));
    if (count == track->open_room) {
        unsigned room = FJ_MAX(2 * count, FIRST_ROOM);
        struct slice *larger = figures_allocate(own, room * sizeof *larger);
        if (!larger)
            return add(&track->counter[DROPPED], 1);
        open = count ? memcpy(larger, open, count * sizeof *open) : larger;
        track->open_room = room;
        fj_store(&track->open, place_of(own, open), release);
    }
    open[count] = (struct slice){now_of(track), {.owner = owner}, place_of(own, tally), 0, kind};
    fj_store(&track->open_count, count + 1, release);
}

const struct slice *innermost_slice(const struct track *track)
{
    unsigned count = fj_load(&track->open_count, relaxed);
    return count ? (struct slice *)at(own, fj_load(&track->open, relaxed)) + count - 1 : NULL;
}

void slice_close(struct track *track, const void *owner)
{
    const struct slice *open = innermost_slice(track);
    if (!open || open->owner != owner)
        return;
    struct slice slice = *open;
    slice.ended = now_of(track);
    fj_store(&track->open_count, fj_load(&track->open_count, relaxed) - 1, relaxed);
    keep(track, slice, elapsed(slice.began, slice.ended));
}
