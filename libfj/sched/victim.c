#include "libfj/sched/victim.h"

#include "libfj/os/locality.h"

enum {
    SMALL_ARENA = 8, /* is searched so quickly that its topology is not worth reading */
    CANDIDATES = 4,
    LONGEST_TRAIL = 8,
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

/* 0 for a shared cache, 1 for a shared node, else 2. */
static int distance(const struct fj_worker *a, const struct fj_worker *b)
{
    uint64_t difference = fj_load(&a->locality, relaxed) ^ fj_load(&b->locality, relaxed);
    return (difference != 0) + (difference >> 32 != 0);
}

struct fj_worker *fj_choose_victim(struct fj_worker *thief)
{
    unsigned size = fj_arena_size(thief->arena), last = thief->thief.last_victim;
    thief->thief.last_victim = 0;
    if (last > 0 && last <= size)
        return fj_arena_worker(thief->arena, last - 1);
    /* The arena may have shrunk since the caller looked. */
    if (size < 2)
        return fj_arena_worker(thief->arena, 0);
    struct fj_worker *victim = anybody_else(thief, size);
    /* One choice in four stays unbiased, so that distant work is found too. */
    if (size <= SMALL_ARENA || random_below(&thief->thief, 4) == 0)
        return victim;
    for (int i = 1; i < CANDIDATES && distance(thief, victim) > 0; i++) {
        struct fj_worker *other = anybody_else(thief, size);
        if (distance(thief, other) < distance(thief, victim))
            victim = other;
    }
    return victim;
}

struct fj_worker *fj_choose_leapfrog_victim(struct fj_worker *waiter)
{
    unsigned size = fj_arena_size(waiter->arena);
    uint32_t next = fj_load(&waiter->frame->thief, relaxed);
    if (fj_load(&waiter->awaits, relaxed) != next)
        fj_store(&waiter->awaits, next, relaxed);
    /* The trail may be stale, so it is not always followed. */
    if (size <= 2 || random_below(&waiter->thief, 4) == 0)
        return NULL;
    for (int hop = 0; hop < LONGEST_TRAIL && next > 0 && next <= size; hop++) {
        struct fj_worker *victim = fj_arena_worker(waiter->arena, next - 1);
        if (victim != waiter && fj_deque_size(&victim->deque) > 0)
            return victim;
        next = fj_load(&victim->awaits, relaxed);
    }
    return NULL;
}

void fj_worker_locate(struct fj_worker *worker)
{
    if (fj_arena_size(worker->arena) <= SMALL_ARENA)
        return;
    struct fj_location here = fj_locate();
    uint64_t locality = (uint64_t)here.node << 32 | here.cluster;
    if (fj_load(&worker->locality, relaxed) != locality)
        fj_store(&worker->locality, locality, relaxed);
}
