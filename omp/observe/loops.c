/* With enough threads, each would get one grain of a loop. So every piece that a member takes
 * starts from the span that it had before the loop, and the grains of a piece count as equal and as
 * running together. GCC divides most static loops itself, and those look like any other code. */
#include "omp/observe/loops.h"

#include "libfj/base/fail.h"

#include <stdlib.h>

/* Iterations this far apart share a junction, which can only add orderings. */
enum { MOST_JUNCTIONS = 1 << 18 };

/* The orderings within one ordered or doacross loop. */
struct fjomp_sequence {
    struct fjomp_sequence *next;
    uint64_t number; /* of the construct */
    unsigned members_left;
    unsigned depth;
    uint64_t junctions;
    struct fjomp_junction *junction;
    uint64_t counts[];
};

static struct fjomp_sequence *new_sequence(const struct fjomp_record *record,
                                           const struct fjomp_new_work *extras)
{
    uint64_t junctions = 1;
    struct fjomp_sequence *sequence =
        fj_allocate_zeroed(1, sizeof *sequence + extras->depth * sizeof *sequence->counts);
    for (unsigned i = 0; i < extras->depth; i++) {
        sequence->counts[i] = extras->counts[i];
        junctions *= FJ_MAX(FJ_MIN(extras->counts[i], MOST_JUNCTIONS), 1);
        junctions = FJ_MIN(junctions, MOST_JUNCTIONS);
    }
    sequence->number = record->ordered_loops;
    sequence->members_left = record->region->size;
    sequence->depth = extras->depth;
    sequence->junctions = junctions;
    sequence->junction = fj_allocate_zeroed(junctions, sizeof *sequence->junction);
    return sequence;
}

/* With nowait, a region can have any number of them. The oldest comes first. */
static struct fjomp_sequence **find(struct fjomp_region_record *region, uint64_t number)
{
    struct fjomp_sequence **slot = &region->sequences;
    while (*slot && (*slot)->number != number)
        slot = &(*slot)->next;
    return slot;
}

static void remove_sequence(struct fjomp_sequence **slot)
{
    struct fjomp_sequence *sequence = *slot;
    *slot = sequence->next;
    free(sequence->junction);
    free(sequence);
}

void fjomp_sequences_free(struct fjomp_region_record *region)
{
    while (region->sequences)
        remove_sequence(&region->sequences);
}

static void end_piece(struct fjomp_record *record)
{
    struct fjomp_loop_record *loop = &record->loop;
    record->span = loop->longest = FJ_MAX(loop->longest, record->span);
    loop->overlap = 0;
}

void fjomp_loop_record_leave(struct fjomp_record *record)
{
    struct fjomp_region_record *region = record->region;
    struct fjomp_sequence *sequence = record->loop.sequence;
    end_piece(record);
    record->loop = (struct fjomp_loop_record){0};
    if (!sequence)
        return;
    fj_lock_take(&region->lock);
    struct fjomp_sequence **slot = find(region, sequence->number);
    if (*slot && --sequence->members_left == 0)
        remove_sequence(slot);
    fj_lock_release(&region->lock);
}

void fjomp_on_work_begin(const struct fjomp_new_work *extras)
{
    if (extras->kind > FJOMP_SECTIONS_WORK)
        return;
    struct fjomp_record *record = fjomp_running_now();
    struct fjomp_region_record *region = record->region;
    fjomp_loop_record_leave(record);
    record->loop.grain = FJ_MAX(extras->chunk, 1);
    if ((extras->ordered || extras->depth) && fjomp_observed_by(FJOMP_PROFILE | FJOMP_SANITIZER)) {
        fj_lock_take(&region->lock);
        struct fjomp_sequence **slot = find(region, ++record->ordered_loops);
        if (!*slot)
            *slot = new_sequence(record, extras);
        record->loop.sequence = *slot;
        fj_lock_release(&region->lock);
    }
}

void fjomp_on_chunk(FJ_UNUSED uint64_t first, uint64_t count)
{
    bool more = count;
    if (!fjomp_observed_by(FJOMP_PROFILE))
        return;
    struct fjomp_record *record = fjomp_running_now();
    struct fjomp_loop_record *loop = &record->loop;
    if (!loop->in_piece)
        loop->base = record->span;
    end_piece(record);
    loop->in_piece = more;
    if (!more)
        return;
    record->span = loop->base;
    if (!loop->sequence && loop->grain)
        loop->overlap = (count - 1) / loop->grain;
}

/* The running task's, or NULL. A task that was created in a loop is not in it. */
static struct fjomp_sequence *current_sequence(void)
{
    return fjomp_track() && fjomp_running() ? fjomp_running()->loop.sequence : NULL;
}

static void await(struct fjomp_sequence *sequence, uint64_t position)
{
    fjomp_await(&sequence->junction[position % sequence->junctions], fjomp_running_now());
}

static void post(struct fjomp_sequence *sequence, uint64_t position)
{
    fjomp_signal(&sequence->junction[position % sequence->junctions], fjomp_running_now()->span);
}

void fjomp_observe_ordered_begin(void)
{
    struct fjomp_sequence *sequence = current_sequence();
    if (sequence)
        await(sequence, 0);
}

void fjomp_observe_ordered_end(void)
{
    struct fjomp_sequence *sequence = current_sequence();
    if (sequence)
        post(sequence, 0);
}

void fjomp_on_doacross_source(const uint64_t *iteration)
{
    struct fjomp_sequence *sequence = current_sequence();
    if (!sequence)
        return;
    uint64_t position = 0;
    for (unsigned i = 0; i < sequence->depth; i++)
        position = position * sequence->counts[i] + iteration[i];
    post(sequence, position);
}

void fjomp_on_doacross_sink(const uint64_t *iteration)
{
    struct fjomp_sequence *sequence = current_sequence();
    if (!sequence)
        return;
    uint64_t position = 0;
    for (unsigned i = 0; i < sequence->depth; i++)
        position = position * sequence->counts[i] + iteration[i];
    await(sequence, position);
}
