/* A section that another thread was in at a fork() is free in the child. No list of sections is
 * kept. Instead, each fork adds 2 to the child's generation, and a section whose own is older is
 * unlocked by the first thread to come. That thread stores the odd number in between, and then the
 * process's (release, pairing with the others' acquire).
 *
 * A section that the forking thread is in stays held. Threads are told apart by a hash, and a false
 * match leaves a section held as libgomp would. */
#include "omp/critical.h"

#include "libfj/base/atfork.h"
#include "libfj/sync/backoff.h"

uint16_t fjomp_fork_generation;
struct fjomp_common_sections fjomp_common_sections;

static uint16_t forking_thread;

static void begin_generation(void)
{
    forking_thread = fjomp_thread_hash();
    fjomp_fork_generation += 2;
}

__attribute__((constructor)) static void watch_forks(void)
{
    static struct fj_fork_handler handler = {.child = begin_generation};
    fj_on_fork(&handler);
}

void fjomp_critical_renew(struct fjomp_critical *section)
{
    uint16_t generation = fjomp_fork_generation;
    struct fj_backoff backoff = {0};
    for (uint16_t seen; (seen = fj_load(&section->generation, acquire)) != generation;) {
        if (seen == generation - 1) {
            fj_backoff_unsignalled(&backoff);
        } else if (fj_cas(&section->generation, &seen, generation - 1, relaxed, relaxed)) {
            if (fj_load(&section->holder, relaxed) != forking_thread)
                fj_store(&section->lock, FJ_UNLOCKED, relaxed);
            fj_jitter();
            fj_store(&section->generation, generation, release);
        }
    }
}
