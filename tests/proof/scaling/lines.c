#include "tests/proof/scaling/lines.h"

#include "libfj/base/base.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_BYTES = 64, TABLE_BITS = 17, LINES = 1 << TABLE_BITS, SET_WORDS = MOST_THREADS / 64 };

struct threads {
    uint64_t word[SET_WORDS];
};

static struct line {
    uintptr_t number;
    bool locked, exclusive;
    unsigned *writes; /* by each thread, or NULL if there were none */
    long chain;       /* the longest that ends with its last write */
    struct threads users, holders;
} lines[LINES];

static struct {
    _Alignas(LINE_BYTES) long length;
} chains[MOST_THREADS];

static __thread int me = -1;

void lines_begin(int thread)
{
    me = thread;
}

void lines_end(void)
{
    me = -1;
}

void lines_reset(void)
{
    for (int i = 0; i < LINES; i++)
        free(lines[i].writes);
    memset(lines, 0, sizeof lines);
    memset(chains, 0, sizeof chains);
}

static long foreign_writes(const struct line *line)
{
    long total = 0, most = 0;
    for (int i = 0; line->writes && i < MOST_THREADS; i++) {
        total += line->writes[i];
        most = FJ_MAX(most, line->writes[i]);
    }
    return total - most;
}

struct shared_writes lines_shared_writes(int threads)
{
    struct shared_writes writes = {0};
    for (const struct line *line = lines; line < lines + LINES; line++) {
        int users = 0;
        for (int i = 0; i < SET_WORDS; i++)
            users += __builtin_popcountll(line->users.word[i]);
        long count = 2 * users > threads ? foreign_writes(line) : 0;
        writes.total += count;
        writes.busiest_line = FJ_MAX(writes.busiest_line, count);
    }
    return writes;
}

long lines_longest_chain(void)
{
    long longest = 0;
    for (int i = 0; i < MOST_THREADS; i++)
        longest = FJ_MAX(longest, chains[i].length);
    return longest;
}

static struct line *lock_line(uintptr_t number)
{
    size_t home = number * 0x9e3779b97f4a7c15U >> (64 - TABLE_BITS);
    for (size_t probe = 0; probe < LINES; probe++) {
        struct line *line = &lines[(home + probe) % LINES];
        uintptr_t found = __atomic_load_n(&line->number, __ATOMIC_RELAXED);
        if (!found)
            found = __sync_val_compare_and_swap(&line->number, 0, number);
        if (found && found != number)
            continue;
        while (__atomic_test_and_set(&line->locked, __ATOMIC_ACQUIRE))
            sched_yield();
        return line;
    }
    abort();
}

/* Returns the line, locked so that an atomic operation takes effect in the order counted. */
static struct line *enter(const volatile void *address, bool writes)
{
    if (me < 0)
        return NULL;
    struct line *line = lock_line((uintptr_t)address / LINE_BYTES);
    uint64_t bit = (uint64_t)1 << me % 64;
    bool holds = line->holders.word[me / 64] & bit;
    long *chain = &chains[me].length;
    if (line->writes && !(holds && (!writes || line->exclusive)))
        *chain = 1 + FJ_MAX(line->chain, *chain);
    if (writes) {
        if (!line->writes)
            line->writes = calloc(MOST_THREADS, sizeof *line->writes);
        line->writes[me]++;
        line->chain = *chain;
        line->holders = (struct threads){0};
    }
    line->exclusive = writes || (holds && line->exclusive);
    line->holders.word[me / 64] |= bit;
    line->users.word[me / 64] |= bit;
    return line;
}

static void leave(struct line *const *line)
{
    if (*line)
        __atomic_clear(&(*line)->locked, __ATOMIC_RELEASE);
}

/* The rest of the block is one access. */
#define ACCESS(address, writes) \
    __attribute__((cleanup(leave), unused)) struct line *const line = enter(address, writes)

void lines_increment(uint64_t *counter)
{
    ACCESS(counter, true);
    __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED);
}

static void access_range(const char *start, size_t size, bool writes)
{
    for (const char *at = start; at < start + size; at += LINE_BYTES - (uintptr_t)at % LINE_BYTES) {
        ACCESS(at, writes);
    }
}

/* The compiler's hooks. The memory orders that it passes are ignored in favour of the strongest. */
#define HOOK(type, name, parameters, ...) \
    type __tsan_##name parameters         \
    {                                     \
        __VA_ARGS__;                      \
    }

#define PLAIN(size)                                                   \
    HOOK(void, read##size, (void *at), access_range(at, size, false)) \
    HOOK(void, write##size, (void *at), access_range(at, size, true))

#define UPDATE(type, bits, name, builtin)                                        \
    HOOK(type, atomic##bits##_##name, (type * at, type value), ACCESS(at, true); \
         return builtin(at, value, __ATOMIC_SEQ_CST))

#define COMPARE(type, bits, strength)                                                           \
    HOOK(bool, atomic##bits##_compare_exchange_##strength, (type * at, type * old, type value), \
         ACCESS(at, true);                                                                      \
         return __atomic_compare_exchange_n(at, old, value, false, __ATOMIC_SEQ_CST,            \
                                            __ATOMIC_SEQ_CST))

#define ATOMIC(type, bits)                                                      \
    HOOK(type, atomic##bits##_load, (type * at), ACCESS(at, false);             \
         return __atomic_load_n(at, __ATOMIC_SEQ_CST))                          \
    HOOK(void, atomic##bits##_store, (type * at, type value), ACCESS(at, true); \
         __atomic_store_n(at, value, __ATOMIC_SEQ_CST))                         \
    UPDATE(type, bits, exchange, __atomic_exchange_n)                           \
    UPDATE(type, bits, fetch_add, __atomic_fetch_add)                           \
    UPDATE(type, bits, fetch_sub, __atomic_fetch_sub)                           \
    UPDATE(type, bits, fetch_and, __atomic_fetch_and)                           \
    UPDATE(type, bits, fetch_or, __atomic_fetch_or)                             \
    COMPARE(type, bits, strong)                                                 \
    COMPARE(type, bits, weak)

/* clang-format off */
PLAIN(1) PLAIN(2) PLAIN(4) PLAIN(8) PLAIN(16)
ATOMIC(uint8_t, 8) ATOMIC(uint16_t, 16) ATOMIC(uint32_t, 32) ATOMIC(uint64_t, 64)
HOOK(void, read_range, (void *at, size_t size), access_range(at, size, false))
HOOK(void, write_range, (void *at, size_t size), access_range(at, size, true))
HOOK(void, atomic_thread_fence, (void), __atomic_thread_fence(__ATOMIC_SEQ_CST))
HOOK(void, atomic_signal_fence, (void), )
HOOK(void, func_entry, (void), )
HOOK(void, func_exit, (void), )
HOOK(void, init, (void), )
    /* clang-format on */
