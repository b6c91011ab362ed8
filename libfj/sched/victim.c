#include "libfj/sched/victim.h"

#include "libfj/os/locality.h"

enum {
    SMALL_ARENA = 8, /* is searched so quickly that its topology is not worth reading */
    LONGEST_TRAIL = 24,
    /* Of a thief's looks, one in so many may go to another node, and twice as many to another
     * cache. */
    FIRST_STRIDE = 4,
    LONGEST_STRIDE = 12,
    MANY_MISSES = 16,
};

/* Marsaglia's xorshift, scaled to 0 .. BOUND - 1. */
static unsigned random_below(struct fj_thief *thief, unsigned bound)
{
    thief->random ^= thief->random << 13;
    thief->random ^= thief->random >> 17;
    thief->random ^= thief->random << 5;
    return (unsigned)((uint64_t)thief->random * bound >> 32);
}

static struct fj_worker *anybody_else(struct fj_worker *thief, unsigned size)
{
    unsigned index = random_below(&thief->thief, size - 1);
    return fj_arena_worker(thief->arena, index + (index >= thief->index));
}

enum distance { SAME_CACHE, SAME_NODE, OTHER_NODE };

static enum distance distance(const struct fj_worker *a, const struct fj_worker *b)
{
    uint32_t difference = fj_load(&a->location, relaxed) ^ fj_load(&b->location, relaxed);
    return (difference != 0) + (difference >> 16 != 0);
}

static void meet(struct fj_thief *thief, unsigned index)
{
    for (unsigned i = 0; i < thief->neighbours; i++)
        if (thief->neighbour[i] == index)
            return;
    unsigned at = thief->neighbours < FJ_NEIGHBOURS ? thief->neighbours++
                                                    : random_below(thief, FJ_NEIGHBOURS);
    thief->neighbour[at] = (uint16_t)index;
}

static struct fj_worker *any_neighbour(struct fj_worker *worker, unsigned size)
{
    struct fj_thief *thief = &worker->thief;
    if (thief->neighbours == 0)
        return NULL;
    uint16_t *index = &thief->neighbour[random_below(thief, thief->neighbours)];
    struct fj_worker *neighbour = *index < size ? fj_arena_worker(worker->arena, *index) : NULL;
    if (neighbour && distance(worker, neighbour) == SAME_CACHE)
        return neighbour;
    *index = thief->neighbour[--thief->neighbours];
    return NULL;
}

/* If many idle thieves all went far afield, they would queue for the first deque to have a task.
 * But the last few must, to find the last few tasks. So a thief that has long found nothing says
 * that it is idle, and goes less often the more idle ones it meets. */
static bool goes_afield(struct fj_worker *worker, const struct fj_worker *victim, enum distance far)
{
    struct fj_thief *thief = &worker->thief;
    if (++thief->misses == MANY_MISSES)
        fj_store(&worker->deque.is_idle, true, relaxed);
    unsigned stride = thief->misses < MANY_MISSES ? FIRST_STRIDE : thief->stride;
    if (random_below(thief, far == SAME_NODE ? stride / 2 : stride) != 0)
        return false;
    thief->stride = fj_load(&victim->deque.is_idle, relaxed)
                        ? FJ_MIN(thief->stride + FIRST_STRIDE, LONGEST_STRIDE)
                        : thief->stride / 2;
    return true;
}

struct fj_worker *fj_choose_victim(struct fj_worker *worker)
{
    struct fj_thief *thief = &worker->thief;
    unsigned size = fj_arena_size(worker->arena), last = thief->last_victim;
    thief->last_victim = 0;
    if (last > 0 && last <= size)
        return fj_arena_worker(worker->arena, last - 1);
    /* The arena may have shrunk since the caller looked. */
    if (size < 2)
        return fj_arena_worker(worker->arena, 0);
    struct fj_worker *anybody = anybody_else(worker, size);
    if (size <= SMALL_ARENA || fj_arena_is_crowded(worker->arena))
        return anybody;
    enum distance far = distance(worker, anybody);
    if (far == SAME_CACHE) {
        meet(thief, anybody->index);
        return anybody;
    }
    if (goes_afield(worker, anybody, far))
        return anybody;
    struct fj_worker *neighbour = any_neighbour(worker, size);
    return neighbour ? neighbour : worker;
}

/* One of the nonzero indices in THIEVES, which has some. */
static unsigned any_of(struct fj_thief *thief, uint64_t thieves)
{
    unsigned at = random_below(thief, FJ_KNOWN_THIEVES);
    while (!(uint16_t)(thieves >> 16 * at))
        at = (at + 1) % FJ_KNOWN_THIEVES;
    return (uint16_t)(thieves >> 16 * at) - 1U;
}

struct fj_worker *fj_choose_leapfrog_victim(struct fj_worker *waiter)
{
    unsigned size = fj_arena_size(waiter->arena);
    uint64_t thieves = 0;
    if (size <= 2)
        return fj_choose_victim(waiter);
    for (int i = 0; i < FJ_KNOWN_THIEVES; i++)
        thieves |= (uint64_t)fj_load(&waiter->frame->thief[i], relaxed) << 16 * i;
    if (fj_load(&waiter->awaits, relaxed) != thieves)
        fj_store(&waiter->awaits, thieves, relaxed);
    if (!thieves) /* several children may have gone in a batch, and one is simply running */
        return fj_frame_children(waiter->frame) > 1 ? fj_choose_victim(waiter) : NULL;
    for (int hop = 0; hop < LONGEST_TRAIL && thieves; hop++) {
        unsigned index = any_of(&waiter->thief, thieves);
        if (index >= size || index == waiter->index)
            break;
        struct fj_worker *victim = fj_arena_worker(waiter->arena, index);
        if (fj_deque_size(&victim->deque) > 0)
            return victim;
        thieves = fj_load(&victim->awaits, relaxed);
    }
    return NULL;
}

void fj_worker_locate(struct fj_worker *worker)
{
    if (fj_arena_size(worker->arena) <= SMALL_ARENA)
        return;
    struct fj_location here = fj_locate();
    uint32_t location = (uint32_t)here.node << 16 | (here.cluster + 1U);
    if (fj_load(&worker->location, relaxed) != location)
        fj_store(&worker->location, location, relaxed);
}
