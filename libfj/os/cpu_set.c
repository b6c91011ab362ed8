#include "libfj/os/cpu_set.h"

#include "libfj/base/fail.h"

#include <stdlib.h>
#include <string.h>

static unsigned word_count(const struct fj_cpu_set *set)
{
    return set->capacity / FJ_CPUS_PER_WORD;
}

static unsigned long word_at(const struct fj_cpu_set *set, unsigned index)
{
    return index < word_count(set) ? set->words[index] : 0;
}

struct fj_cpu_set *fj_cpu_set_new(unsigned capacity)
{
    capacity = (unsigned)fj_round_up(capacity, FJ_CPUS_PER_WORD);
    struct fj_cpu_set *set = fj_allocate_zeroed(1, sizeof *set + capacity / CHAR_BIT);
    set->capacity = capacity;
    return set;
}

static struct fj_cpu_set *from_words(const unsigned long *words, size_t size)
{
    struct fj_cpu_set *set = fj_cpu_set_new((unsigned)size * CHAR_BIT);
    memcpy(set->words, words, size);
    return set;
}

struct fj_cpu_set *fj_cpu_set_from_mask(const unsigned long *words, size_t size)
{
    size_t count = size / sizeof *words;
    while (count > 1 && !words[count - 1])
        count--;
    return from_words(words, count * sizeof *words);
}

struct fj_cpu_set *fj_cpu_set_copy(const struct fj_cpu_set *set)
{
    return from_words(set->words, fj_cpu_set_bytes(set));
}

struct fj_cpu_set *fj_cpu_set_from_list(char *text, unsigned capacity)
{
    struct fj_cpu_set *set = fj_cpu_set_new(capacity);
    for (char *at = text; at && *at >= '0' && *at <= '9'; at += *at == ',') {
        unsigned long first = strtoul(at, &at, 10);
        unsigned long last = *at == '-' ? strtoul(at + 1, &at, 10) : first;
        for (unsigned long cpu = first; cpu <= last && cpu < capacity; cpu++)
            fj_cpu_set_add(set, (unsigned)cpu);
    }
    free(text);
    return set;
}

unsigned fj_cpu_set_next(const struct fj_cpu_set *set, unsigned cpu)
{
    while (cpu < set->capacity) {
        unsigned long rest = set->words[cpu / FJ_CPUS_PER_WORD] >> cpu % FJ_CPUS_PER_WORD;
        if (rest)
            return cpu + (unsigned)__builtin_ctzl(rest);
        cpu += FJ_CPUS_PER_WORD - cpu % FJ_CPUS_PER_WORD;
    }
    return set->capacity;
}

unsigned fj_cpu_set_run(const struct fj_cpu_set *set, unsigned cpu)
{
    unsigned length = 0;
    while (fj_cpu_set_has(set, cpu + length))
        length++;
    return length;
}

unsigned fj_cpu_set_count(const struct fj_cpu_set *set)
{
    unsigned count = 0;
    for (unsigned i = 0; i < word_count(set); i++)
        count += (unsigned)__builtin_popcountl(set->words[i]);
    return count;
}

bool fj_cpu_set_equal(const struct fj_cpu_set *set, const struct fj_cpu_set *other)
{
    for (unsigned i = 0; i < word_count(set) || i < word_count(other); i++)
        if (word_at(set, i) != word_at(other, i))
            return false;
    return true;
}

void fj_cpu_set_intersect(struct fj_cpu_set *set, const struct fj_cpu_set *other)
{
    for (unsigned i = 0; i < word_count(set); i++)
        set->words[i] &= word_at(other, i);
}

void fj_cpu_set_subtract(struct fj_cpu_set *set, const struct fj_cpu_set *other)
{
    for (unsigned i = 0; i < word_count(set); i++)
        set->words[i] &= ~word_at(other, i);
}

void fj_cpu_sets_append(struct fj_cpu_sets *sets, struct fj_cpu_set *set)
{
    /* The array has room for the next power of two at least. */
    if ((sets->count & (sets->count - 1)) == 0)
        sets->items =
            fj_reallocate(sets->items, FJ_MAX(2 * (size_t)sets->count, 1), sizeof(void *));
    sets->items[sets->count++] = set;
}

void fj_cpu_sets_truncate(struct fj_cpu_sets *sets, unsigned count)
{
    while (sets->count > count)
        free(sets->items[--sets->count]);
    if (sets->count == 0) {
        free(sets->items);
        sets->items = NULL;
    }
}
