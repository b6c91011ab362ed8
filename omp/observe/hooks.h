/* Where the runtime tells the reports and ThreadSanitizer what the program does. Each hook runs on
 * the thread concerned, and only while somebody observes. */
#ifndef FJOMP_OBSERVE_HOOKS_H
#define FJOMP_OBSERVE_HOOKS_H

#include "libfj/sync/lock.h"

enum {
    FJOMP_STATS = 1,
    FJOMP_TRACE = 2,
    FJOMP_PROFILE = 4,
    FJOMP_SANITIZER = 8,
    FJOMP_ANYBODY = 15
};

/* Final once the process has a team. */
extern FJ_HIDDEN _Atomic unsigned char fjomp_observers;

static inline bool fjomp_observed_by(unsigned char observers)
{
    return FJ_UNLIKELY(fj_load(&fjomp_observers, relaxed) & observers);
}

#define FJOMP_OBSERVE(call) (fjomp_observed_by(FJOMP_ANYBODY) ? fjomp_observe_##call : (void)0)

struct fjomp_loop;
struct fjomp_loop_extras;
struct fjomp_member;
struct fjomp_task;
struct fjomp_team;

/* Once, before the first team. */
void fjomp_observe_process(void);

void fjomp_observe_region_begin(struct fjomp_team *team, void (*fn)(void *));
void fjomp_observe_region_end(struct fjomp_team *team);
void fjomp_observe_member_begin(struct fjomp_member *member);
void fjomp_observe_member_end(struct fjomp_member *member);
void fjomp_observe_barrier_begin(void);
void fjomp_observe_barrier_end(void);

void fjomp_observe_group_begin(void);
void fjomp_observe_group_wait(void);
void fjomp_observe_group_end(void);
void fjomp_observe_fulfil(const void *event);

/* These do the work themselves. */
void fjomp_observe_task(struct fjomp_member *member, const struct fjomp_task *task);
void fjomp_observe_taskwait(struct fjomp_member *member);
void fjomp_observe_taskwait_depend(struct fjomp_member *member, void **depend);
void fjomp_observe_lock(fj_lock *lock);

void fjomp_observe_locked(fj_lock *lock);
void fjomp_observe_unlock(fj_lock *lock);

/* The runtime copies, fills or frees the program's own memory. */
void fjomp_observe_read(const void *memory, size_t size);
void fjomp_observe_write(void *memory, size_t size);

/* Between these, the running task's time is the runtime's. */
void fjomp_observe_pause(void);
void fjomp_observe_resume(void);

/* Sets *RANGE for a taskloop, each of whose chunks then begins and ends exactly once. */
void fjomp_observe_range(void **range, void (*fn)(void *), uint64_t chunks, bool deferrable);
void fjomp_observe_chunk_begin(void *range);
void fjomp_observe_chunk_end(void *range);

void fjomp_observe_loop(struct fjomp_member *member, const struct fjomp_loop *loop,
                        const struct fjomp_loop_extras *extras);
void fjomp_observe_iterations(struct fjomp_member *member, bool more);
void fjomp_observe_ordered_begin(void);
void fjomp_observe_ordered_end(void);
void fjomp_observe_source(const uint64_t *iteration);
void fjomp_observe_sink(const uint64_t *iteration);

#endif
