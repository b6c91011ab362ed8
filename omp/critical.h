/* Critical sections, and the lock behind atomic constructs that the processor cannot do. */
#ifndef FJOMP_CRITICAL_H
#define FJOMP_CRITICAL_H

#include "omp/locks.h"

/* Zeroed at first. It fits in the storage that a compiler gives each name, so entering allocates
 * nothing, and a program's malloc may do it. */
struct __attribute__((may_alias)) fjomp_critical {
    fj_lock lock;
    _Atomic uint16_t generation, holder; /* see critical.c */
};

/* Every compiler's code shares these two. */
extern FJ_HIDDEN struct fjomp_common_sections {
    FJ_OWN_LINE struct fjomp_critical unnamed;
    FJ_OWN_LINE struct fjomp_critical for_atomics;
} fjomp_common_sections;

static inline struct fjomp_critical *fjomp_critical_unnamed(void)
{
    return &fjomp_common_sections.unnamed;
}

static inline struct fjomp_critical *fjomp_critical_for_atomics(void)
{
    return &fjomp_common_sections.for_atomics;
}

static inline enum fjomp_mutex fjomp_critical_kind(const struct fjomp_critical *section)
{
    return section == fjomp_critical_for_atomics() ? FJOMP_ATOMIC : FJOMP_CRITICAL;
}

/* Never 0. */
static inline uint16_t fjomp_thread_hash(void)
{
    return (uint16_t)(fj_hash(fjomp_thread_as_owner()) >> 48) | 1;
}

extern FJ_HIDDEN uint16_t fjomp_fork_generation;
void fjomp_critical_renew(struct fjomp_critical *section);

/* The lock of SECTION, for a thread that is about to take it. */
static inline fj_lock *fjomp_critical_lock(struct fjomp_critical *section)
{
    if (FJ_UNLIKELY(fjomp_fork_generation))
        fjomp_critical_renew(section);
    return &section->lock;
}

static inline void fjomp_critical_enter(struct fjomp_critical *section)
{
    fjomp_lock_take(fjomp_critical_kind(section), fjomp_critical_lock(section));
    fj_store(&section->holder, fjomp_thread_hash(), relaxed);
}

/* A stale holder would be taken for the next one, if it forked before that had named itself. */
static inline void fjomp_critical_leave(struct fjomp_critical *section)
{
    fj_store(&section->holder, 0, relaxed);
    fjomp_lock_release(fjomp_critical_kind(section), &section->lock);
}

#endif
