/* Where the runtime tells the reports and ThreadSanitizer what the program does. Each hook runs on
 * the thread concerned, and only while somebody observes. */
#ifndef SHIM_OBSERVE_HOOKS_H
#define SHIM_OBSERVE_HOOKS_H

#include "libfj/lock.h"

#include <stdarg.h>

enum { SHIM_STATS = 1, SHIM_TRACE = 2, SHIM_PROFILE = 4, SHIM_SANITIZER = 8, SHIM_ANYBODY = 15 };

/* Final once the process has a team. */
extern FJ_HIDDEN _Atomic unsigned char shim_observers;

static inline bool shim_observed_by(unsigned char observers)
{
    return FJ_UNLIKELY(fj_load(&shim_observers, relaxed) & observers);
}

#define SHIM_OBSERVE(call) (shim_observed_by(SHIM_ANYBODY) ? shim_observe_##call : (void)0)

struct shim_loop;
struct shim_loop_extras;
struct shim_member;
struct shim_task;
struct shim_team;

/* Once, before the first team. */
void shim_observe_process(void);

void shim_observe_region_begin(struct shim_team *team, void (*fn)(void *));
void shim_observe_region_end(struct shim_team *team);
void shim_observe_member_begin(struct shim_member *member);
void shim_observe_member_end(struct shim_member *member);
void shim_observe_barrier_begin(void);
void shim_observe_barrier_end(void);

void shim_observe_group_begin(void);
void shim_observe_group_wait(void);
void shim_observe_group_end(void);
void shim_observe_fulfil(const void *event);

/* These do the work themselves. */
void shim_observe_task(struct shim_member *member, const struct shim_task *task);
void shim_observe_taskwait(struct shim_member *member);
void shim_observe_taskwait_depend(struct shim_member *member, void **depend);
void shim_observe_lock(fj_lock *lock);

void shim_observe_locked(fj_lock *lock);
void shim_observe_unlock(fj_lock *lock);

/* The runtime copies, fills or frees the program's own memory. */
void shim_observe_read(const void *memory, size_t size);
void shim_observe_write(void *memory, size_t size);

/* Between these, the running task's time is the runtime's. */
void shim_observe_pause(void);
void shim_observe_resume(void);

/* Sets *RANGE for a taskloop, each of whose chunks then begins and ends exactly once. */
void shim_observe_range(void **range, void (*fn)(void *), uint64_t chunks, bool deferrable);
void shim_observe_chunk_begin(void *range);
void shim_observe_chunk_end(void *range);

void shim_observe_loop(struct shim_member *member, const struct shim_loop *loop,
                       const struct shim_loop_extras *extras);
void shim_observe_iterations(struct shim_member *member, bool more);
void shim_observe_ordered_begin(void);
void shim_observe_ordered_end(void);
void shim_observe_source(const uint64_t *iteration);
void shim_observe_sink(uint64_t first, va_list rest);

#endif
