/* Sets of processors, of any size, and lists of such sets. */
#ifndef FJ_OS_CPU_SET_H
#define FJ_OS_CPU_SET_H

#include "libfj/base/base.h"

#include <limits.h>

enum { FJ_CPUS_PER_WORD = CHAR_BIT * sizeof(unsigned long) };

/* Release one with free(). */
struct fj_cpu_set {
    unsigned capacity;     /* whole words; every member is below it */
    unsigned long words[]; /* laid out as the kernel's masks are */
};

/* An empty set with at least that capacity. */
struct fj_cpu_set *fj_cpu_set_new(unsigned capacity);

/* The members of a kernel mask of SIZE bytes, with the least capacity that holds them. */
struct fj_cpu_set *fj_cpu_set_from_mask(const unsigned long *words, size_t size);
struct fj_cpu_set *fj_cpu_set_copy(const struct fj_cpu_set *set);

/* The members below CAPACITY of a kernel list such as "0-3,8". Frees TEXT, which may be NULL. */
struct fj_cpu_set *fj_cpu_set_from_list(char *text, unsigned capacity);

static inline size_t fj_cpu_set_bytes(const struct fj_cpu_set *set)
{
    return set->capacity / CHAR_BIT;
}

static inline bool fj_cpu_set_has(const struct fj_cpu_set *set, unsigned cpu)
{
    return cpu < set->capacity &&
           (set->words[cpu / FJ_CPUS_PER_WORD] >> cpu % FJ_CPUS_PER_WORD & 1);
}

static inline void fj_cpu_set_add(struct fj_cpu_set *set, unsigned cpu)
{
    set->words[cpu / FJ_CPUS_PER_WORD] |= 1UL << cpu % FJ_CPUS_PER_WORD;
}

/* The first member that is at least CPU, or the capacity. */
unsigned fj_cpu_set_next(const struct fj_cpu_set *set, unsigned cpu);

/* The clauses of a for statement. */
#define FJ_EACH_CPU(cpu, set)               \
    unsigned cpu = fj_cpu_set_next(set, 0); \
    (cpu) < (set)->capacity;                \
    (cpu) = fj_cpu_set_next(set, (cpu) + 1)

/* The number of consecutive members that start at CPU. */
unsigned fj_cpu_set_run(const struct fj_cpu_set *set, unsigned cpu);
unsigned fj_cpu_set_count(const struct fj_cpu_set *set);

/* The two sets may differ in capacity. */
bool fj_cpu_set_equal(const struct fj_cpu_set *set, const struct fj_cpu_set *other);
void fj_cpu_set_intersect(struct fj_cpu_set *set, const struct fj_cpu_set *other);
void fj_cpu_set_subtract(struct fj_cpu_set *set, const struct fj_cpu_set *other);

/* Owns its sets. Zero is empty. */
struct fj_cpu_sets {
    struct fj_cpu_set **items;
    unsigned count;
};

void fj_cpu_sets_append(struct fj_cpu_sets *sets, struct fj_cpu_set *set);

/* Frees all but the first COUNT. */
void fj_cpu_sets_truncate(struct fj_cpu_sets *sets, unsigned count);

#endif
