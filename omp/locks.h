/* Taking a lock for the program. While a thread holds one, it defers all its tasks, since any of
 * them may want the same lock. */
#ifndef FJOMP_LOCKS_H
#define FJOMP_LOCKS_H

#include "omp/team.h"

static inline void fjomp_lock_init(fj_lock *lock)
{
    atomic_init(lock, FJ_UNLOCKED);
    FJOMP_EVENT(lock_init(FJOMP_LOCK, lock, 0));
}

static inline void fjomp_count_hold(void)
{
    struct fjomp_member *member = fjomp_member_if_any();
    if (member) {
        member->worker.holds++;
        fj_self->takes.count++;
    }
}

FJ_COLD void fjomp_lock_take_with_events(enum fjomp_mutex kind, fj_lock *lock);
FJ_COLD void fjomp_lock_release_with_events(enum fjomp_mutex kind, fj_lock *lock);

/* These two make every call last, so that an entry point needs no frame. */
static inline void fjomp_lock_take(enum fjomp_mutex kind, fj_lock *lock)
{
    fjomp_count_hold();
    if (fjomp_listening())
        fjomp_lock_take_with_events(kind, lock);
    else
        fj_lock_take(lock);
}

static inline void fjomp_lock_release(enum fjomp_mutex kind, fj_lock *lock)
{
    struct fjomp_member *member = fjomp_member_if_any();
    /* Another thread, or this one outside the region, may have taken it. */
    if (member && fj_holds_lock(&member->worker))
        member->worker.holds--;
    if (fjomp_listening())
        fjomp_lock_release_with_events(kind, lock);
    else
        fj_lock_release(lock);
}

bool fjomp_lock_try(enum fjomp_mutex kind, fj_lock *lock);

struct fjomp_nest_lock {
    fj_lock lock;
    _Atomic int depth; /* the owner's, but nest_handles.c looks at it */
    _Atomic(const void *) owner;
};

static inline void fjomp_nest_lock_init(struct fjomp_nest_lock *nest)
{
    *nest = (struct fjomp_nest_lock){0};
    FJOMP_EVENT(lock_init(FJOMP_NEST_LOCK, nest, 0));
}

/* The caller, as the OWNER of a nest lock. */
const void *fjomp_task_as_owner(void);

static inline const void *fjomp_thread_as_owner(void)
{
    return &fj_self;
}

/* These return the new depth. A try that fails returns 0. */
int fjomp_nest_lock_take(struct fjomp_nest_lock *nest, const void *owner);
int fjomp_nest_lock_try(struct fjomp_nest_lock *nest, const void *owner);
int fjomp_nest_lock_release(struct fjomp_nest_lock *nest);

#endif
