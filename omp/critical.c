/* A section that another thread was in at a fork() is free in the child. No list of sections is
 * kept. Instead, each fork adds 2 to the child's generation, and a section whose own is older is
 * unlocked by the first thread to come. That thread stores the odd number in between, and then the
 * process's (release, pairing with the others' acquire). */
#include "omp/critical.h"

#include "libfj/sync/backoff.h"
#include "omp/locks.h"

static uint32_t generation;

static struct {
    FJ_OWN_LINE struct fjomp_critical unnamed;
    FJ_OWN_LINE struct fjomp_critical for_atomics;
} common;

static void begin_generation(void)
{
    generation += 2;
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, begin_generation);
}

static FJ_NOINLINE void renew(struct fjomp_critical *section)
{
    struct fj_backoff backoff = {0};
    for (uint32_t seen; (seen = fj_load(&section->generation, acquire)) != generation;) {
        if (seen == generation - 1) {
            fj_backoff_unsignalled(&backoff);
        } else if (fj_cas(&section->generation, &seen, generation - 1, relaxed, relaxed)) {
            fj_store(&section->lock, FJ_UNLOCKED, relaxed);
            fj_jitter();
            fj_store(&section->generation, generation, release);
        }
    }
}

static enum fjomp_mutex kind_of(const struct fjomp_critical *section)
{
    return section == &common.for_atomics ? FJOMP_ATOMIC : FJOMP_CRITICAL;
}

void fjomp_critical_enter(struct fjomp_critical *section)
{
    if (FJ_UNLIKELY(generation))
        renew(section);
    fjomp_lock_take(kind_of(section), &section->lock);
}

void fjomp_critical_leave(struct fjomp_critical *section)
{
    fjomp_lock_release(kind_of(section), &section->lock);
}

struct fjomp_critical *fjomp_critical_unnamed(void)
{
    return &common.unnamed;
}

struct fjomp_critical *fjomp_critical_for_atomics(void)
{
    return &common.for_atomics;
}
