/* What an access to memory costs. Each core's cache is coherent and infinite. */
#include "bench/scaling/machine/machine.h"

#include <string.h>

enum {
    LINE_BYTES = 64,
    LINES_A_PAGE = 64,
    LINE_BITS = 21,
    PAGE_BITS = 22,
    MASK_CORES = 64, /* in a word of a mask, which is also a socket */
    REORDER_WINDOW = 64,
    OBJECT_BYTES = 16384, /* an address this close above a loaded value is taken to depend on it */
    SLACK_NS = 40,        /* by which a fiber that hits in its cache may run ahead */
    CHAOTIC_ACCESS_NS = 1,
    NOBODY = -1,
};

static struct line {
    uintptr_t number;
    uint64_t holders[MOST_CORES / MASK_CORES];
    double written, served; /* when the last write ends; when the last read was sent */
    int owner;              /* the core that alone holds it */
} * lines;

void map_caches(void)
{
    lines = map_zeros(sizeof *lines << LINE_BITS);
}

static size_t hash(uintptr_t key, int bits)
{
    return key * 0x9e3779b97f4a7c15U >> (64 - bits);
}

/* A collision forgives a fault. */
static void touch_page(uintptr_t page)
{
    static bool touched[1 << PAGE_BITS];
    bool *seen = &touched[hash(page, PAGE_BITS)];
    self->now += *seen ? 0 : PAGE_FAULT_NS;
    *seen = true;
}

static uint64_t own_bit(void)
{
    return 1ULL << (unsigned)self->core % MASK_CORES;
}

static uint64_t *own_socket(struct line *line)
{
    return &line->holders[(unsigned)self->core / MASK_CORES];
}

static void take(struct line *line)
{
    memset(line->holders, 0, sizeof line->holders);
    *own_socket(line) = own_bit();
    line->owner = self->core;
}

static inline struct line *line_of(const volatile void *address)
{
    static int used;
    uintptr_t number = (uintptr_t)address / LINE_BYTES;
    for (size_t at = hash(number, LINE_BITS);; at = (at + 1) % (1 << LINE_BITS)) {
        struct line *line = &lines[at];
        if (line->number == number)
            return line;
        if (line->number)
            continue;
        if (++used > (1 << LINE_BITS) / 10 * 9)
            crash("the program touches more memory than the model can follow");
        touch_page(number / LINES_A_PAGE);
        line->number = number;
        take(line);
        return line;
    }
}

/* The latency to the nearest other holder, or to the farthest. */
static double distance(struct line *line, bool farthest)
{
    const struct shape *shape = &machine.shape;
    uint64_t cluster = ~0ULL >> (MASK_CORES - shape->cluster)
                                    << (self->core % MASK_CORES / shape->cluster * shape->cluster);
    uint64_t here = *own_socket(line) & ~own_bit(), away = 0;
    for (int socket = 0; socket < MOST_CORES / MASK_CORES; socket++)
        away |= socket == self->core / MASK_CORES ? 0 : line->holders[socket];
    if (farthest)
        return away ? shape->remote : here & ~cluster ? shape->far : shape->near;
    return here & cluster ? shape->near : here ? shape->far : shape->remote;
}

void await_loads(void)
{
    self->now = MAX(self->now, self->loaded);
    self->load_count = 0;
}

void fence(void)
{
    await_loads();
    self->now = MAX(self->now, self->drained);
    if (machine.chaotic)
        reveal_stores(self);
}

static inline void step(void)
{
    self->now += ACCESS_NS;
    self->polling -= self->polling > 0;
    if (self->load_count && --self->window == 0)
        await_loads();
    catch_up(SLACK_NS);
}

/* An access cannot start before the load that gave its address. */
static void await_address(const volatile void *address)
{
    for (int i = 0; i < self->load_count; i++)
        if ((uintptr_t)address - self->loads[i].value < OBJECT_BYTES)
            self->now = MAX(self->now, self->loads[i].arrival);
}

static void fetch(struct line *line, const volatile void *address, bool is_prefetch)
{
    await_address(address);
    if (self->load_count == MOST_LOADS)
        await_loads();
    catch_up(0);
    if (line->written > self->now) {
        if (is_prefetch)
            return;
        self->now = line->written;
        catch_up(0);
    }
    double latency = distance(line, false), unqueued = self->now + about(latency);
    line->served = MAX(line->served, self->now) +
                   (latency == machine.shape.near ? SERVE_NEAR_NS : SERVE_FAR_NS);
    double arrival = MAX(unqueued, line->served);
    if (line->written <= self->now) {
        *own_socket(line) |= own_bit();
        line->owner = NOBODY;
    }
    if (self->polling) { /* the branch that ends a spin is mispredicted */
        self->now = arrival;
        return;
    }
    if (!self->load_count)
        self->window = REORDER_WINDOW;
    const volatile uintptr_t *word = (const volatile uintptr_t *)((uintptr_t)address & ~7UL);
    self->loads[self->load_count].value = is_prefetch ? 0 : *word;
    self->loads[self->load_count++].arrival = arrival;
    self->loaded = MAX(self->loaded, arrival);
}

/* A chaotic machine has no use for the caches, and is much quicker without them. */
static inline bool has_caches(void)
{
    if (self && machine.chaotic)
        self->now += CHAOTIC_ACCESS_NS;
    return self && !machine.chaotic;
}

void load(const volatile void *address)
{
    if (!has_caches())
        return;
    step();
    struct line *line = line_of(address);
    if (!(*own_socket(line) & own_bit()))
        fetch(line, address, false);
}

void prefetch(const void *address)
{
    if (!has_caches() || self->polling || !address)
        return;
    struct line *line = line_of(address);
    if (!(*own_socket(line) & own_bit()))
        fetch(line, address, true);
}

/* Queues for the line, and returns when it will have come. */
static double acquire(struct line *line, const volatile void *address)
{
    if (line->owner == self->core)
        return line->written;
    await_address(address);
    catch_up(0);
    line->written = MAX(self->now, MAX(line->written, line->served)) + about(distance(line, true));
    take(line);
    return line->written;
}

/* Stores are buffered, and become visible in order. */
void store(const volatile void *address)
{
    if (!has_caches())
        return;
    step();
    struct line *line = line_of(address);
    double arrival = acquire(line, address);
    line->written = self->drained = MAX(MAX(arrival, self->loaded), self->drained);
    self->store_count = self->drained > self->now ? self->store_count + 1 : 0;
    if (self->store_count > MOST_STORES)
        self->now = self->drained;
}

void modify(const volatile void *address)
{
    if (self && machine.chaotic) {
        maybe_stall();
        fence();
    }
    if (!has_caches())
        return;
    step();
    fence();
    catch_up(0);
    struct line *line = line_of(address);
    double arrival = acquire(line, address);
    line->written = self->now = MAX(self->now, arrival) + ATOMIC_NS;
    catch_up(0);
}
