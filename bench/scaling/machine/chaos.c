/* Under MACHINE_CHAOS=1 the machine looks for faults instead of keeping good time. Threads stall at
 * random before atomic operations, and their atomic stores stay unseen by others for a random
 * while, as in a store buffer. So a missing fence or membarrier has its effect.
 *
 * A store goes to memory at once, since code that we cannot see may use that memory next. What the
 * buffer keeps is the value from before, which other threads' atomic operations read and
 * modify instead, until the store overwrites it. Stores are revealed in order: in time, by a fence,
 * or when another thread buffers a store to the same word. */
#include "bench/scaling/machine/machine.h"

#include <string.h>

enum { BUFFER_SIZE = 16, WORD_BITS = 16 };

static struct buffer {
    unsigned oldest, end;
    struct hidden {
        const void *address;
        size_t size;
        uint64_t old_value;
        double until;
    } stores[BUFFER_SIZE];
} buffers[MOST_THREADS];

/* The only buffer that may hide a store to any word with this hash. */
static struct buffer **last_writer(const void *address)
{
    static struct buffer *writers[1 << WORD_BITS];
    return &writers[(uintptr_t)address / 8 * 0x9e3779b97f4a7c15U >> (64 - WORD_BITS)];
}

/* Mostly short, and now and then long enough for other threads to give up and sleep. */
static double random_delay(void)
{
    enum { SHORTEST_NS = 200, GROWTH = 4, LONGEST_NS = 300000 };
    double delay = SHORTEST_NS;
    for (uint32_t dice = roll(); dice % 3 == 0 && delay * GROWTH < LONGEST_NS; dice /= 3)
        delay *= GROWTH;
    return about(delay);
}

/* A missing fence shows only if its thread is held up while the store is still unseen. How often
 * that happens depends on the seed, since many stalls hide what only quick threads do. */
void maybe_stall(void)
{
    enum { ODDS = 64, SLACK_NS = 200 };
    static unsigned odds_with_stores;
    if (!odds_with_stores)
        odds_with_stores = 2 << roll() % 4 * 2;
    struct buffer *buffer = &buffers[self - fibers];
    const struct hidden *newest = &buffer->stores[(buffer->end - 1) % BUFFER_SIZE];
    if (buffer->oldest != buffer->end && newest->until > self->now &&
        roll() % odds_with_stores == 0) {
        spend(newest->until - self->now);
    } else if (roll() % ODDS == 0) {
        spend(random_delay());
    } else {
        catch_up(SLACK_NS);
    }
}

void reveal_stores(const struct fiber *fiber)
{
    struct buffer *buffer = &buffers[fiber - fibers];
    buffer->oldest = buffer->end;
}

void reveal_address(const void *address)
{
    struct buffer *buffer = *last_writer(address);
    if (!buffer)
        return;
    for (unsigned i = buffer->oldest; i != buffer->end; i++)
        if (last_writer(buffer->stores[i % BUFFER_SIZE].address) == last_writer(address))
            buffer->oldest = i + 1;
}

void hide_store(const void *address, size_t size)
{
    enum { LONGER_THAN_A_STALL = 8 };
    struct buffer *buffer = &buffers[self - fibers];
    if (*last_writer(address) != buffer)
        reveal_address(address);
    *last_writer(address) = buffer;
    buffer->oldest += buffer->end - buffer->oldest == BUFFER_SIZE;
    struct hidden *hidden = &buffer->stores[buffer->end++ % BUFFER_SIZE];
    *hidden = (struct hidden){address, size, 0, self->now + LONGER_THAN_A_STALL * random_delay()};
    if (size <= sizeof hidden->old_value)
        memcpy(&hidden->old_value, address, size);
    else
        reveal_stores(self);
}

void *visible_copy(const void *address, size_t size)
{
    struct buffer *buffer = *last_writer(address);
    if (!buffer || buffer == &buffers[self - fibers])
        return (void *)address;
    while (buffer->oldest != buffer->end &&
           buffer->stores[buffer->oldest % BUFFER_SIZE].until <= self->now)
        buffer->oldest++;
    for (unsigned i = buffer->oldest; i != buffer->end; i++) {
        struct hidden *hidden = &buffer->stores[i % BUFFER_SIZE];
        if (hidden->address == address && hidden->size == size)
            return &hidden->old_value;
        if ((uintptr_t)hidden->address / 8 == (uintptr_t)address / 8) {
            reveal_address(address);
            break;
        }
    }
    return (void *)address;
}
